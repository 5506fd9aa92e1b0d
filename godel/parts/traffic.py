"""Pseudo-labels: each fit labels the unlabelled requests for itself, and learns from the surest."""

import sqlite3
from dataclasses import replace

import numpy as np

from godel.parts.calibrate import scope_floor
from godel.parts.dataset import Rows
from godel.parts.part import Fold, Part
from godel.runtime.council import Council, Signals
from godel.store.tables.traffic import Request, unlabelled

_ROUNDS = 2
_WEIGHT = 0.2


class Traffic(Part):
    kind = "traffic"

    last_request: int
    keep: float
    """The share, of those that look in scope, that gets a pseudo-label."""

    @property
    def serves(self) -> bool:
        return False

    def unlabelled(self, db: sqlite3.Connection, allowed: int | None) -> list[Request]:
        return unlabelled(db, until=max(self.last_request, allowed or 0))

    def refine(self, council: Council, fold: Fold) -> Council:
        for _ in range(_ROUNDS if fold.pool.texts else 0):
            signals = _signals(council, fold.pool)
            in_scope = signals.scope > scope_floor(_signals(council, fold.background).scope)
            kept = np.argsort(-signals.scope, kind="stable")[: int(self.keep * in_scope.sum())]
            columns = np.searchsorted(council.routes, signals.best[kept])
            guessed = replace(fold.pool.take(kept), columns=columns, weights=np.full(len(kept), _WEIGHT))
            council = fold.fit(fold.labelled.plus(guessed))
        return council


def _signals(council: Council, rows: Rows) -> Signals:
    return council.weigh(council.batch(rows.texts, rows.readings), cautious=False)[0]
