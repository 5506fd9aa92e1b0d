"""What every reader gives: rows, and the rows that it left out."""

import codecs
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

from godel.errors import BadInput
from godel.formats.arguments.value_lists import check_pattern, merged
from godel.formats.limits import BYTES, CHARACTERS, ROWS
from godel.runtime.arguments.known.lists import ValueList
from godel.runtime.arguments.marks import Annotation, Schema
from godel.runtime.templates.block import Block
from godel.store.tables.examples import Origin

UTF_8 = "UTF-8"


class NotExamples(BadInput):
    """The file is of some other kind. In a folder, that only leaves it out."""


class Place(NamedTuple):
    file: Path
    line: int | None = None
    part: str = ""
    """Such as "tool 3", where a line cannot be given or is not enough."""

    @property
    def source(self) -> str:
        """The file's name in a form that can be stored, whatever bytes it holds."""
        return os.path.abspath(self.file).encode(errors="backslashreplace").decode()  # noqa: PTH100

    def within(self, part: str) -> "Place":
        return self._replace(part=f"{self.part} {part}".lstrip())

    def __str__(self) -> str:
        return " ".join(filter(None, (str(self.file), f"line {self.line}" if self.line else "", self.part)))


class Row(NamedTuple):
    place: Place
    text: str
    label: str | None
    """None means that no route fits."""
    family: str | None = None
    description: str | None = None
    read_only: bool | None = None
    origin: Origin | None = Origin.FILE
    """None for a pin, which is no example."""
    goal: bool | None = None
    """Given if the label is the text's exact answer: whether that is a goal too."""
    record: Mapping[str, str | None] | None = None
    """For a prediction, every value by its role."""
    apart: bool = False
    """The label is a route of its own, though another is spelled alike."""
    annotation: Annotation | None = None
    """Its marks count in `text`."""

    @property
    def from_definition(self) -> bool:
        return self.origin == Origin.DEFINITION


class LeftOut(NamedTuple):
    place: Place
    reason: str


class FileRead(NamedTuple):
    file: Path
    format: str
    examples: int
    note: str | None = None


class Declared(NamedTuple):
    """What one file says of arguments, or several that are read together."""

    files: tuple[Path, ...]
    schemas: Mapping[str, Schema]
    value_lists: Mapping[str, ValueList]


