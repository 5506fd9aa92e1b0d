"""Which format a JSON or YAML file is in. Its content tells, not its name."""

from collections.abc import Callable, Sequence
from pathlib import Path

from godel.formats.arguments.foreign_offsets import with_sound_ends
from godel.formats.assistants.alexa import is_alexa, read_alexa
from godel.formats.assistants.dialogflow import is_part_of_agent
from godel.formats.assistants.luis import is_luis, read_luis
from godel.formats.assistants.snips import is_snips_json, read_snips_json
from godel.formats.chats import is_chat, read_chats
from godel.formats.columns import Columns
from godel.formats.json_values import Item, has, items
from godel.formats.limits import ROWS
from godel.formats.rasa.reader import OLD_RASA, is_rasa, read_rasa
from godel.formats.records import is_record, read_records
from godel.formats.rows import NotExamples, Reading
from godel.formats.semantic_router import is_semantic_router, read_semantic_router
from godel.formats.tools import is_tools, read_tool_lists

Together = dict[Callable[[Sequence[Item]], Reading], list[Item]]
"""Documents that may use what another file defines, by their reader."""

_EXPORTS = (("LUIS", is_luis, read_luis), ("Snips", is_snips_json, read_snips_json), ("Alexa", is_alexa, read_alexa))


def read_documents(
    path: Path, documents: Sequence[Item], columns: Columns, together: Together, *, trust_hints: bool
) -> Reading:
    ROWS.check(sum(len(value) for _, value in documents if isinstance(value, list)), path)
    members = [member for document in documents for member in _members(document)]
    if not members:
        raise NotExamples(f"{path} holds no examples; give each {columns.wanted}")
    values = [member.value for member in members]
    if not is_record(values[0], columns):
        for format, is_export, read_export in _EXPORTS:
            if is_export(values[0]):
                return read_export(members).of_file(path, format)
        if is_part_of_agent(values[0]):
            raise NotExamples(
                f"{path} is one file of a Dialogflow agent; give its zip file, or the folder above `intents`"
            )
        if any(map(is_chat, values)):
            return read_chats(members, unlabelled=columns.unlabelled).of_file(path, "chat log")
        if any(map(is_semantic_router, values)):
            note = "its encoder, thresholds and LLMs are not used" if has(values[0], "encoder_type") else None
            return read_semantic_router(members).of_file(path, "semantic-router", note)
        if any(map(is_tools, values)):
            return read_tool_lists(members, trust_hints=trust_hints)
        if any(map(is_rasa, values)) or (has(values[0], "intents") and has(values[0], "version", "entities")):
            together[read_rasa] += members
            return Reading()
        # Tools that take no arguments may have nothing else.
        if all(has(value, "name") and set(value) <= {"name", "description", "title", "type"} for value in values):
            return read_tool_lists(members, trust_hints=trust_hints)
        if len(members) == 1 and (advice := _advice_on(values[0], columns)):
            raise NotExamples(f"{path} {advice}")
    return with_sound_ends(read_records(members, columns)).of_file(path, "records")


def _advice_on(document: object, columns: Columns) -> str | None:
    """For a file that naming a column would not help."""
    if has(document, "rasa_nlu_data"):
        return OLD_RASA
    if has(document, "mcpServers"):
        return "names MCP servers, and holds no examples; give it to `godel mcp`"
    if (
        isinstance(document, dict)
        and document
        and (all(isinstance(v, list | dict) for v in document.values()) or any(map(_holds_objects, document.values())))
    ):
        names = ", ".join(document)[:200]
        return f"is in no format that godel reads (found {names!r}); give a list of objects, each with {columns.wanted}"
    return None


def _holds_objects(value: object) -> bool:
    if isinstance(value, dict):
        return any(map(_holds_objects, value.values()))
    return isinstance(value, list) and any(isinstance(member, dict) for member in value)


def is_home_assistant(document: object, columns: Columns) -> bool:
    if not isinstance(document, dict) or has(document, "nlu") or is_record(document, columns):
        return False
    intents, blocks = document.get("intents"), document.get("data")
    return (
        has(document, "expansion_rules", "lists", "skip_words")
        or (isinstance(intents, dict) and any(has(intent, "data") for intent in intents.values()))
        or (isinstance(blocks, list) and any(has(block, "sentences") for block in blocks))
        or any(has(intent, "slot_combinations") for intent in document.values())
    )


def _members(document: Item) -> list[Item]:
    place, value = document
    if not isinstance(value, list):
        return [document]
    if place.line and value and has(value[0], "role"):  # A conversation on each line.
        return [Item(place, {"messages": value})]
    return list(items(value, place, "item"))
