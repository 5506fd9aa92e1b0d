"""The request detector: whether a text asks for its route's action, or only speaks of it."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from godel.arrays import Array, Arrays
from godel.runtime.cautions import Caution, Misgivings
from godel.runtime.mood import Mood, MoodReader, bundled_reader
from godel.runtime.phrasing.commands import from_its_verb, word_key
from godel.runtime.phrasing.prohibitions import prohibitions
from godel.runtime.prototypes import Prototypes
from godel.runtime.recipe import PartSettings
from godel.runtime.stage import Batch, Read, Stage

# As logarithms. To act unasked is worse than to miss a request, so even odds are not enough.
_ODDS_FOR_A_ROUTE, _ODDS_TO_BE_READY = 0.7, 1.5
_ODDS_OF_A_SURE_PROHIBITION = -4
_NOTHING = {"no", "none", "nothing", "nobody"}
_ANOTHER_CLAUSE = re.compile(r"[,;:.!?-] \w|\bjust \w")


def odds_of_asking(readings: Array) -> Array:
    """In the reader's own opinion, as a logarithm."""
    odds: Array = readings[:, Mood.ASKS_FOR] - np.logaddexp.reduce(readings[:, 1 : len(Mood)], axis=1)
    return odds


def features(readings: Array) -> Array:
    """What a route's correction of those odds is computed from."""
    return np.hstack([np.exp(readings[:, : len(Mood)]), readings[:, len(Mood) :]])


class DetectorStage(Stage):
    kind = "detector"

    def __init__(self, settings: PartSettings, weights: Arrays, prototypes: Prototypes) -> None:
        self._corrections, self._leeway = weights["detector.corrections"], weights["detector.leeway"]
        self._place_of = {column: place for place, column in enumerate(weights["detector.columns"].tolist())}
        self._verbs = set(weights["detector.verbs"].tolist())
        self._benefit = float(weights["detector.benefit"][0])
        self._reader: MoodReader | None = None

    def load(self, records: Sequence[Any], read: Read, earlier: Stage | None) -> None:
        loaded = earlier._reader if isinstance(earlier, DetectorStage) else None
        if self._place_of:
            self._reader = loaded if loaded and loaded.digest == records[0] else MoodReader(read(records[0]))

    def caution(self, batch: Batch, winner: Array, so_far: Misgivings) -> Misgivings:
        """Only for routes that are given as commands."""
        columns = winner.tolist()
        if not (rows := [row for row, column in enumerate(columns) if column in self._place_of]):
            return so_far
        places = [self._place_of[columns[row]] for row in rows]
        readings = (self._reader or bundled_reader()).read([batch.texts[row] for row in rows])
        corrections = self._corrections[places]
        all_odds = odds_of_asking(readings) + (features(readings) * corrections[:, 1:]).sum(axis=1) + corrections[:, 0]
        caution, suspicion, doubt = map(np.copy, so_far)
        for row, place, reading, odds in zip(rows, places, readings, all_odds.tolist(), strict=True):
            text, column = batch.texts[row], columns[row]
            if self._has_no_object(text, column):
                suspicion[row], doubt[row] = Caution.FORBIDS, np.inf
            else:
                suspicion[row], doubt[row] = self._suspicion(odds, reading, self._leeway[place])
            if caution[row] == Caution.FORBIDS and odds >= _ODDS_TO_BE_READY and self._forbids_else(text, column):
                caution[row] = Caution.MAY_NOT_ASK
        return Misgivings(caution, suspicion, doubt)

    def _suspicion(self, odds: float, reading: Array, leeway: float) -> tuple[Caution, float]:
        """The benefit of the doubt counts once towards being ready, and three times towards keeping the route."""
        benefit = self._benefit * leeway
        if (shortfall := _ODDS_TO_BE_READY - odds - benefit) <= 0:
            return Caution.NONE, 0
        forbids = 1 + reading[1 : len(Mood)].argmax() == Mood.FORBIDS
        if forbids and odds + benefit < _ODDS_OF_A_SURE_PROHIBITION:
            return Caution.FORBIDS, np.inf
        if odds + 3 * benefit >= _ODDS_FOR_A_ROUTE:
            return Caution.MAY_NOT_ASK, shortfall / leeway
        return Caution.FORBIDS if forbids else Caution.NOT_A_REQUEST, shortfall / leeway

    def _has_no_object(self, text: str, column: int) -> bool:
        """As "send nothing" has not."""
        verb, following, *_ = [*from_its_verb(text).split(maxsplit=2), "", ""]
        return following in _NOTHING and word_key(column, verb) in self._verbs

    def _forbids_else(self, text: str, column: int) -> bool:
        """Whether it forbids only other things, as "don't wake the baby, turn it down" does."""
        return all(
            word_key(column, one.word) not in self._verbs and _ANOTHER_CLAUSE.search(one.rest)
            for one in prohibitions(text)
        )
