"""Chat logs. A user's message is an example of the tool that the assistant called first in reply, and its arguments."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from godel.errors import BadInput
from godel.formats.arguments.annotations import Unusable
from godel.formats.arguments.columns import as_arguments
from godel.formats.columns import add_record
from godel.formats.json_file import as_json, json_in
from godel.formats.json_values import Fields, Item, fields, has, items, string
from godel.formats.rows import Place, Reading
from godel.formats.tools import definitions_in, function_of, read_definitions
from godel.runtime.arguments.marks import Annotation
from godel.texts import MAX_TEXT_LENGTH, text_key

_ROLES = ("user", "assistant", "system", "developer", "tool", "function")
# Kinds of parts and items are told by their last word, since each new built-in tool brings its own.
_CALL = re.compile(r"(?:tool_use|_call|mcp_approval_request)$")
_RESULT = re.compile(r"_(?:result|output|response)$")
_NO_CALL = re.compile(r"(?:text|refusal|thinking|reasoning|reasoning_content|mcp_list_tools|compaction)$")
# The Responses API's other calls ran on its side. They hold their own results, and may have no name but their kind.
_RUN_BY_THE_USER = ("function_call", "custom_tool_call", "mcp_approval_request")


@dataclass
class _Turn:
    place: Place
    request: str
    has_reply: bool = False
    tools: dict[str, list[object]] = field(default_factory=dict)
    """Those of the first reply that called any, with the arguments of each call."""
    disowned: bool = False
    has_result: bool = False
    ends_in_question: bool = False
    unknown_kind: str = ""


def is_chat(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    if isinstance(messages := value.get("messages", value.get("input", [value])), str):
        output = value.get("output")
        return has(value, "model", "tools") or (isinstance(output, list) and any(has(one, "type") for one in output))
    return isinstance(messages, list) and any(has(message, "role") and has(message, "content") for message in messages)


def read_chats(logs: Sequence[Item], *, unlabelled: bool) -> Reading:
    if has(logs[0].value, "role"):  # The file is one conversation.
        return _read_conversation(_turns(logs), unlabelled, after_question=False)
    reading = Reading()
    offered: dict[str, Item] = {}
    questions: set[str] = set()
    for place, value in logs:
        log = fields(value, place, "a conversation")
        given = log.get("messages", log.get("input"))
        is_text = isinstance(given, str)
        messages = (
            [Item(place, {"role": "user", "content": given})] if is_text else list(items(given, place, "message"))
        )
        # A log of requests to the API keeps the last reply apart.
        for at, choice in list(items(log.get("choices"), place, "choice"))[:1]:
            messages.append(Item(at, fields(choice, at, "a choice").get("message")))
        if isinstance(log.get("output"), list):
            messages += items(log["output"], place, "output")
        if not (turns := _turns(messages)):
            reading.leave_out(place, "it has no message from a user")
        after_question = str(log.get("previous_response_id")) in questions
        reading.extend(_read_conversation(turns, unlabelled, after_question=after_question))
        if turns and turns[-1].ends_in_question and log.get("id"):
            questions.add(str(log["id"]))
        if has(log, "tools", "functions") and not unlabelled:
            offered |= {_name(tool.value, tool.place): tool for tool in definitions_in(Item(place, log))}
    reading.extend(read_definitions(list(offered.values())))
    return reading


def _read_conversation(turns: Sequence[_Turn], unlabelled: bool, *, after_question: bool) -> Reading:
    reading = Reading()
    last_call = max((number for number, turn in enumerate(turns) if turn.tools), default=-1)
    for number, turn in enumerate(turns):
        if len(turn.request) > MAX_TEXT_LENGTH:
            reading.leave_out(turn.place, f"it is longer than {MAX_TEXT_LENGTH:,} characters")
        elif not unlabelled and (doubt := _doubt(turn, call_follows=number < last_call)):
            reading.leave_out(turn.place, doubt)
        elif not unlabelled and (turns[number - 1].ends_in_question if number else after_question):
            reading.leave_out(turn.place, "it follows a question, and may mean nothing without it")
        else:
            tool = min(turn.tools, default=None)
            annotate = partial(_annotation, turn.tools[tool]) if tool and not unlabelled else None
            add_record(reading, turn.place, {"text": turn.request, "label": tool}, annotate)
    return reading


def _annotation(calls: Sequence[object]) -> Annotation | None:
    """OpenAI gives the arguments as JSON text, which is blank where there are none."""
    if None in calls:
        return None
    what = "what the call was given"
    first, *others = (
        as_arguments(json_in((one.strip() or "{}") if isinstance(one, str) else as_json(one, what), what))
        for one in calls
    )
    if any(other != first for other in others):
        raise Unusable("it called its tool several times with other arguments, and an example is one call")
    return Annotation(arguments=first)


def _doubt(turn: _Turn, *, call_follows: bool) -> str | None:
    if not turn.tools and turn.unknown_kind:
        return f"its reply has a part of the kind {turn.unknown_kind[:80]!r}, which may be a call"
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
        if "role" not in message and message.get("type"):  # The Responses API lists calls beside the messages.
            if turns:
                _add_part(turns[-1], message, place, is_item=True)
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
    has_result = any(_RESULT.search(_kind(part, at)) for at, part in _parts(message, place))
    return "tool" if role == "user" and has_result else role


def _add_reply(turn: _Turn, message: Fields, place: Place) -> None:
    if text := _text(message, place).strip():
        turn.has_reply, turn.ends_in_question = True, text.endswith(("?", "\uff1f", "\u061f"))
    if not turn.tools:
        calls = message.get("tool_calls") or message.get("toolCalls") or message.get("function_call")
        for at, call in items(calls, place, "call"):
            turn.tools.setdefault(_name(call, at), []).append(_arguments(call, at))
        turn.disowned = message.get("weight") in ("0", "0.0")
        for at, part in _parts(message, place):
            _add_part(turn, part, at)


def _add_part(turn: _Turn, part: Fields, place: Place, *, is_item: bool = False) -> None:
    kind = _kind(part, place)
    if _CALL.search(kind):
        call = part if "type" in part else next(iter(part.values()))
        is_built_in = is_item and kind not in _RUN_BY_THE_USER
        name = _name(call, place) or (kind.removesuffix("_call") if is_built_in else "")
        if not (turn.tools and turn.has_result) and not name.startswith("tool_search"):  # That only finds the tool.
            turn.has_result = is_built_in
            turn.tools.setdefault(name, []).append(_arguments(call, place))
    elif _RESULT.search(kind):
        turn.has_result = True
    elif not _NO_CALL.search(kind):
        turn.unknown_kind = kind


def _kind(part: Fields, place: Place) -> str:
    """In one spelling, for `tool_use`, `tool-call` and `toolUse`. A part with no `type` is named by its key."""
    kind = string(part.get("type"), place, "the type") if "type" in part else next(iter(part), "text")
    return re.sub(r"-|(?<=[a-z])(?=[A-Z])", "_", kind).lower()


def _parts(message: Fields, place: Place) -> list[Item]:
    return [part for part in items(message.get("content"), place, "part") if isinstance(part.value, dict)]


def _text(message: Fields, place: Place) -> str:
    parts = items(message.get("content"), place, "part")
    return " ".join(string(part.get("text") if isinstance(part, dict) else part, at, "the text") for at, part in parts)


def _arguments(call: object, place: Place) -> object:
    """None where the log has none. The `input` of a custom tool is free text."""
    function = function_of(call, place)
    given = function.get("input")
    return function.get("arguments", function.get("args", given if isinstance(given, dict) else None))


def _name(tool_or_call: object, place: Place) -> str:
    function = function_of(tool_or_call, place)
    return string(function.get("name") or function.get("toolName"), place, "the tool's name")
