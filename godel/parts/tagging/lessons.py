"""From marked texts to the arrays that the tagger learns from."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from godel.arrays import Array, Arrays
from godel.parts.tagging.descent import Lessons
from godel.parts.tagging.variations import Marked
from godel.runtime.arguments.known.lists import KnownValues
from godel.runtime.stages.tagger import BEGINS_A_VALUE
from godel.runtime.tagging.clues import clues, key, known_values, seen_values, value_keys
from godel.runtime.tagging.pieces import pieces_of
from godel.runtime.tagging.tags import tagged

_MOST_CLUES = 2**15


class Primer:
    """What the examples show by counting: the arguments, the routes that take them, and the values that were seen."""

    def __init__(self, examples: Sequence[Marked], routes: int, known: KnownValues) -> None:
        self.names, self._known = sorted({mark.name for one in examples for mark in one.annotation.marks}), known
        self._number_of = {name: number for number, name in enumerate(self.names)}
        self._takes, self._seen = np.zeros((routes, len(self.names)), dtype=bool), defaultdict[int, list[str]](list)
        self._counts = Counter[tuple[int, str]]()
        for example in examples:
            for name, keys in _values(example):
                self._takes[example.column, self._number_of[name]] = True
                self._counts[keys[-1], name] += 1
                self._seen |= {key: [] for key in keys if key not in self._seen}
        for value, name in self._counts:
            self._seen[value].append(name)

    def lessons(self, texts: Sequence[Marked], states: Sequence[Array], examples: int) -> tuple[Lessons, Arrays]:
        """Also the tables that serving needs. The first of the `texts` are `examples`, and the rest variations."""
        by_text = [self._clues(one) for one in texts]
        lengths, by_piece = np.array([len(one) for one in by_text]), list(chain.from_iterable(by_text))
        found, ends = np.fromiter(chain.from_iterable(by_piece), dtype=np.int64), np.cumsum([0, *map(len, by_piece)])
        # A word that one example has is no clue, however often its variations repeat it.
        keys, counts = np.unique(found[: ends[lengths[:examples].sum()]], return_counts=True)
        keys = keys[np.argsort(-counts, kind="stable")[: min(_MOST_CLUES, (counts > 1).sum())]]
        always = [
            *(f"route {column}" for column in range(len(self._takes))),
            *(f"asked {name}" for name in ("", *self.names)),
        ]
        keys = np.union1d(keys, list(map(key, always)))
        is_kept = np.isin(found, keys)
        columns, starts = keys.searchsorted(found[is_kept]), np.cumsum([0, *is_kept])[ends]
        lessons = Lessons(
            np.concatenate(states),
            csr_array((np.ones(len(columns), dtype=np.float32), columns, starts), (len(by_piece), len(keys))),
            np.concatenate([self.tags(one) for one in texts]),
            lengths,
            np.array([one.column for one in texts]),
            self.allowed,
        )
        return lessons, {"clue_keys": keys.astype(np.uint32), **self._tables()}

    @property
    def allowed(self) -> Array:
        """By column and tag."""
        return np.pad(np.repeat(self._takes, 2, axis=1), ((0, 0), (1, 0)), constant_values=True)

    def tags(self, one: Marked) -> Array:
        pieces = pieces_of(one.text)
        runs = [(self._number_of[mark.name], pieces.covering(mark.start, mark.end)) for mark in one.annotation.marks]
        return tagged(len(pieces.letters), runs)

    def _tables(self) -> Arrays:
        values = [
            (value, number)
            for value, names in self._seen.items()
            for number in [self._number_of[name] for name in names] or [BEGINS_A_VALUE]
        ]
        return {
            "names": np.frombuffer(json.dumps(self.names).encode(), dtype=np.uint8),
            "takes": self._takes,
            "value_keys": np.array([value for value, _ in values], dtype=np.uint32),
            "value_names": np.array([number for _, number in values], dtype=np.int32),
        }

    def _clues(self, one: Marked) -> list[list[int]]:
        """A text's own values count as seen only if another has them too, as it will be for a new request."""
        pieces, own = pieces_of(one.text), Counter((keys[-1], name) for name, keys in _values(one))
        names = [self.names[number] for number in np.flatnonzero(self._takes[one.column])]
        sightings = known_values(one.text, names, self._known)
        for name, run in seen_values(pieces, self._seen):
            *_, value = value_keys(pieces.letters[run.start : run.stop])
            if name in names and self._counts[value, name] > own[value, name]:
                sightings.append((name, run))
        return clues(pieces, one.column, one.annotation.asked, sightings)


def _values(one: Marked) -> Iterator[tuple[str, list[int]]]:
    pieces = pieces_of(one.text)
    for mark in one.annotation.marks:
        if run := pieces.covering(mark.start, mark.end):
            yield mark.name, list(value_keys(pieces.letters[run.start : run.stop]))
