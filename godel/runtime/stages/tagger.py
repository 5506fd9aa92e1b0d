"""The tagger: where a route's arguments stand in a text, from the states of the encoder's one pass."""

import json
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from godel.arrays import Array, Arrays, with_prefix
from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.marks import Mark
from godel.runtime.prototypes import Prototypes
from godel.runtime.recipe import PartSettings
from godel.runtime.stage import Batch, Stage
from godel.runtime.tagging.clues import clues, known_values, seen_values
from godel.runtime.tagging.network import flat, forward
from godel.runtime.tagging.pieces import Pieces, pieces_of
from godel.runtime.tagging.tags import Chain, runs, tags_of

BEGINS_A_VALUE = -1


class _Head(NamedTuple):
    """The tagger's last layer, cut down to one route's arguments."""

    names: Sequence[str]
    tags: Array
    bias: Array
    chain: Chain


class TaggerStage(Stage):
    kind = "tagger"
    place = 200

    def __init__(self, settings: PartSettings, weights: Arrays, prototypes: Prototypes) -> None:
        self._heads: dict[int | None, _Head] = {}
        if not (own := with_prefix(weights, "tagger.")):
            return
        self._own = {name: one.astype(np.float32) if one.dtype == np.float16 else one for name, one in own.items()}
        self._names: list[str] = json.loads(own["names"].tobytes())
        self._row_of = {clue: row for row, clue in enumerate(own["clue_keys"].tolist())}
        self._heads = {column: self._head(takes) for column, takes in enumerate(own["takes"]) if takes.any()}
        self._seen = defaultdict[int, list[str]](list)
        for value, number in zip(own["value_keys"].tolist(), own["value_names"].tolist(), strict=True):
            self._seen[value] += [] if number == BEGINS_A_VALUE else [self._names[number]]

    def fill(self, draft: Draft, batch: Batch, row: int) -> Draft:
        if draft.settled or draft.column not in self._heads:
            return draft
        head, pieces, states = self._heads[draft.column], pieces_of(draft.text), batch.reading(self.kind)[row]
        if states is None or not len(pieces.letters):
            return draft._replace(chance=0.0)
        hidden = forward(
            self._own, states.astype(np.float32)[:, None], self._clues(draft, pieces, head)[:, None]
        ).hidden
        tags, chance = head.chain.likeliest(flat(hidden).dot(head.tags) + head.bias)
        marks = [Mark(head.names[number], pieces.starts[run[0]], pieces.ends[run[-1]]) for number, run in runs(tags)]
        return draft._replace(marks=tuple(marks), chance=chance)

    def _head(self, takes: Array) -> _Head:
        numbers, own = np.flatnonzero(takes).tolist(), self._own
        tags, names = tags_of(numbers), [self._names[number] for number in numbers]
        return _Head(names, own["tags"][:, tags].copy(), own["bias"][tags], Chain(own["steps"][np.ix_(tags, tags)]))

    def _clues(self, draft: Draft, pieces: Pieces, head: _Head) -> Array:
        assert draft.column is not None
        sightings = [one for one in seen_values(pieces, self._seen) if one[0] in head.names]
        sightings += known_values(draft.text, pieces, head.names, draft.known)
        row_of = self._row_of
        rows = [
            [row_of[one] for one in own if one in row_of] for own in clues(pieces, draft.column, draft.asked, sightings)
        ]
        starts = [0, *accumulate(map(len, rows[:-1]))]
        summed: Array = np.add.reduceat(self._own["clues"].take(list(chain(*rows)), axis=0), starts)
        return summed + self._own["shift"]