@dataclass
class Reading:
    rows: list[Row] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    passed_over: list[LeftOut] = field(default_factory=list)
    """What nobody meant as examples, such as a project's code and settings."""
    arguments_left_out: list[LeftOut] = field(default_factory=list)
    """Entities, values and schemas that cannot be used. An example among them keeps its route."""
    files: list[FileRead] = field(default_factory=list)
    schemas: dict[str, Schema] = field(default_factory=dict)
    """By label, as the files declare them."""
    value_lists: dict[str, ValueList] = field(default_factory=dict)
    """By the argument's name."""
    declared: list[Declared] = field(default_factory=list)
    """The same two by their files, so that each import can be undone by itself."""
    parts_of_lists: list[tuple[str, ValueList]] = field(default_factory=list)
    templates: dict[tuple[Path, str], list[Block]] = field(default_factory=dict)
    """By file and label."""
    characters: int = 0
    """Of the rows. A name or a description that a file gives once counts in each."""

    def add(self, row: Row, characters: int) -> None:
        self.rows.append(row)
        self.characters += characters
        if len(self.rows) > ROWS.most or self.characters > CHARACTERS.most:  # A call for each row would slow all.
            self._check(row.place.file)

    def leave_out(self, place: Place, reason: str) -> None:
        self.left_out.append(LeftOut(place, reason))
        self._check(place.file)

    def pass_over(self, place: Place, reason: str) -> None:
        self.passed_over.append(LeftOut(place, reason))
        self._check(place.file)

    def leave_out_arguments(self, place: Place, reason: str) -> None:
        self.arguments_left_out.append(LeftOut(place, reason))
        ROWS.check(len(self.arguments_left_out), place.file)

    def usable_patterns(self, patterns: Iterable[tuple[Place, str]]) -> tuple[str, ...]:
        """The others are reported."""
        usable = []
        for place, pattern in patterns:
            try:
                check_pattern(pattern)
            except BadInput as error:
                self.leave_out_arguments(place, str(error))
            else:
                usable.append(pattern)
        return tuple(filter(None, usable))

    def add_values(self, name: str, values: ValueList) -> None:
        """They are in `value_lists` after `join_values`. To join at once would copy a long list for each part."""
        self.parts_of_lists.append((name, values))

    def join_values(self) -> None:
        by_name = defaultdict(list, {name: [values] for name, values in self.value_lists.items()})
        for name, values in self.parts_of_lists:
            by_name[name].append(values)
        self.value_lists = {name: merged(lists) if lists[1:] else lists[0] for name, lists in by_name.items()}
        self.parts_of_lists = []

    def of_file(self, file: Path, format: str, note: str | None = None) -> "Reading":
        return replace(self, files=[FileRead(file, format, len(self.rows), note)])

    def extend(self, other: "Reading") -> None:
        self.rows += other.rows
        self.left_out += other.left_out
        self.passed_over += other.passed_over
        self.arguments_left_out += other.arguments_left_out
        self.files += other.files
        self.schemas |= other.schemas
        self.parts_of_lists += [*other.value_lists.items(), *other.parts_of_lists]
        self.templates |= other.templates
        self.characters += other.characters
        self._check("what was given")

    def extend_from(self, files: Iterable[Path], other: "Reading") -> None:
        other.join_values()
        self.extend(other)
        if other.schemas or other.value_lists:
            self.declared.append(Declared(tuple(dict.fromkeys(files)), other.schemas, other.value_lists))

    def _check(self, what: object) -> None:
        ROWS.check(len(self.rows) + len(self.left_out) + len(self.passed_over), what)
        CHARACTERS.check(self.characters, what)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            BYTES.check(path.stat().st_size, path)
            return read_stream(file, str(path))
    except OSError as error:
        raise BadInput(f"{path} cannot be read ({error.strerror}); check the path") from error


def read_stream(stream: BinaryIO, name: str) -> bytes:
    """A pipe has no size to ask for, and may never end."""
    data = stream.read(BYTES.most + 1)
    BYTES.check(len(data), name)
    return data


def read_text(path: Path, encoding: str | None = None) -> str:
    return decode(read_bytes(path), str(path), encoding)


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    return with_line_feeds(decode_as_written(data, name, encoding))


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode_as_written(data: bytes, name: str, encoding: str | None = None) -> str:
    """`encoding` is that of --encoding. Without it the user has no such option, and the text must be UTF-8."""
    fix = "save it as UTF-8"
    fix += ", or name its encoding with --encoding, such as windows-1252 or utf-16" if encoding else ""
    encoding = encoding or UTF_8
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{name} is not {encoding} text: line {line} is in another encoding; {fix}") from error
    except (LookupError, ValueError):
        raise BadInput(f"--encoding got {encoding[:80]!r}; give a name such as windows-1252 or utf-16") from None
    if "\0" in text[:4]:  # UTF-16 can be valid in the encodings of one byte a letter, with these between its letters.
        raise BadInput(f"{name} is not {encoding} text: it has the zero bytes of another encoding; {fix}")
    return text.removeprefix("\ufeff")


@contextmanager
def doubting_the_encoding(name: object, content: str, encoding: str, refusal: type[BadInput]) -> Iterator[None]:
    """Any bytes are valid in some encodings, so a wrong --encoding shows only as a file that makes no sense."""
    try:
        yield
    except refusal as error:
        if content[:1].isascii() or codecs.lookup(encoding).name.startswith("utf-8"):
            raise
        raise type(error)(
            f"{name} is likely not {encoding} text, since read so it begins {content[:16]!r}; leave out --encoding, "
            f"or name the right one. If that is how it begins: {str(error).removeprefix(f'{name} ')}"
        ) from error


def lines_of(content: str, name: object) -> list[str]:
    """Blank ones too, without their line breaks."""
    ROWS.check(content.count("\n"), name)
    return content.removesuffix("\n").split("\n") if content else []
