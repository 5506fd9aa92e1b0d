"""OpenAI chat logs. A user's message is an example of the tool that the assistant called first in reply."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from godel.corpus.readers.columns import add_record
from godel.corpus.readers.rows import Place, Reading
from godel.corpus.readers.tools import definitions_in, function_of, read_definitions
from godel.corpus.readers.values import Fields, Item, fields, has, items, string
from godel.corpus.texts import MAX_TEXT_LENGTH, text_key
from godel.errors import BadInput

_ROLES = ("user", "assistant", "system", "developer", "tool", "function")


@dataclass
class _Turn:
    place: Place
    request: str
    replies: list[str] = field(default_factory=list)
    tools: set[str] = field(default_factory=set)
    """Those of the first reply that called any."""
    disowned: bool = False
    has_result: bool = False


def is_chat(value: object) -> bool:
    messages = value.get("messages", [value]) if isinstance(value, dict) else None
    return isinstance(messages, list) and any(has(message, "role") and has(message, "content") for message in messages)


def read_chats(logs: Sequence[Item], *, unlabelled: bool) -> Reading:
    if has(logs[0].value, "role"):  # The file is one conversation.
        return _read_conversation(_turns(logs), unlabelled)
    reading = Reading()
    offered: dict[str, Item] = {}
    for place, value in logs:
        log = fields(value, place, "a conversation")
        messages = list(items(log.get("messages"), place, "message"))
        # A log of requests to the API keeps the last reply apart.
        for at, choice in list(items(log.get("choices"), place, "choice"))[:1]:
            messages.append(Item(at, fields(choice, at, "a choice").get("message")))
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
        else:
            add_record(reading, turn.place, {"text": turn.request, "label": min(turn.tools, default=None)})
    return reading


def _doubt(turn: _Turn, *, call_follows: bool) -> str | None:
    if not turn.replies:
        return "it has no reply"
    if turn.disowned:
        return "its reply has a weight of 0"
    if len(turn.tools) > 1:
        return "it called several tools at once, and a request has one route"
    if not turn.tools and turn.has_result:
        return "a tool's result follows it, but the call is not in the log"
    if not turn.tools and (call_follows or turn.replies[-1].rstrip().endswith(("?", "\uff1f"))):
        return "it called no tool, but may have led to a call"
    return None


def _turns(messages: Sequence[Item]) -> list[_Turn]:
    turns: list[_Turn] = []
    for place, value in messages:
        message = fields(value, place, "a message")
        role = text_key(string(message.get("role"), place, "the role"))
        if role not in _ROLES:
            raise BadInput(f"{place}: the role is {role[:80]!r}; write one of {', '.join(_ROLES)}")
        if role == "user":
            turns.append(_Turn(place, _text(message, place)))
        elif role == "assistant" and turns and not turns[-1].tools:
            parts = [part for _, part in items(message.get("content"), place, "part") if isinstance(part, dict)]
            uses = [part for part in parts if part.get("type") == "tool_use"]
            calls = items(message.get("tool_calls") or message.get("function_call") or uses, place, "call")
            turns[-1].replies.append(_text(message, place))
            turns[-1].tools = {_name(call, at) for at, call in calls}
            turns[-1].disowned = message.get("weight") == "0"
        elif role in ("tool", "function") and turns:
            turns[-1].has_result = True
    return turns


def _text(message: Fields, place: Place) -> str:
    parts = items(message.get("content"), place, "part")
    return " ".join(string(part.get("text") if isinstance(part, dict) else part, at, "the text") for at, part in parts)


def _name(tool_or_call: object, place: Place) -> str:
    return string(function_of(tool_or_call, place).get("name"), place, "the tool's name")
