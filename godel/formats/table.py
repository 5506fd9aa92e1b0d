"""CSV and TSV, as people and spreadsheets save them."""

import csv
import re
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from godel.errors import BadInput
from godel.formats.columns import Columns
from godel.formats.limits import CELL, VALUES
from godel.formats.rows import Place, Reading, lines_of, with_line_feeds
from godel.formats.slips import Record, check_delimiters, check_quotes

_DELIMITERS = ",\t;|"
_NO_DELIMITER = "\x1f"
LINES_ABOVE_HEADER = 20
_LINES_OF_A_HEADER = 8  # A cell may hold line breaks.
# Where lists are written with semicolons, a spreadsheet starts a new cell at each.
_CELL_START, _FORMULA = r"(?:^|(?<=;))", r"""(?=['"]*[=+\-@])"""
_BEFORE_A_FORMULA = re.compile(f"{_CELL_START}{_FORMULA}")
_GUARD = re.compile(f"{_CELL_START}'{_FORMULA}")
_ANY_GUARD = re.compile(r"""'"*+[=+\-@]""")
_MARKDOWN_RULE = re.compile(r"\s*+(?::?-{3,}+:?\s*+)++|```")


def as_cell(text: str) -> str:
    """Keeps a spreadsheet from running the text as a formula. Reading undoes it."""
    return _BEFORE_A_FORMULA.sub("'", text)


def _from_cell(cell: str) -> str:
    return _GUARD.sub("", cell)


class _Header(NamedTuple):
    names: list[str]
    delimiter: str
    start: int
    end: int


class Table:
    """Takes the rows under a header, from a text file or from a sheet."""

    def __init__(self, header: list[str], columns: Columns, place: Place) -> None:
        self.positions = columns.positions(header, place)
        self.width = max(position for position, name in enumerate(header) if name.strip()) + 1
        self.reading = Reading()
        self._columns = columns
        self._header = header[: self.width]

    def add(self, place: Place, cells: list[str]) -> None:
        if len(cells) != self.width:
            cells = (cells + [""] * self.width)[: self.width]
        if not (written := " ".join(cells).strip()):
            return
        if cells == self._header:
            self.reading.leave_out(place, "it repeats the header")
        elif _MARKDOWN_RULE.fullmatch(written):
            self.reading.leave_out(place, "it is only a line that Markdown draws")
        else:
            self._columns.add(self.reading, place, {role: cells[at] for role, at in self.positions.items()})


def read_table(path: Path, content: str, columns: Columns) -> Reading:
    lines = lines_of(with_line_feeds(content), path)
    header = _find_header(lines, columns)
    if len(header.names) == 1:  # With one column, a comma can only be a part of the text.
        header = header._replace(delimiter=_NO_DELIMITER)
    table, delimiter = Table(header.names, columns, Place(path, header.start + 1)), header.delimiter
    VALUES.check(content.count(delimiter), path)
    has_guards = _ANY_GUARD.search(content)
    records = list(_records(path, lines, header))
    check_quotes(records, lines, delimiter)
    line_ends = re.findall(r"\r\n?|\n", content) if "entities" in table.positions and "\r\n" in content else None
    for place, cells, _ in records:
        if "".join(cells[table.width :]).strip():
            raise BadInput(
                f"{place} has more cells than the header's {table.width}; "
                f"put a text that holds {delimiter!r} in double quotes"
            )
        written = _with_line_ends(cells, line_ends, place) if line_ends else cells
        table.add(place, list(map(_from_cell, written)) if has_guards else written)
    check_delimiters(records, lines, delimiter, table.positions)
    return table.reading


def _with_line_ends(cells: list[str], line_ends: list[str], place: Place) -> list[str]:
    """As they are in the file, since an entity's offsets count both characters of a CRLF."""
    lines = count((place.line or 1) - 1)
    return [re.sub("\n", lambda _: line_ends[next(lines)], cell) for cell in cells]


def _find_header(lines: list[str], columns: Columns) -> _Header:
    """The line, and the delimiter, that name most of the columns needed."""
    written = islice((index for index, line in enumerate(lines) if line.strip()), LINES_ABOVE_HEADER)
    guesses = [_header_at(lines, start, delimiter) for start in written for delimiter in _DELIMITERS]
    return min(guesses, key=lambda guess: (len(columns.missing(guess.names)), guess.start, -len(guess.names)))


def _header_at(lines: list[str], start: int, delimiter: str) -> _Header:
    some = [f"{line[:10_000]}\n" for line in lines[start : start + _LINES_OF_A_HEADER]]
    reader = csv.reader(some, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return _Header(next(reader), delimiter, start, start + reader.line_num)
    except csv.Error:  # A stray quote must not take in the rows below.
        return _Header(
            next(csv.reader(some[:1], delimiter=delimiter, skipinitialspace=True)), delimiter, start, start + 1
        )


def _records(path: Path, lines: list[str], header: _Header) -> Iterator[Record]:
    start, delimiter = header.end, header.delimiter
    if delimiter == "\t" and {line.count("\t") for line in lines[start:] if line.strip()} == {len(header.names) - 1}:
        # Each line is a whole row, so a quote that does not enclose its cell is just text.
        for number, line in enumerate(lines[start:], start + 1):
            yield Record(Place(path, number), [_unquoted(cell) for cell in line.split("\t")], line)
        return
    reader = csv.reader(
        (f"{line}\n" for line in lines[start:]), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    while True:
        place = Place(path, (first := start + reader.line_num) + 1)
        try:
            yield Record(place, next(reader), lines[first])
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error):
                raise CELL.refusal(place) from error
            raise BadInput(
                f"{place} is not valid CSV ({error}); close each quoted text, and double the quotes inside it"
            ) from error


def _unquoted(cell: str) -> str:
    inside = cell[1:-1]
    is_quoted = cell == f'"{inside}"' and '"' not in inside.replace('""', "")
    return inside.replace('""', '"') if is_quoted else cell
