"""Files of examples. One module a format."""

from collections.abc import Iterable
from pathlib import Path

from godel.corpus.readers.columns import Columns
from godel.corpus.readers.json_lines import read_json_lines
from godel.corpus.readers.rows import Reading, read_text
from godel.corpus.readers.table import read_table
from godel.corpus.texts import check_text
from godel.errors import BadInput

JSON_LINES_SUFFIXES = (".jsonl", ".ndjson", ".json")


def read_examples(paths: Iterable[Path], columns: Columns) -> Reading:
    everything = Reading()
    for path in paths:
        content = read_text(path)
        if not content.strip():
            raise BadInput(f"{path} is empty; give a file with a text and a label for each example")
        reader = read_json_lines if path.suffix.lower() in JSON_LINES_SUFFIXES else read_table
        reading = reader(path, content, columns)
        if not reading.rows:
            raise BadInput(f"{path} holds no examples; give each row a text and a label")
        everything.rows += reading.rows
        everything.left_out += reading.left_out
    return everything


def read_requests(path: Path, text_column: str | None = None) -> list[str]:
    """The text column of a table or of JSON Lines. Any other file holds one request a line."""
    if text_column or path.suffix.lower() in (*JSON_LINES_SUFFIXES, ".csv", ".tsv"):
        return [row.text for row in read_examples([path], Columns(text_column, unlabelled=True)).rows]
    lines = read_text(path).split("\n")
    for number, line in enumerate(lines, 1):
        check_text(line, f"{path} line {number}")
    if not any(map(str.strip, lines)):
        raise BadInput(f"{path} is empty; give a file with one request a line")
    return [line for line in lines if line.strip()]
