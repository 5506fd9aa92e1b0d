"""Examples as Rasa's NLU data, with all that Rasa has no place for where it ignores it."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

from godel.formats.arguments.value_lists import as_objects, merged
from godel.formats.columns import ORIGIN, PIN, SCHEMA, VALUES
from godel.formats.json_values import Fields, Item
from godel.formats.rasa.entity_marks import family_of, with_marks
from godel.formats.rasa.reader import ANNOTATED, METADATA, OWN_ROWS, read_rasa
from godel.formats.rasa.values import NO_VALUES
from godel.formats.rows import Place
from godel.runtime.arguments.known.lists import KnownValues, ValueList
from godel.runtime.arguments.marks import Mark, entity_of
from godel.store.tables.examples import Origin
from godel.store.tables.state import NONE_LABEL


class _Dumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def as_rasa(records: Sequence[Fields], lists: KnownValues, none_label: str) -> tuple[str, list[str]]:
    """The file's content, and what Rasa will not see of the arguments."""
    marked = [(record, _marked(record)) for record in records]
    shown = [(record, text) for record, text in marked if text is not None]
    own_rows = [_with_json_text(record) for record, text in marked if text is None]
    nlu = [*_intents(shown, none_label), *_entity_data(lists)]
    document: Fields = {"version": "3.1", "nlu": nlu, OWN_ROWS: own_rows}
    has_values = lists or any("value" in one for record in records for one in record.get("entities") or ())
    document[VALUES] = _not_given_by(document, lists) if has_values else []
    unseen = {
        "schemas": any(record.get(SCHEMA) for record in records),
        "`arguments` and `asked`": any(record.get("arguments") or record.get("asked") for record in records),
        "entities in texts with brackets": any(row.get("entities") not in (None, "[]") for row in own_rows),
        "some of what the lists of values say": bool(lists and document[VALUES]),
    }
    what = "; ".join(name for name, is_there in unseen.items() if is_there)
    notes = [f"Rasa has no place for these, so only godel will read them: {what}."] if what else []
    written = {key: value for key, value in document.items() if value or key == "nlu"}
    return yaml.dump(written, Dumper=_Dumper, allow_unicode=True, sort_keys=False), notes


def _marked(record: Fields) -> str | None:
    """None for a text that Rasa would misread, and for a pin, which it would train on."""
    marks = (Mark(one["entity"], one["start"], one["end"], one.get("value")) for one in record.get("entities") or ())
    return None if record.get(ORIGIN) == PIN else with_marks(record["text"], tuple(marks))


def _intents(shown: Sequence[tuple[Fields, str]], none_label: str) -> Iterator[Fields]:
    has_marks, from_marks = any(record.get("entities") for record, _ in shown), _families_of_marks(shown)
    schemas = {record["label"]: _json(record[SCHEMA]) for record, _ in shown if record.get(SCHEMA)}
    blocks: dict[tuple[str | None, tuple[tuple[str, Any], ...]], list[str]] = defaultdict(list)
    for record, text in shown:
        unsaid = _with_json_text(record | {"label": None if record["label"] else NONE_LABEL, SCHEMA: None})
        if unsaid.get(ORIGIN) == Origin.FILE:
            del unsaid[ORIGIN]
        metadata = {key: unsaid[role] for role, key in METADATA.items() if unsaid.get(role)}
        said = {role for role, key in METADATA.items() if key in metadata}
        if (record["label"], record["family"]) in from_marks:
            del metadata[METADATA["family"]]
        elif record.get("entities"):
            metadata[METADATA["family"]] = record["family"]  # Even a blank, which is the masked text's.
        is_annotated = record.get("entities") is not None
        if not (record.get("entities") or "arguments" in said) and (is_annotated != has_marks or "asked" in said):
            metadata[ANNOTATED] = is_annotated
        blocks[record["label"], tuple(metadata.items())].append(text)
    for (label, pairs), texts in blocks.items():
        metadata = dict(pairs) | ({SCHEMA: schemas.pop(label)} if label in schemas else {})
        yield {"intent": label or none_label, **({"metadata": metadata} if metadata else {}), "examples": _lines(texts)}


def _families_of_marks(shown: Sequence[tuple[Fields, str]]) -> set[tuple[str | None, str]]:
    """Those that need no name, since the marks give just the same."""
    members: dict[tuple[str | None, str], list[int]] = defaultdict(list)
    by_marks: dict[tuple[str | None, str], list[int]] = defaultdict(list)
    for number, (record, text) in enumerate(shown):
        members[record["label"], record["family"]].append(number)
        if record.get("entities"):
            by_marks[record["label"], family_of(text)].append(number)
    given = set(map(tuple, by_marks.values()))
    return {family for family, numbers in members.items() if family[1] and tuple(numbers) in given}


def _entity_data(lists: KnownValues) -> Iterator[Fields]:
    by_entity = defaultdict(list)
    for name, values in lists.items():
        by_entity[entity_of(name)].append(values)
    synonyms: dict[str, dict[str, None]] = defaultdict(dict)
    for entity, of_entity in by_entity.items():
        values = merged(of_entity)
        texts = [(one.value, one.spellings) for one in values.values if isinstance(one.value, str)]
        if lookup := _lines(list(dict.fromkeys(value for value, _ in texts))):
            yield {"lookup": entity, "examples": lookup}
        if patterns := _lines(values.patterns):
            yield {"regex": entity, "examples": patterns}
        for value, spellings in texts:
            synonyms[value] |= dict.fromkeys(spellings)
    yield from ({"synonym": value, "examples": _lines(list(texts))} for value, texts in synonyms.items() if texts)


def _not_given_by(document: Fields, lists: KnownValues) -> list[str]:
    """The lists that would be read back otherwise from Rasa's own entries, each as JSON text."""
    read = read_rasa([Item(Place(Path()), document)]).value_lists
    wanted = dict.fromkeys(read, NO_VALUES) | dict(lists)
    other = {name: one for name, one in wanted.items() if _content(one) != _content(read.get(name, NO_VALUES))}
    return [_json(part) for name, one in other.items() for part in as_objects(name, one, sys.maxsize)]


def _content(values: ValueList) -> object:
    members = {_json([one.value, sorted(one.spellings), dict(one.context or {})]) for one in values.values}
    return members, set(values.patterns), values.closed


def _lines(texts: Sequence[str]) -> str:
    return "".join(f"- {text}\n" for text in texts if text == text.strip() and len(text.splitlines()) == 1)


def _with_json_text(record: Fields) -> Fields:
    """YAML would spell some numbers and strings otherwise than JSON."""
    return {role: _json(value) if isinstance(value, list | dict) else value for role, value in record.items()}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
