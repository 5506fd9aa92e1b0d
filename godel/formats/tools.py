"""Tool definitions: MCP's and OpenAI's. Each tool is a route, with examples derived from its definition."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from godel.formats.arguments.schemas import add_schema, check_limits, with_required
from godel.formats.json_values import Fields, Item, fields, has, items, string
from godel.formats.phrases import phrases_for
from godel.formats.rows import Place, Reading, Row
from godel.store.tables.examples import Origin
from godel.texts import MAX_TEXT_LENGTH, check_text, text_key, tidy

_SCHEMAS = ("inputSchema", "input_schema", "parameters")


def read_tools(path: Path, definitions: list[dict[str, Any]], *, trust_hints: bool = False) -> Reading:
    """`path` says where the definitions came from, and is not opened. One tool's vast schema does not cost the rest."""
    return read_tool_lists([Item(Place(path), {"tools": definitions})], trust_hints=trust_hints, lenient=True)


def is_tools(value: Any) -> bool:
    if has(value := _unwrapped(value), "tools", "functions"):
        return isinstance(value.get("tools", value.get("functions")), list)
    if has(value, "type") and value["type"] in ("function", "custom"):
        return True
    return has(value, "function") or (has(value, "name") and has(value, *_SCHEMAS))


def read_tool_lists(lists: Sequence[Item], *, trust_hints: bool, lenient: bool = False) -> Reading:
    definitions = [definition for item in lists for definition in definitions_in(item)]
    reading = read_definitions(definitions, trust_hints=trust_hints, lenient=lenient)
    count = len({row.label for row in reading.rows})
    note = "1 tool" if count == 1 else f"{count:,} tools"
    if not trust_hints and any(_says_read_only(function_of(tool, place)) for place, tool in definitions):
        note += "; their read-only hints count only with --trust-hints"
    if has(last := _unwrapped(lists[-1].value), "nextCursor") and last["nextCursor"]:
        note += "; the list has a next page, which is not here"
    return reading.of_file(lists[0].place.file, "tool definitions", note)


def definitions_in(item: Item) -> Iterator[Item]:
    """Those of a list or a namespace, of a JSON-RPC reply that holds a list, or the one that `item` is."""
    value = _unwrapped(item.value)
    if has(value, "tools", "functions"):
        for member in items(value.get("tools", value.get("functions")), item.place, "tool"):
            is_namespace = has(member.value, "type") and member.value["type"] == "namespace"
            yield from definitions_in(member) if is_namespace else [member]
    else:
        yield item


def function_of(tool: object, place: Place) -> Fields:
    """OpenAI's Chat Completions wrap a definition or a call, which its Responses and MCP do not."""
    outer = fields(tool, place, "a tool")
    return fields(outer.get("function", outer.get("custom", outer)), place, "a tool's function")


def read_definitions(definitions: Sequence[Item], *, trust_hints: bool = False, lenient: bool = False) -> Reading:
    reading = Reading()
    rows: dict[str, list[Row]] = {}
    for place, value in definitions:
        tool = function_of(value, place)
        name = tidy(string(tool.get("name"), place, "the name"))
        if not name:
            reading.leave_out(place, "it is not a tool with a name")
        elif name in rows:
            reading.leave_out(place, f"a tool above it is named {name!r} too")
        else:
            schema = next((tool[key] for key in _SCHEMAS if key in tool), None)
            if not lenient:
                check_limits(schema, place, name)
            rows[name] = _rows(place, name, tool, schema, trust_hints)
            if schema:
                add_schema(reading, place, name, with_required(schema))
    # What several tools say of themselves tells none of them apart.
    uses = Counter(text_key(row.text) for of_tool in rows.values() for row in of_tool)
    for first, *others in rows.values():
        for row in [first, *(row for row in others if uses[text_key(row.text)] == 1)]:
            reading.add(row, len(row.text))
    return reading


def _rows(place: Place, name: str, tool: Fields, schema: object, trust_hints: bool) -> list[Row]:
    description = string(tool.get("description"), place, "the description")[:MAX_TEXT_LENGTH]
    title = tool.get("title") or fields(tool.get("annotations"), place, "`annotations`").get("title")
    check_text(name, f"{place}: the name")
    check_text(description, f"{place}: the description")
    texts = phrases_for(name, string(title, place, "the title"), description, schema)
    for text in texts:
        check_text(text, f"{place}: a text")
    read_only = _says_read_only(tool) if trust_hints else None
    row = Row(place, "", name, None, tidy(description) or None, read_only, Origin.DEFINITION)
    return [row._replace(text=text) for text in texts]


def _says_read_only(tool: Fields) -> bool:
    return has(tool.get("annotations"), "readOnlyHint") and str(tool["annotations"]["readOnlyHint"]).lower() == "true"


def _unwrapped(value: Any) -> Any:
    return value["result"] if has(value, "result") else value
