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
from godel.runtime.keyed_rows import KeyedRows
from godel.runtime.prototypes import Prototypes
from godel.runtime.recipe import PartSettings
from godel.runtime.stage import Batch, Stage
from godel.runtime.tagging.clues import Sighting, clues, known_values, seen_values
from godel.runtime.tagging.network import flat, forward
from godel.runtime.tagging.pieces import pieces_of
from godel.runtime.tagging.tags import Chain, runs, tags_of
from godel.runtime.tagging.wording import familiarity

BEGINS_A_VALUE = -1
_WORTH_OF_A_FAMILIAR_WORDING = 0.3


class _Tagged(NamedTuple):
    marks: tuple[Mark, ...]
    chance: float
    familiarity: float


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
        own, self._heads = with_prefix(weights, "tagger."), dict[int, _Head]()
        self._wordings, self._worth = (
            set(own["wordings"].tolist()),
            _WORTH_OF_A_FAMILIAR_WORDING * float(own["sway"][0]),
        )
        if "names" not in own:
            return
        self._own = own
        self._names: list[str] = json.loads(own["names"].tobytes())
        self._clues = KeyedRows(own["clue_keys"], own["clues"])
        self._heads = {column: self._head(takes) for column, takes in enumerate(own["takes"]) if takes.any()}
        self._seen = defaultdict[int, list[str]](list)
        for value, number in zip(own["value_keys"].tolist(), own["value_names"].tolist(), strict=True):
            self._seen[value] += [] if number == BEGINS_A_VALUE else [self._names[number]]

    def read(self, batch: Batch) -> Array:
        batch.read_again("encoder")
        return batch.reading(self.kind)

    def nearness(self, batch: Batch, winner: Array, so_far: Array) -> Array:
        tagged = (self._plainly_tagged(batch, row, column) for row, column in enumerate(winner.tolist()))
        lifted: Array = np.add(so_far, [self._worth * one.chance * one.familiarity for one in tagged])
        return lifted

    def fill(self, draft: Draft, batch: Batch, row: int) -> Draft:
        if draft.settled or draft.column is None or draft.column not in self._heads:
            return draft
        sightings = known_values(draft.text, self._heads[draft.column].names, draft.known)
        if draft.asked or sightings:
            tagged = self._tagged(batch, row, draft.column, draft.asked, sightings)
        else:
            tagged = self._plainly_tagged(batch, row, draft.column)
        return draft._replace(marks=tagged.marks, chance=tagged.chance, familiarity=tagged.familiarity)

    def _plainly_tagged(self, batch: Batch, row: int, column: int) -> _Tagged:
        if (key := (self.kind, row, column)) not in batch.memo:
            batch.memo[key] = self._tagged(batch, row, column, (), [])
        tagged: _Tagged = batch.memo[key]
        return tagged

    def _tagged(self, batch: Batch, row: int, column: int, asked: Sequence[str], known: list[Sighting]) -> _Tagged:
        if column not in self._heads:
            return _Tagged((), 1.0, familiarity(batch.texts[row], (), column, self._wordings))
        head, pieces, states = self._heads[column], pieces_of(batch.texts[row]), batch.reading(self.kind)[row]
        if states is None or not pieces.letters:
            return _Tagged((), 0.0, 0.0)
        sightings = [*(one for one in seen_values(pieces, self._seen) if one[0] in head.names), *known]
        summed = self._summed(clues(pieces, column, asked, sightings)) + self._own["shift"]
        hidden = forward(self._own, states.astype(np.float32)[:, None], summed[:, None]).hidden
        tags, chance = head.chain.likeliest(flat(hidden).dot(head.tags) + head.bias)
        marks = [Mark(head.names[number], pieces.starts[run[0]], pieces.ends[run[-1]]) for number, run in runs(tags)]
        # An answer has no wording to speak of.
        return _Tagged(
            tuple(marks), chance, 1.0 if asked else familiarity(batch.texts[row], marks, column, self._wordings)
        )

    def _head(self, takes: Array) -> _Head:
        numbers, own = np.flatnonzero(takes).tolist(), self._own
        tags, names = tags_of(numbers), [self._names[number] for number in numbers]
        return _Head(
            names,
            np.ascontiguousarray(own["tags"][:, tags]),
            own["bias"][tags],
            Chain(own["steps"][np.ix_(tags, tags)]),
        )

    def _summed(self, by_piece: list[list[int]]) -> Array:
        starts = [0, *accumulate(map(len, by_piece[:-1]))]
        summed: Array = np.add.reduceat(self._clues.rows(chain.from_iterable(by_piece)), starts)
        return summed
