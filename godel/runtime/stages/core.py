"""The written core, voting from its sandbox."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from godel.arrays import Array, log_softmax
from godel.errors import BadInput
from godel.runtime.stage import Batch, Opinions, Read, Ruling, Stage
from godel.sandbox.limits import VOTE_LIMITS
from godel.sandbox.process import Outcome, Sandbox, Work
from godel.sandbox.program import Program

NO_VOTE = -1

# A vote multiplies its route's odds by about 400: enough to settle a doubt, not to overrule a sure router.
_VOTE_LOG_ODDS = 6.0
# The longest texts, escaped, stay within a message.
_TEXTS_AT_ONCE = 16
_SHORT_TEXTS_AT_ONCE, _SHORT = 512, 500


def batches(texts: Sequence[str]) -> list[Sequence[str]]:
    size = _SHORT_TEXTS_AT_ONCE if max(map(len, texts), default=0) <= _SHORT else _TEXTS_AT_ONCE
    return [texts[start : start + size] for start in range(0, len(texts), size)]


def columns_by_name(core: Program, routes: Array) -> dict[str, int]:
    """Under the names that the core was written with, so that renaming a route does not silence it."""
    column_of = {route: column for column, route in enumerate(routes.tolist())}
    return {name: column_of[route] for name, route in sorted(core.routes.items()) if route in column_of}


def as_columns(votes: Sequence[Outcome], columns: dict[str, int]) -> Array:
    return np.array([columns.get(v.value, NO_VOTE) if isinstance(v.value, str) else NO_VOTE for v in votes], dtype=int)


class Voter:
    """A core that fails has no opinion. Each thread that votes at the same time gets a child of its own."""

    def __init__(self, core: Program, routes: Array) -> None:
        self._core, self._columns = core, columns_by_name(core, routes)
        self._offers: dict[bytes, tuple[tuple[str, ...], dict[str, int]]] = {}
        self._idle: list[Sandbox] = []

    def votes(self, texts: Sequence[str], allowed: Array, meanwhile: Work = None) -> Array:
        if (key := allowed.tobytes()) not in self._offers:
            offered = {name: column for name, column in self._columns.items() if allowed[column]}
            self._offers[key] = tuple(offered), offered
        names, columns = self._offers[key]
        outcomes = [outcome for batch in batches(texts) for outcome in self._ask(batch, names, meanwhile)]
        return as_columns(outcomes, columns)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _ask(self, texts: Sequence[str], names: Sequence[str], meanwhile: Work = None) -> Sequence[Outcome]:
        try:
            sandbox = self._sandbox()
            outcomes = sandbox.call_each("vote", texts, names, meanwhile)
        except (OSError, BadInput):  # No child could start, or none that may run this core.
            return [Outcome()] * len(texts)
        if sandbox.load() is None:
            self._idle.append(sandbox)
        elif len(texts) > 1:
            # Only the text that ended the child goes without, or an answer would depend on its batch.
            return [*self._ask(texts[: len(texts) // 2], names), *self._ask(texts[len(texts) // 2 :], names)]
        return outcomes

    def _sandbox(self) -> Sandbox:
        with suppress(IndexError):
            while not (sandbox := self._idle.pop()).is_fresh:
                sandbox.close()
            return sandbox
        return Sandbox(self._core, VOTE_LIMITS)


class CoreStage(Stage):
    kind, place = "core", 200

    def load(self, records: Sequence[Any], read: Read, earlier: Stage | None) -> None:
        self._voter = Voter(Program.decode(read(records[0])), self.weights["routes"])

    def read(self, batch: Batch) -> Array:
        return self._voter.votes(batch.texts, batch.allowed, meanwhile=lambda: batch.vectors)

    def opine(self, batch: Batch) -> Opinions:
        batch.reading(self.kind)  # Before any other stage asks for vectors, so that it votes while the encoder runs.
        return {}

    def rule(self, batch: Batch, opinions: Opinions, so_far: Ruling | None) -> Ruling | None:
        votes = batch.reading(self.kind)
        if so_far is None or votes.max() == NO_VOTE:
            return so_far
        scores, winner, agreed = so_far
        voted = (votes[:, None] == np.arange(scores.shape[1])) & batch.allowed
        cast, rows = voted.any(axis=1), np.arange(len(votes))
        scores = np.where(cast[:, None], log_softmax(scores + np.float32(_VOTE_LOG_ODDS) * voted), scores)
        agreed = None if agreed is None else agreed & (~cast | (votes == winner))
        return Ruling(scores, np.where(cast & (scores[rows, votes] > scores[rows, winner]), votes, winner), agreed)

    def close(self) -> None:
        self._voter.close()
