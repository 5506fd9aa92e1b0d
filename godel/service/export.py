"""The corpus, written back out in a form that `init` and `add` read."""

import csv
import io
import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from godel.errors import BadInput
from godel.formats.columns import EXACT, IS_GOAL, ORIGIN, PIN
from godel.formats.rasa import METADATA, OWN_ROWS, has_entity_mark
from godel.formats.table import as_cell
from godel.store import Store
from godel.store.tables.claims import spellings
from godel.store.tables.examples import Origin, all_examples, taught_answers, training_examples
from godel.store.tables.families import family_keys
from godel.store.tables.routes import all_routes
from godel.store.tables.state import NONE_LABEL, corpus_state
from godel.texts import shape_of, tidy

_COLUMNS = ("text", "label", "family", "read_only", "description")
# What XML cannot hold, and a text that looks like the escape for it.
_ESCAPED_IN_XLSX = re.compile(r"[\x00-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_file(store: Store, file: Path) -> None:
    """In the format that the file's name gives. Whole or not at all, and for the owner alone."""
    match suffix := file.suffix.lower():
        case ".csv" | ".tsv":
            # Spreadsheets need the byte-order mark to read UTF-8.
            content = as_table(store, "\t" if suffix == ".tsv" else ",").encode("utf-8-sig")
        case ".xlsx":
            content = as_workbook(store)
        case ".jsonl" | ".ndjson":
            content = as_json_lines(store).encode()
        case ".json":
            content = json.dumps(_records(store), ensure_ascii=False, indent=2).encode() + b"\n"
        case ".yml" | ".yaml":
            content = as_rasa(store).encode()
        case _:
            raise BadInput(f"{file} names no format; end it in .csv, .tsv, .xlsx, .jsonl, .json or .yml")
    try:
        file.touch(mode=0o600, exist_ok=False)
    except FileExistsError:
        raise BadInput(f"{file} exists already; name a new file") from None
    try:
        file.write_bytes(content)
    except BaseException:
        file.unlink()
        raise


def as_json_lines(store: Store) -> str:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in _records(store))


def as_table(store: Store, delimiter: str = ",") -> str:
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter, lineterminator="\n").writerows(map(as_cell, row) for row in _cells(store))
    return table.getvalue()


def as_workbook(store: Store) -> bytes:
    from openpyxl import Workbook

    workbook, saved = Workbook(), io.BytesIO()
    sheet = workbook.worksheets[0]
    sheet.title = "examples"
    for row, texts in enumerate(_cells(store), 1):
        for column, text in enumerate(texts, 1):
            cell = sheet.cell(row, column, _ESCAPED_IN_XLSX.sub(lambda found: f"_x{ord(found[0]):04X}_", text))
            cell.data_type, cell.number_format = "s", "@"  # Never a formula, even once it is edited.
    workbook.save(saved)
    return saved.getvalue()


def as_rasa(store: Store) -> str:
    """Texts and intents, and all else where Rasa ignores it."""
    import yaml

    class Dumper(yaml.SafeDumper):
        def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
            return super().represent_scalar(tag, value, "|" if "\n" in value else style)

    none_label = corpus_state(store.db).none_label or NONE_LABEL
    lines: dict[tuple[str, tuple[tuple[str, Any], ...]], list[str]] = defaultdict(list)
    own_rows = []
    for record in _records(store):
        # Rasa would train on a pin, and has no way to escape what looks like an entity mark.
        if record.get(ORIGIN) == PIN or has_entity_mark(record["text"]):
            own_rows.append(record)
            continue
        intent = record["label"] or none_label
        unsaid = record | {"label": None if record["label"] else NONE_LABEL}
        if unsaid.get(ORIGIN) == Origin.FILE:
            del unsaid[ORIGIN]
        marks = tuple((key, unsaid[role]) for role, key in METADATA.items() if unsaid.get(role))
        lines[intent, marks].append(f"- {record['text']}\n")
    nlu = [
        {"intent": intent, **({"metadata": dict(marks)} if marks else {}), "examples": "".join(examples)}
        for (intent, marks), examples in lines.items()
    ]
    document = {"version": "3.1", "nlu": nlu} | ({OWN_ROWS: own_rows} if own_rows else {})
    return yaml.dump(document, Dumper=Dumper, allow_unicode=True, sort_keys=False)


def _cells(store: Store) -> list[list[str]]:
    """The header, then the rows."""
    records = [record | {"label": record["label"] or NONE_LABEL} for record in _records(store)]
    rows = [[value if isinstance(value, str) else json.dumps(value) for value in r.values()] for r in records]
    return [list(records[0] if records else _COLUMNS), *rows]


def _records(store: Store) -> list[dict[str, Any]]:
    with store.reading():
        # The user's own test file stays out, or a router built from the export would train on it.
        examples = (training_examples if corpus_state(store.db).own_test_file else all_examples)(store.db)
        routes, keys, written = all_routes(store.db), family_keys(store.db), spellings(store.db)
        texts = {e.text_id: tidy(written.get(e.id, e.text)) for e in examples}
        exact = {(texts.get(one.text_id, one.text), one.route): one.goal for one in taught_answers(store.db)}
    # A family that came from the masked text is left to come from it again, as a name would split it by route.
    rows = {
        (texts[e.text_id], e.route): ("" if keys[e.family] == shape_of(e.text) else str(e.family), e.origin)
        for e in examples
        if e.origin != Origin.SKILL  # A skill's route is of no use without the skill.
    }
    rows |= {key: ("", PIN) for key in exact if key not in rows}
    # Without the marks, every row would be trained on and scored when it is read back.
    needs_marks = bool(exact) or any(origin != Origin.FILE for _, origin in rows.values())
    words = {goal: word for word, goal in IS_GOAL.items()}
    records = []
    for (text, route), (family, origin) in rows.items():
        _, name, description, read_only = routes.get(route) or (None, None, "", False)
        record = dict(zip(_COLUMNS, (text, name, family, read_only, description), strict=True))
        records.append(record | {ORIGIN: origin, EXACT: words[exact.get((text, route))]} if needs_marks else record)
    return records
