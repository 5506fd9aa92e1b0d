"""Filling in the arguments of held-out rows, and learning from those when a whole call is ready."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import betaincinv, expit

from godel.arrays import Array
from godel.parts.dataset import Rows
from godel.parts.decisions import UNKNOWN
from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.parsers.moments import ANY_MOMENT
from godel.runtime.arguments.wholeness import PRIOR, Wholeness, features, is_whole
from godel.runtime.council import Council
from godel.runtime.route import NO_ROUTE
from godel.runtime.stage import Batch

_PRIOR_STRENGTH = np.array([0.3, 4.0, 2.0])
_PRECISION_OF_READY, _CHANCE_OF_LESS = 0.95, 0.1


class Filled(NamedTuple):
    """One value a row, for a call of its best route."""

    chance: Array
    """NaN where nothing was guessed."""
    familiarity: Array
    flawless: Array
    """It has no flaw, and nothing is missing."""
    whole: Array
    """1 if its arguments are right, 0 if not, or `UNKNOWN`."""

    def take(self, rows: Array) -> "Filled":
        return Filled(*(column[rows] for column in self))

    def complete(self, wholeness: Wholeness) -> Array:
        """Whether it is ready, as far as its arguments go."""
        is_sure = np.isnan(self.chance)
        is_sure[~is_sure] = list(map(wholeness.is_sure, self.chance[~is_sure], self.familiarity[~is_sure]))
        complete: Array = self.flawless & is_sure
        return complete


def fill_rows(council: Council, batch: Batch, rows: Rows, best: Array) -> Filled:
    whole = np.array([0 if truth else UNKNOWN for truth in rows.annotations], dtype=np.int8)
    filled = Filled(np.full(len(best), np.nan), np.ones(len(best)), np.full(len(best), True), whole)
    routes, known = rows.declared
    for row, column in enumerate(council.routes.searchsorted(best).tolist()):
        if routes and (route := routes[column]):
            truth = rows.annotations[row]
            draft = Draft(rows.texts[row], route, column, known, ANY_MOMENT, truth.asked if truth else ())
            draft = council.fill(draft, batch, row)
            filled.chance[row] = np.nan if draft.chance is None else draft.chance
            filled.familiarity[row] = draft.familiarity
            # What an answer lacks may well have been said before it.
            filled.flawless[row] = not draft.flaws and (bool(draft.asked) or not draft.missing)
            filled.whole[row] = is_whole(draft, truth) if truth else UNKNOWN
    whole[rows.columns == council.column_of.get(NO_ROUTE)] = UNKNOWN
    return filled


def calibrate_calls(filled: Filled, confident: Array, route_is_right: Array, weights: Array) -> Wholeness:
    """A call is ready at fifteen to one, or from lower odds where the ready ones were shown right often enough."""
    rows = ~np.isnan(filled.chance) & (filled.whole != UNKNOWN) & filled.flawless & confident
    if not rows.any():
        return Wholeness()
    inputs = np.array(list(map(features, filled.chance[rows], filled.familiarity[rows])))
    right, weights = (route_is_right & (filled.whole == 1))[rows], weights[rows]

    def loss_and_gradient(coefficients: Array) -> tuple[float, Array]:
        odds, pull = inputs @ coefficients, _PRIOR_STRENGTH * (coefficients - PRIOR)
        loss = weights @ (np.logaddexp(0, odds) - right * odds) + pull @ (coefficients - PRIOR) / 2
        return float(loss), inputs.T @ (weights * (expit(odds) - right)) + pull

    coefficients = minimize(loss_and_gradient, PRIOR, jac=True, bounds=[(None, None), (0.1, None), (0, None)]).x
    order = np.argsort(-(odds := inputs @ coefficients), kind="stable")
    hits, misses = (np.cumsum((weights * marks)[order]) for marks in (right, ~right))
    shown = (betaincinv(hits + 0.5, misses + 0.5, _CHANCE_OF_LESS) >= _PRECISION_OF_READY) & (odds[order] > 0)
    return Wholeness(coefficients, np.minimum(Wholeness().least_odds, odds[order][shown].min(initial=np.inf)))
