"""Examples, written out in the forms that the readers take back."""

import csv
import io
import json
import re
from collections.abc import Callable, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from godel.errors import BadInput
from godel.formats.arguments.columns import ROLES
from godel.formats.arguments.value_lists import as_objects
from godel.formats.columns import JSON_ROLES, VALUES
from godel.formats.limits import CELL
from godel.formats.table import as_cell
from godel.runtime.arguments.known.lists import KnownValues
from godel.store.tables.state import NONE_LABEL

Record = dict[str, Any]
"""One row, by column: `COLUMNS` and perhaps more. A label of None means *none*."""

COLUMNS = ("text", "label", "family", "read_only", "description")
# What XML cannot hold, and a text that looks like the escape for it.
_ESCAPED_IN_XLSX = re.compile(r"[\x00-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_XLSX_CELL = 32_767
_PART_OF_A_LIST = 20_000


class Corpus(NamedTuple):
    records: Sequence[Record]
    lists: KnownValues
    none_label: str


def write_corpus(corpus: Corpus, file: Path) -> list[str]:
    """In the format that the file's name gives. Whole or not at all, and for the owner alone.

    Returns what that format could not hold.
    """
    notes: list[str] = []
    match suffix := file.suffix.lower():
        case ".csv" | ".tsv":
            text, notes = table(corpus, "\t" if suffix == ".tsv" else ",")
            content = text.encode("utf-8-sig")  # Spreadsheets need the byte-order mark to read UTF-8.
        case ".xlsx":
            cells, notes = _cells(corpus, _in_a_sheet, _XLSX_CELL)
            content = _workbook(cells)
        case ".jsonl" | ".ndjson":
            content = json_lines(corpus).encode()
        case ".json":
            content = json.dumps(_with_lists(corpus), ensure_ascii=False, indent=2).encode() + b"\n"
        case ".yml" | ".yaml":
            from godel.formats.rasa.writer import as_rasa

            text, notes = as_rasa(*corpus)
            content = text.encode()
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
    return notes


def json_lines(corpus: Corpus) -> str:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in _with_lists(corpus))


def table(corpus: Corpus, delimiter: str = ",") -> tuple[str, list[str]]:
    """Its content, and what it could not hold."""
    written, (cells, notes) = io.StringIO(), _cells(corpus, as_cell, CELL.most)
    csv.writer(written, delimiter=delimiter, lineterminator="\n").writerows(cells)
    return written.getvalue(), notes


def _workbook(cells: list[list[str]]) -> bytes:
    from openpyxl import Workbook

    workbook, saved = Workbook(), io.BytesIO()
    sheet = workbook.worksheets[0]
    sheet.title = "examples"
    for row, texts in enumerate(cells, 1):
        for column, text in enumerate(texts, 1):
            cell = sheet.cell(row, column, text)
            cell.data_type, cell.number_format = "s", "@"  # Never a formula, even once it is edited.
    workbook.save(saved)
    return saved.getvalue()


def _in_a_sheet(text: str) -> str:
    return _ESCAPED_IN_XLSX.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _with_lists(corpus: Corpus) -> Sequence[Record]:
    """The first rows each carry a list, or a part of one. The last is repeated if there are too few."""
    records = corpus.records
    parts = [part for name, values in corpus.lists.items() for part in as_objects(name, values, _PART_OF_A_LIST)]
    if not parts or not records:
        return records
    return [(record or records[-1]) | {VALUES: part} for record, part in zip_longest(records, parts)]


def _cells(corpus: Corpus, escaped: Callable[[str], str], longest: int) -> tuple[list[list[str]], list[str]]:
    """The header and the rows, and what was too long for a cell."""
    records = _with_lists(corpus)
    rows, notes = [list(records[0] if records else COLUMNS)], []
    for number, record in enumerate(records, 2):
        named = record | {"label": record["label"] or NONE_LABEL}
        cells = {role: escaped(_as_text(value)) for role, value in named.items()}
        for role in [role for role, cell in cells.items() if len(cell) > longest and role in JSON_ROLES]:
            cells |= dict.fromkeys(ROLES if role in ROLES else [role], "")
            notes.append(f"Row {number} lacks its `{role}`: a cell holds {longest:,} characters. Export to .jsonl.")
        rows.append(list(cells.values()))
    return rows, notes


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
