"""Slips of the hand that leave a table valid CSV, but with other rows or cells than were meant."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from godel.errors import BadInput
from godel.formats.rows import Place


class Record(NamedTuple):
    place: Place
    cells: list[str]
    line: str
    """The first of its lines, as it is written."""


def check_quotes(records: Sequence[Record], lines: Sequence[str], delimiter: str) -> None:
    """A stray quote that a later one closes gives a cell whose lines are divided as rows are, and not as prose is."""
    long_cells = [(record, cell) for record in records for cell in record.cells if "\n" in cell and cell.strip()]
    is_spaced = bool(long_cells) and _is_spaced(lines, delimiter)
    suspects = [(record.place, cell) for record, cell in long_cells if _holds_rows(cell, record, delimiter, is_spaced)]
    for place, cell in suspects:
        # Among other long texts, one of two lines may look so by chance.
        if (breaks := cell.count("\n")) > 1 or len(suspects) == len(long_cells):
            raise BadInput(
                f"{place} opens a quote that closes only on line {(place.line or 0) + breaks}, which makes one cell of "
                "those rows; remove that quote or close it, or if it is one text, put it on one line"
            )


def _holds_rows(cell: str, record: Record, delimiter: str, is_spaced: bool) -> bool:
    in_a_row = len(record.cells) - 1
    # Prose has its delimiters before a space, in 1,000, and at the end of a line, as a row of two cells has not.
    not_prose = "" if is_spaced else r"(?! |\d{3}\b)" if in_a_row > 1 else r"(?! |$|\d{3}\b)"
    first, *later = [len(re.findall(re.escape(delimiter) + not_prose, line)) for line in cell.split("\n") if line]
    if len(later) == 1 and not first and cell != record.cells[-1]:  # The rest of the quote's own row is not there.
        return False
    return 2 * (first + sum(later)) > in_a_row * len(later) > 0


def check_delimiters(
    records: Sequence[Record], lines: Sequence[str], delimiter: str, positions: Mapping[str, int]
) -> None:
    """In a table with no spaces between its cells, a delimiter before a space is a part of the text."""
    if "text" not in positions or delimiter not in ",;":
        return
    after = positions["text"] + 1
    whole = [record for record in records if len(record.cells) > after and all(record.cells[after - 1 : after + 1])]
    cut = {record.place: record for record in whole if f"{record.cells[after - 1]}{delimiter} " in record.line}
    if not cut or _is_spaced(lines, delimiter):
        return
    usual_values = {record.cells[after].strip().casefold() for record in whole if record.place not in cut}
    # The text can have spilled into another column unnoticed only where rows leave out their last cells.
    narrowest = min(len(record.cells) for record in records if len(record.cells) > 1)
    for place, cells, _ in cut.values():
        text, rest = cells[after - 1 : after + 1]
        is_label = positions.get("label") == after
        if rest.strip().casefold() not in usual_values and (is_label or len(cells) > narrowest):
            raise BadInput(
                f"{place} may be the one text {f'{text[-80:]}{delimiter} {rest[:80]}'!r}; put it in double quotes"
                f"{', with its label after it' if is_label else ''}, or remove the space if it is two cells"
            )


def _is_spaced(lines: Sequence[str], delimiter: str) -> bool:
    """Whether most lines have a space after each delimiter."""
    divided, unspaced = [line for line in lines if delimiter in line], re.compile(rf"{re.escape(delimiter)}[^ ]")
    return 2 * sum(not unspaced.search(line) for line in divided) > len(divided)
