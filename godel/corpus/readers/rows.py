"""What every reader gives: rows, and the rows that it left out."""

import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from godel.errors import BadInput

MAX_FILE_BYTES = 200 * 10**6


class Place(NamedTuple):
    file: Path
    line: int

    @property
    def source(self) -> str:
        """The file's name in a form that can be stored, whatever bytes it holds."""
        return str(self.file.absolute()).encode(errors="backslashreplace").decode()

    def __str__(self) -> str:
        return f"{self.file} line {self.line}"


class Row(NamedTuple):
    place: Place
    text: str
    label: str | None
    """None means that no route fits."""
    family: str | None = None
    description: str | None = None
    read_only: bool | None = None


class LeftOut(NamedTuple):
    place: Place
    reason: str


@dataclass
class Reading:
    rows: list[Row] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise BadInput(f"{path} is over the limit of {MAX_FILE_BYTES // 10**6} MB; split it")
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise BadInput(f"{path} cannot be read ({error.strerror}); check the path") from error


def decode(data: bytes, name: str) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise BadInput(f"{name} is not UTF-8 text (see byte {error.start}); save it as UTF-8") from error
