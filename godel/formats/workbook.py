"""Excel workbooks. Each sheet is a table."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils import column_index_from_string
from openpyxl.utils.escape import unescape

from godel.errors import BadInput
from godel.formats.archives import check_members
from godel.formats.columns import JSON_ROLES, Columns
from godel.formats.limits import CHARACTERS, ROWS, VALUES
from godel.formats.rows import NotExamples, Place, Reading, read_bytes
from godel.formats.table import LINES_ABOVE_HEADER, Table

MAX_COLUMNS = 500
_MERGED_RANGE = re.compile(rb"""[<:]mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})["']""")


class _SheetRow(NamedTuple):
    place: Place
    cells: list[str]
    faults: dict[int, str]
    """Why a column's cell has no text to give."""
    number: int
    merged: dict[int, int]
    """For a column whose cell is merged with those above it, the row that has their value."""


@dataclass
class _Extent:
    """What the sheets come to. A cell may refer to a long text, and a row or a column may lie far from the last."""

    path: Path
    rows: int = 0
    cells: int = 0
    characters: int = 0

    def add_row(self, cells: list[str]) -> None:
        self.rows += 1
        ROWS.check(self.rows, self.path)
        if cells:
            self.cells += len(cells)
            self.characters += sum(map(len, cells))
            VALUES.check(self.cells, self.path)
            CHARACTERS.check(self.characters, self.path)


def read_workbook(path: Path, columns: Columns) -> Reading:
    reading, refusals = Reading(), []
    for place, rows in _sheets(path):
        if rows is None:
            reading.leave_out(place, "the sheet is hidden")
        elif rows:
            try:
                reading.extend(_read_sheet(rows, columns))
            except NotExamples as refusal:
                refusals.append(refusal)
                reading.leave_out(place, f"the sheet has no columns for {columns.wanted}")
    if refusals and not reading.rows:
        raise refusals[0]
    return reading


def _read_sheet(rows: list[_SheetRow], columns: Columns) -> Reading:
    start = min(range(len(rows))[:LINES_ABOVE_HEADER], key=lambda at: len(columns.missing(rows[at].cells)))
    table = Table(rows[start].cells, columns, rows[start].place)
    body = {row.number: row for row in rows[start + 1 :]}
    for row in body.values():
        cells, faults = row.cells + [""] * table.width, []
        for role, at in table.positions.items():
            source = body.get(row.merged.get(at, 0), row)
            cells[at] = source.cells[at] if at < len(source.cells) and at not in source.faults else ""
            if at in source.faults and role in JSON_ROLES:
                table.reading.leave_out_arguments(row.place, f"its `{role}` {source.faults[at]}")
            elif at in source.faults and role != "description":  # The example is whole without one.
                faults.append(f"its {role} {source.faults[at]}")
        if faults:
            table.reading.leave_out(row.place, faults[0])
        else:
            table.add(row.place, cells)
    return table.reading


def _sheets(path: Path) -> list[tuple[Place, list[_SheetRow] | None]]:
    """The rows that hold anything. None for a hidden sheet."""
    data, extent = read_bytes(path), _Extent(path)
    try:
        _check_unzipped(path, ZipFile(io.BytesIO(data)))
        with (
            warnings.catch_warnings(action="ignore"),  # They are about styles and extensions.
            closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as values,
            closing(load_workbook(io.BytesIO(data), read_only=True)) as formulas,
        ):
            return [
                (place, list(_rows(place, sheet, typed, extent)) if sheet.sheet_state == "visible" else None)
                for sheet, typed in zip(values.worksheets, formulas.worksheets, strict=True)
                for place in [Place(path, part=f"sheet {sheet.title!r}")]
            ]
    except BadInput:
        raise
    except Exception as error:  # For a damaged file, openpyxl passes on whatever zipfile, zlib or its parser raised.
        raise BadInput(
            f"{path} is not a workbook that can be read ({type(error).__name__}); save it as .xlsx, with no password"
        ) from error


def _check_unzipped(path: Path, archive: ZipFile) -> None:
    check_members(path, archive.infolist())
    elements = 0
    for member in archive.infolist():
        with archive.open(member) as part:
            while chunk := part.read(2**20):
                elements += chunk.count(b"<") - chunk.count(b"</")
                VALUES.check(elements, path)


def _rows(sheet: Place, values: Any, formulas: Any, extent: _Extent) -> Iterator[_SheetRow]:
    values.reset_dimensions()  # Some programs state a size that would cut rows off.
    formulas.reset_dimensions()
    merges_from, merges = _merges(values), {}
    for number, (row, typed) in enumerate(zip(values.iter_rows(), formulas.iter_rows(), strict=True), 1):
        if number in merges_from:
            merges.update(merges_from[number])
        extent.add_row(cells := [_text(cell.value) for cell in row[:MAX_COLUMNS]] if row else [])
        if not cells:
            continue
        pairs = enumerate(zip(row[:MAX_COLUMNS], typed, strict=False))
        faults = {at: fault for at, (cell, as_typed) in pairs if (fault := _fault(cell, as_typed))}
        if faults or any(map(str.strip, cells)):
            merges = {at: rows for at, rows in merges.items() if number in rows}
            merged = {at: rows.start for at, rows in merges.items()}
            yield _SheetRow(sheet.within(f"row {number}"), cells, faults, number, merged)


def _merges(sheet: Any) -> dict[int, dict[int, range]]:
    """The rows of each merged cell, by its first row and column. openpyxl gives them only by building every cell."""
    found: dict[int, dict[int, range]] = defaultdict(dict)
    with sheet._get_source() as source:
        for column, first, last in _MERGED_RANGE.findall(source.read()):
            if (at := column_index_from_string(column.decode()) - 1) < MAX_COLUMNS:
                found[int(first)][at] = range(int(first), int(last) + 1)
    return found


def _fault(cell: Any, as_typed: Any) -> str | None:
    if cell.data_type == "e":
        return f"is the error {cell.value}"
    if isinstance(cell.value, date | time | timedelta):
        return "is stored as a date or a time; format the column as text and type it again"
    if as_typed.data_type == "f" and cell.value is None and cell.data_type == "n":
        return "is a formula with no saved result; open the workbook and save it"
    return None


def _text(value: object) -> str:
    """As a spreadsheet shows it and saves it in CSV: 1, not 1.0, and TRUE."""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else unescape(str(value))
