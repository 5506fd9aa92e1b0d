"""OpenAI chat logs. A user's message is an example of the tool that the assistant called first in reply."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from godel.errors import BadInput
from godel.formats.columns import add_record
from godel.formats.rows import Place, Reading
from godel.formats.tools import definitions_in, function_of, read_definitions
from godel.formats.values import Fields, Item, fields, has, items, string
from godel.texts import MAX_TEXT_LENGTH, text_key

_ROLES = ("user", "assistant", "system", "developer", "tool", "function")
# The Responses API lists calls and their results beside the messages, and gives them no role.
_CALL_ITEMS = ("function_call", "custom_tool_call")


@dataclass
class _Turn:
    place: Place
    request: str
    has_reply: bool = False
    tools: set[str] = field(default_factory=set)
    """Those of the first reply that called any."""
    disowned: bool = False
    has_result: bool = False
    ends_in_question: bool = False


def is_chat(value: object) -> bool:
    messages = value.get("messages", value.get("input", [value])) if isinstance(value, dict) else None
    return isinstance(messages, list) and any(has(message, "role") and has(message, "content") for message in messages)


def read_chats(logs: Sequence[Item], *, unlabelled: bool) -> Reading:
    if has(logs[0].value, "role"):  # The file is one conversation.
        return _read_conversation(_turns(logs), unlabelled)
    reading = Reading()
    offered: dict[str, Item] = {}
    for place, value in logs:
        log = fields(value, place, "a conversation")
        messages = list(items(log.get("messages", log.get("input")), place, "message"))
        # A log of requests to the API keeps the last reply apart.
        for at, choice in list(items(log.get("choices"), place, "choice"))[:1]:
            messages.append(Item(at, fields(choice, at, "a choice").get("message")))
        if isinstance(log.get("output"), list):
            messages += items(log["output"], place, "output")
        if not (turns := _turns(messages)):
            reading.leave_out(place, "it has no message from a user")
        reading.extend(_read_conversation(turns, unlabelled))
        if has(log, "tools", "functions") and not unlabelled:
            offered |= {_name(tool.value, tool.place): tool for tool in definitions_in(Item(place, log))}
    reading.extend(read_definitions(list(offered.values())))
    return reading


def _read_conversation(turns: Sequence[_Turn], unlabelled: bool) -> Reading:
    reading = Reading()
    last_call = max((number for number, turn in enumerate(turns) if turn.tools), default=-1)
    for number, turn in enumerate(turns):
        if len(turn.request) > MAX_TEXT_LENGTH:
            reading.leave_out(turn.place, f"it is longer than {MAX_TEXT_LENGTH:,} characters")
        elif not unlabelled and (doubt := _doubt(turn, call_follows=number < last_call)):
            reading.leave_out(turn.place, doubt)
        elif not unlabelled and number and turns[number - 1].ends_in_question:
            reading.leave_out(turn.place, "it follows a question, and may mean nothing without it")
        else:
            add_record(reading, turn.place, {"text": turn.request, "label": min(turn.tools, default=None)})
    return reading


def _doubt(turn: _Turn, *, call_follows: bool) -> str | None:
    if not turn.has_reply and not turn.tools:
        return "it has no reply"
    if turn.disowned:
        return "its reply has a weight of 0"
    if len(turn.tools) > 1:
        return "it called several tools at once, and a request has one route"
    if not turn.tools and turn.has_result:
        return "a tool's result follows it, but the call is not in the log"
    if not turn.tools and (call_follows or turn.ends_in_question):
        return "it called no tool, but may have led to a call"
    return None


def _turns(messages: Sequence[Item]) -> list[_Turn]:
    turns: list[_Turn] = []
    for place, value in messages:
        message = fields(value, place, "a message")
        if "role" not in message and (kind := string(message.get("type"), place, "the type")):
            if turns:
                _add_item(turns[-1], kind, message, place)
        elif (role := _role(message, place)) == "user":
            turns.append(_Turn(place, _text(message, place)))
        elif role == "assistant" and turns:
            _add_reply(turns[-1], message, place)
        elif role in ("tool", "function") and turns:
            turns[-1].has_result = True
    return turns


def _role(message: Fields, place: Place) -> str:
    role = text_key(string(message.get("role"), place, "the role"))
    if role not in _ROLES:
        raise BadInput(f"{place}: the role is {role[:80]!r}; write one of {', '.join(_ROLES)}")
    # Logs with `tool_use` parts send a tool's result as the user's message.
    return "tool" if role == "user" and _parts(message, place, "tool_result") else role


def _add_reply(turn: _Turn, message: Fields, place: Place) -> None:
    if text := _text(message, place).strip():
        turn.has_reply, turn.ends_in_question = True, text.endswith(("?", "\uff1f", "\u061f"))
    if not turn.tools:
        calls = message.get("tool_calls") or message.get("function_call") or _parts(message, place, "tool_use")
        turn.tools = {_name(call, at) for at, call in items(calls, place, "call")}
        turn.disowned = message.get("weight") in ("0", "0.0")


def _add_item(turn: _Turn, kind: str, item: Fields, place: Place) -> None:
    if kind in _CALL_ITEMS:
        if not turn.has_result:
            turn.tools.add(_name(item, place))
    elif kind.endswith(("_call", "_output")):  # A built-in tool's call holds its result, and names no route.
        turn.has_result = True


def _parts(message: Fields, place: Place, kind: str) -> list[Fields]:
    parts = items(message.get("content"), place, "part")
    return [part for _, part in parts if isinstance(part, dict) and part.get("type") == kind]


def _text(message: Fields, place: Place) -> str:
    parts = items(message.get("content"), place, "part")
    return " ".join(string(part.get("text") if isinstance(part, dict) else part, at, "the text") for at, part in parts)


def _name(tool_or_call: object, place: Place) -> str:
    return string(function_of(tool_or_call, place).get("name"), place, "the tool's name")
