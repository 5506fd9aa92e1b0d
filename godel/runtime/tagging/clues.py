"""What the tagger knows of a piece beside the encoder's states. Clues are hashed, so no artefact holds a word."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from zlib import crc32

from godel.runtime.arguments.known.lists import KnownValues, list_for
from godel.runtime.tagging.pieces import Pieces, pieces_of

_LONGEST_VALUE = 8  # In pieces.

Sighting = tuple[str, range]
"""An argument's name, and pieces that spell a value which it is known to take."""


def key(clue: str) -> int:
    return crc32(clue.encode())


def kind_of(name: str) -> str:
    """`city.from` and `city.to` are roles of one kind. That a value was seen in one says nothing against the other."""
    return name.partition(".")[0]


def value_keys(letters: Iterable[str]) -> Iterator[int]:
    """One for the first piece, one for the first two, and so on."""
    so_far = 0
    for piece in _spelled(letters):
        yield (so_far := crc32(piece, so_far))


def _spelled(letters: Iterable[str]) -> list[bytes]:
    return [f"{piece.lower()} ".encode() for piece in letters]


def seen_values(pieces: Pieces, seen: Mapping[int, Sequence[str]]) -> Iterator[Sighting]:
    """`seen` has the names that each value was marked with, and none for what is only the beginning of one."""
    spelled = _spelled(pieces.letters)
    for first in range(len(spelled)):
        value = 0
        for end, piece in enumerate(spelled[first : first + _LONGEST_VALUE], first + 1):
            if (names := seen.get(value := crc32(piece, value))) is None:
                break
            for name in names:
                yield name, range(first, end)


def known_values(text: str, names: Iterable[str], known: KnownValues) -> list[Sighting]:
    """The tagger takes them as it takes its examples' values, so a new list helps without a refit."""
    pieces, listed = pieces_of(text), [(name, own) for name in names if (own := list_for(known, name))]
    return [(name, pieces.covering(place.start, place.end)) for name, own in listed for place in own.find(text)]


def clues(pieces: Pieces, column: int, asked: Iterable[str], sightings: Iterable[Sighting]) -> list[list[int]]:
    """For each piece. Every piece has the route as its first."""
    common = [key(f"route {column}"), *(key(f"asked {name}") for name in sorted({"", *asked}) if asked)]
    lower, ends, starts = ["", *map(str.lower, pieces.letters), ""], [-1, *pieces.ends], [*pieces.starts, -1]
    found = [
        [
            *common,
            *_own_clues(piece, ends[at] == starts[at], ends[at + 1] == starts[at + 1]),
            crc32(f"after {lower[at]}".encode()),
            crc32(f"before {lower[at + 2]}".encode()),
            crc32(f"pair {lower[at]} {lower[at + 1]}".encode()),
        ]
        for at, piece in enumerate(pieces.letters)
    ]
    for kind, run in dict.fromkeys((kind_of(name), run) for name, run in sightings):
        for at in run:
            place = f"{at == run[0]} {at == run[-1]}"
            found[at] += key(f"value {place} {kind}"), key(f"value {place} of {min(len(run), 3)}")
    return found


@lru_cache(maxsize=2**13)
def _own_clues(piece: str, joins_the_last: bool, joins_the_next: bool) -> tuple[int, ...]:
    shape = f"{min(len(piece), 5)} digits" if piece.isdigit() else f"{piece[0].isupper()} {piece.isalpha()}"
    own = (
        f"is {piece.lower()}",
        f"ends {piece[-3:].lower()}",
        f"shape {shape}",
        f"joins {joins_the_last} {joins_the_next}",
    )
    return tuple(crc32(clue.encode()) for clue in own)
