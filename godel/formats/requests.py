"""Requests with no labels: the texts of a file of examples, or else one a line."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from godel.errors import BadInput
from godel.formats import SUFFIXES, read_examples
from godel.formats.columns import Columns, add_record
from godel.formats.rows import UTF_8, NotExamples, Place, Reading, Row, doubting_the_encoding, lines_of, read_text
from godel.formats.table import read_table
from godel.texts import check_text


@dataclass(frozen=True)
class _RequestColumns(Columns):
    unlabelled: bool = True

    wanted = "a text"

    def add(self, reading: Reading, place: Place, record: Mapping[str, str | None]) -> None:
        if (record["text"] or "").strip():
            add_record(reading, place, record)
        else:
            reading.add(Row(place, "", None), 0)


def read_requests(path: Path, text_column: str | None = None, encoding: str = UTF_8) -> Reading:
    """A line or a row with no text gives a blank one, so that answers can be set beside them."""
    if not path.is_dir() and path.suffix.lower() not in SUFFIXES:
        with doubting_the_encoding(path, content := read_text(path, encoding), encoding, NotExamples):
            return requests_in(content, path, text_column)
    try:
        return read_examples([path], _RequestColumns(text_column), encoding=encoding)
    except NotExamples as error:
        raise BadInput(f"{error}. A file with one request a line must end in .txt") from None


def requests_in(content: str, path: Path, text_column: str | None) -> Reading:
    """`path` says where the content came from, and is not opened."""
    if text_column and content.strip():
        return read_table(path, content, _RequestColumns(text_column))
    reading = Reading()
    for number, line in enumerate(lines_of(content, path), 1):
        check_text(line, f"{path} line {number}")
        reading.add(Row(Place(path, number), line, None), len(line))
    return reading
