"""A file that holds one list of known values: lines, a table, JSON or YAML."""

import csv
import io
import json
import re
from pathlib import Path
from typing import Any

from godel.errors import BadInput
from godel.formats.json_file import as_json, load_json
from godel.formats.json_values import has
from godel.formats.rows import lines_of
from godel.runtime.arguments.known.given import value_list
from godel.runtime.arguments.known.lists import ValueList

_VALUE_COLUMNS = ("value", "name", "in", "out")
_SYNONYM_COLUMNS = ("synonyms", "synonym", "aliases", "alias")
_BY_SUFFIX = {".json": "json", ".jsonl": "json", ".ndjson": "json", ".yml": "yaml", ".yaml": "yaml", ".txt": "lines"}
_TABLES = (".csv", ".tsv")
_YAML_BEGINS = re.compile(r"(?:\s*#.*\n)*\s*(?:---|- |[\w-]+:(?:\s*\n|\s+\[)|language: )")
_HOME_ASSISTANT = {"name": "entities", "area": "areas", "floor": "floors"}


def read_values(path: Path, content: str, name: str) -> ValueList:
    """`path` says where the content came from. Without a known ending, the content tells its format."""
    if not content.strip():
        raise BadInput(f"{path} is empty; give one value a line, or take the list away with `godel values clear`")
    kind = _BY_SUFFIX.get(path.suffix.lower()) or _kind_of(path, content)
    if kind == "lines":
        return value_list([line for line in lines_of(content, path) if line.strip()], str(path))
    if kind == "table":
        return value_list(_records(path, content, name), str(path))
    if kind == "json":
        documents = [value for _, value in load_json(path, content, numbers_as_text=False)]
    else:
        from godel.formats.yaml_file import load_yaml

        documents = [value for _, value in load_yaml(path, content)]
    members = _members(path, documents[0], name) if len(documents) == 1 else documents
    return value_list(list(map(_typed, members)) if kind == "yaml" else members, str(path))


def _kind_of(path: Path, content: str) -> str:
    first = content.lstrip().partition("\n")[0]
    cells = [cell.strip(' "').lower() for cell in re.split(r"[,;\t]", first)]
    if first.startswith(("[", "{")) and path.suffix.lower() not in _TABLES:
        return "json"
    if path.suffix.lower() in _TABLES or set(cells) & set(_VALUE_COLUMNS if cells[1:] else _VALUE_COLUMNS[:2]):
        return "table"
    return "yaml" if _YAML_BEGINS.match(content) else "lines"


def _records(path: Path, content: str, name: str) -> list[Any]:
    delimiter = max(",;\t", key=content.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(content), delimiter=delimiter, strict=True, skipinitialspace=True)
    try:
        rows = [(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
    except csv.Error as error:
        raise BadInput(f"{path} line {reader.line_num} is not CSV ({error}); close its quotes") from None
    first = rows[0][1] if rows else []
    header = [cell.strip().lower() for cell in first]
    if not set(header) & set(_VALUE_COLUMNS):
        header = ["value" if cell.removesuffix("s") == name.lower() else cell for cell in header]
    if set(header) & set(_VALUE_COLUMNS):
        rows = rows[1:]
    elif len(header) <= 1:
        header = ["value"]
    else:
        raise BadInput(f"{path} has no column called value or name; add a header, such as value,synonyms")
    for line, cells in rows:
        if "".join(cells[len(header) :]).strip():
            raise BadInput(f"{path} line {line} has too many cells; put a value that holds {delimiter!r} in quotes")
    return [
        {
            column: [one for one in re.split(r"[|;,]", cell) if one.strip()] if column in _SYNONYM_COLUMNS else cell
            for column, cell in zip(header, cells, strict=False)
            if column and cell.strip()
        }
        for _, cells in rows
    ]


def _members(path: Path, document: Any, name: str) -> list[Any]:
    """The list may lie under `values`, under its name, in hassil's `lists`, or among Home Assistant's."""
    while isinstance(document, dict):
        keys = [key for key in ("lists", name, f"{name}s", _HOME_ASSISTANT.get(name), "values") if key in document]
        lists = [key for key, value in document.items() if isinstance(value, list) or has(value, "values")]
        if keys := [key for key in keys if isinstance(document[key], list | dict)]:
            document = document[keys[0]]
        elif has(document, *_VALUE_COLUMNS):
            return [document]
        elif len(lists) == 1:
            document = document[lists[0]]
        else:
            found = f" (it has {', '.join(key[:40] for key in lists[:8])})" if lists else ""
            raise BadInput(f"{path} has no list called {name}{found}; give that list alone")
    if not isinstance(document, list):
        raise BadInput(f'{path} holds no list; give one such as ["hall", "kitchen"]')
    return document


def _typed(member: Any) -> Any:
    """In YAML, the room 101 is a name, but `out: 100` is a number."""
    if not isinstance(member, dict):
        return member
    return member | {key: json.loads(as_json(member[key], key)) for key in ("out", "is_exposed") if key in member}
