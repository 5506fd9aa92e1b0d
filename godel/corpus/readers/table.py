"""CSV and TSV, as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from godel.corpus.readers.columns import Columns
from godel.corpus.readers.rows import Place, Reading
from godel.errors import BadInput

_DELIMITERS = ",\t;|"
LINES_ABOVE_HEADER = 20
_LOOKS_LIKE_FORMULA = re.compile(r"'*[=+\-@]")


def as_cell(text: str) -> str:
    """Keeps a spreadsheet from running the text as a formula. Reading undoes it."""
    return "'" + text if _LOOKS_LIKE_FORMULA.match(text) else text


def _from_cell(cell: str) -> str:
    return cell.removeprefix("'") if _LOOKS_LIKE_FORMULA.match(cell) else cell


class Table:
    """Takes the rows under a header, from a text file or from a sheet."""

    def __init__(self, header: list[str], columns: Columns, place: Place) -> None:
        self.positions = columns.positions(header, place)
        self.width = max(position for position, name in enumerate(header) if name.strip()) + 1
        self.reading = Reading()
        self._columns = columns
        self._header = header[: self.width]

    def add(self, place: Place, cells: list[str]) -> None:
        if not any(cell.strip() for cell in cells):
            return
        cells = (cells + [""] * self.width)[: self.width]
        if cells == self._header:
            self.reading.leave_out(place, "it repeats the header")
        else:
            self._columns.add(self.reading, place, {role: cells[at] for role, at in self.positions.items()})


def read_table(path: Path, content: str, columns: Columns) -> Reading:
    lines = list(io.StringIO(content))
    start, delimiter, header = _find_header(lines, columns)
    table = Table(header, columns, Place(path, start + 1))
    for place, cells in _records(path, lines, start + 1, delimiter):
        if any(cell.strip() for cell in cells[table.width :]):
            raise BadInput(
                f"{place} has more cells than the header's {table.width}; "
                f"put a text that holds {delimiter!r} in double quotes"
            )
        table.add(place, list(map(_from_cell, cells)))
    return table.reading


def _find_header(lines: list[str], columns: Columns) -> tuple[int, str, list[str]]:
    """The line, and the delimiter, that name most of the columns needed."""
    written = ((index, line) for index, line in enumerate(lines) if line.strip())
    guesses = [
        (index, delimiter, next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)))
        for index, line in islice(written, LINES_ABOVE_HEADER)
        for delimiter in _DELIMITERS
    ]
    return min(guesses, key=lambda guess: (len(columns.missing(guess[2])), guess[0], -len(guess[2])))


def _records(path: Path, lines: list[str], start: int, delimiter: str) -> Iterator[tuple[Place, list[str]]]:
    if delimiter == "\t" and len({line.count("\t") for line in lines[start - 1 :] if line.strip()}) == 1:
        # Each line is a whole row, so a quote that does not enclose its cell is just text.
        for number, line in enumerate(lines[start:], start + 1):
            yield Place(path, number), [_unquoted(cell) for cell in line.rstrip("\n").split("\t")]
        return
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        place = Place(path, start + reader.line_num + 1)
        try:
            yield place, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            raise BadInput(
                f"{place} is not valid CSV ({error}); close each quoted text, and double the quotes inside it"
            ) from error


def _unquoted(cell: str) -> str:
    inside = cell[1:-1]
    is_quoted = cell == f'"{inside}"' and '"' not in inside.replace('""', "")
    return inside.replace('""', '"') if is_quoted else cell
