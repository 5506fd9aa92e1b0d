"""Known values: the rooms, devices or contacts that an argument may name."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pydantic import JsonValue

from godel.errors import BadInput
from godel.runtime.arguments.known.near import NearSpellings
from godel.runtime.arguments.marks import entity_of
from godel.runtime.arguments.patterns import SECONDS, compiled
from godel.runtime.arguments.words import Words, key_of, words_of

CONTEXT = "context_"
"""A list whose name begins so says where a request comes from."""


class KnownValue(NamedTuple):
    value: JsonValue
    spellings: tuple[str, ...] = ()
    """Its synonyms. A value that is a string is a spelling of itself too."""
    context: Mapping[str, JsonValue] | None = None
    """What a template may require of it, such as a device's domain."""


class Place(NamedTuple):
    """Where a text spells a known value."""

    start: int
    end: int
    values: tuple[KnownValue, ...]
    """All with that spelling. Empty where a pattern matched."""


@dataclass(frozen=True)
class ValueList:
    values: tuple[KnownValue, ...] = ()
    closed: bool = True
    """Whether any other value is unknown, so that no call with it is ready. An open list only helps to find values."""
    patterns: tuple[str, ...] = ()
    """Regular expressions for further values."""

    def find(self, text: str) -> list[Place]:
        """Whole words in any case, in order. Of two places that overlap, the longer is kept."""
        words = words_of(text)
        places = [*self._spelled(words), *self._matched(text, words)]
        if len(places) < 2:
            return places
        taken, kept = bytearray(len(text)), []
        for place in sorted(places, key=lambda place: place.start - place.end):
            if not any(taken[place.start : place.end]):
                taken[place.start : place.end] = b"\1" * (place.end - place.start)
                kept.append(place)
        return sorted(kept, key=lambda place: place.start)

    @cached_property
    def by_key(self) -> Mapping[str, tuple[KnownValue, ...]]:
        """By the `key_of` each spelling."""
        index: dict[str, tuple[KnownValue, ...]] = {}
        for known in self.values:
            spellings = (known.value, *known.spellings) if isinstance(known.value, str) else known.spellings
            for key in dict.fromkeys(filter(None, map(key_of, spellings))):
                index[key] = (*index.get(key, ()), known)
        return index

    @cached_property
    def near(self) -> NearSpellings:
        return NearSpellings(self.by_key)

    def fits_a_pattern(self, letters: str) -> bool:
        return any(place[:2] == (0, len(letters)) for place in self._matched(letters, words_of(letters)))

    def corrected(self, words: Words, at: int) -> Place | None:
        """The longest spelling that would stand there, if the word `at` were not mistyped."""
        start, places = words.starts[at], []
        for word in self.near.words_like(words.keys[at]):
            mended = words._replace(keys=(*words.keys[:at], word, *words.keys[at + 1 :]))
            places += [place for place in self._spelled(mended) if place.start <= start < place.end]
        return max(places, key=lambda place: place.end - place.start, default=None)

    @cached_property
    def _lengths(self) -> Mapping[str, set[int]]:
        """In words, of the spellings that begin with each word."""
        lengths: dict[str, set[int]] = {}
        for key in self.by_key:
            lengths.setdefault(key.partition(" ")[0], set()).add(key.count(" ") + 1)
        return lengths

    def _spelled(self, words: Words) -> Iterator[Place]:
        keys, lengths = words.keys, self._lengths
        for first, key in enumerate(keys):
            for length in lengths.get(key, ()):
                if first + length <= len(keys) and (values := self.by_key.get(" ".join(keys[first : first + length]))):
                    yield Place(words.starts[first], words.ends[first + length - 1], values)

    def _matched(self, text: str, words: Words) -> Iterator[Place]:
        for pattern in self.patterns:
            starts, ends = set(words.starts), set(words.ends)
            with suppress(TimeoutError, BadInput):
                for match in compiled(pattern, any_case=True).finditer(text, timeout=SECONDS):
                    if match[0] and match.start() in starts and match.end() in ends:
                        yield Place(*match.span(), ())


KnownValues = Mapping[str, ValueList]
"""By the argument's name."""


def list_name_for(known: KnownValues, argument: str) -> str:
    """A role has its entity's list, unless it has its own. An open one of its own does not lift a closed one."""
    own, shared = known.get(argument), known.get(entity := entity_of(argument))
    return entity if shared and (not own or shared.closed > own.closed) else argument


def list_for(known: KnownValues, argument: str) -> ValueList | None:
    return known.get(list_name_for(known, argument)) if known else None
