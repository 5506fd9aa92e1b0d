"""Examples, written out in the forms that the readers take back."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from godel.errors import BadInput
from godel.formats.columns import ORIGIN, PIN
from godel.formats.entity_marks import with_marks
from godel.formats.rasa import METADATA, OWN_ROWS
from godel.formats.table import as_cell
from godel.store.tables.examples import Origin
from godel.store.tables.state import NONE_LABEL

Record = dict[str, Any]
"""One row, by column: `COLUMNS` and perhaps the marks. A label of None means *none*."""

COLUMNS = ("text", "label", "family", "read_only", "description")
# What XML cannot hold, and a text that looks like the escape for it.
_ESCAPED_IN_XLSX = re.compile(r"[\x00-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_records(records: Sequence[Record], file: Path, none_label: str) -> None:
    """In the format that the file's name gives. Whole or not at all, and for the owner alone."""
    match suffix := file.suffix.lower():
        case ".csv" | ".tsv":
            # Spreadsheets need the byte-order mark to read UTF-8.
            content = table(records, "\t" if suffix == ".tsv" else ",").encode("utf-8-sig")
        case ".xlsx":
            content = _workbook(records)
        case ".jsonl" | ".ndjson":
            content = json_lines(records).encode()
        case ".json":
            content = json.dumps(records, ensure_ascii=False, indent=2).encode() + b"\n"
        case ".yml" | ".yaml":
            content = _rasa(records, none_label).encode()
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


def json_lines(records: Sequence[Record]) -> str:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def table(records: Sequence[Record], delimiter: str = ",") -> str:
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter, lineterminator="\n").writerows(
        map(as_cell, row) for row in _cells(records)
    )
    return written.getvalue()


def _workbook(records: Sequence[Record]) -> bytes:
    from openpyxl import Workbook

    workbook, saved = Workbook(), io.BytesIO()
    sheet = workbook.worksheets[0]
    sheet.title = "examples"
    for row, texts in enumerate(_cells(records), 1):
        for column, text in enumerate(texts, 1):
            cell = sheet.cell(row, column, _ESCAPED_IN_XLSX.sub(lambda found: f"_x{ord(found[0]):04X}_", text))
            cell.data_type, cell.number_format = "s", "@"  # Never a formula, even once it is edited.
    workbook.save(saved)
    return saved.getvalue()


def _rasa(records: Sequence[Record], none_label: str) -> str:
    """Texts and intents, and all else where Rasa ignores it."""
    import yaml

    class Dumper(yaml.SafeDumper):
        def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
            return super().represent_scalar(tag, value, "|" if "\n" in value else style)

    lines: dict[tuple[str, tuple[tuple[str, Any], ...]], list[str]] = defaultdict(list)
    own_rows = []
    for record in records:
        # Rasa would train on a pin, and has no way to escape what looks like an entity mark.
        if record.get(ORIGIN) == PIN or with_marks(record["text"], ()) is None:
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


def _cells(records: Sequence[Record]) -> list[list[str]]:
    """The header, then the rows."""
    records = [record | {"label": record["label"] or NONE_LABEL} for record in records]
    rows = [[value if isinstance(value, str) else json.dumps(value) for value in r.values()] for r in records]
    return [list(records[0] if records else COLUMNS), *rows]
