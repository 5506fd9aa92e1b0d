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
    match long_cells:
        case [(Record(place, [_], _), cell)] if "\n" in cell.strip():  # Rows of one cell look just like lines.
            end = (place.line or 0) + cell.count("\n")
            raise BadInput(
                f"{place} opens a quote that closes only on line {end}, which may "
                "be one text or several rows; if rows, remove that quote, and if one text, put it on one line or "
                "give the file as JSON lines"
            )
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
    """A delimiter is a part of the text inside a number, and before a space where cells have none between them."""
    if "text" not in positions or delimiter not in ",;":
        return
    after, is_label = positions["text"] + 1, positions.get("label") == positions["text"] + 1
    whole = [record for record in records if len(record.cells) > after and all(record.cells[after - 1 : after + 1])]
    at_a_space = {one.place for one in whole if f"{one.cells[after - 1]}{delimiter} " in one.line}
    if at_a_space and _is_spaced(lines, delimiter):
        at_a_space.clear()
    cut = at_a_space | {one.place for one in whole if _cuts_a_number(one, after)}
    if not cut:
        return
    usual_values = {record.cells[after].strip().casefold() for record in whole if record.place not in cut}
    may_be_numbers = not usual_values or any(value[:1].isdigit() for value in usual_values)
    # The text can have spilled into another column unnoticed only where rows leave out their last cells.
    narrowest = min(len(record.cells) for record in records if len(record.cells) > 1)
    for place, cells, _ in (record for record in whole if record.place in cut):
        text, rest = cells[after - 1 : after + 1]
        if rest.strip().casefold() in usual_values or not (is_label or len(cells) > narrowest):
            continue
        if place in at_a_space:
            mark, if_two = f"{delimiter} ", "remove the space"
        elif (len(cells) == 2 or len(cells) > narrowest) and (not may_be_numbers or re.match(r"\d{3} +\w", rest)):
            mark, if_two = delimiter, "quote only the first"
        else:
            continue
        raise BadInput(
            f"{place} may be the one text {text[-80:] + mark + rest[:80]!r}; put it in double quotes"
            f"{', with its label after it' if is_label else ''}, or {if_two} if it is two cells"
        )


def _cuts_a_number(record: Record, after: int) -> bool:
    """As in 1,000 or 2,50."""
    text, rest = record.cells[after - 1 : after + 1]
    return text[-1].isdigit() and bool(re.match(r"\d+\b|000", rest)) and f"{text},{rest}" in record.line


def _is_spaced(lines: Sequence[str], delimiter: str) -> bool:
    """Whether most lines have a space after each delimiter."""
    divided, unspaced = [line for line in lines if delimiter in line], re.compile(rf"{re.escape(delimiter)}[^ ]")
    return 2 * sum(not unspaced.search(line) for line in divided) > len(divided)
