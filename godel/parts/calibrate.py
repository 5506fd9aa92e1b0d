"""Learning confidence and the abstention threshold from out-of-fold signals."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from threadpoolctl import threadpool_limits

from godel.arrays import Array
from godel.parts.background import BACKGROUND
from godel.runtime.calibration import Calibration, confidence_features
from godel.runtime.cautions import WITHHOLDS
from godel.runtime.council import Signals
from godel.runtime.route import NO_ROUTE

# With no evidence, the rule's own probability is trusted for a request that is fairly near an example.
_PRIOR = np.array([-1.8, 1.0, 3.0, 0.0])
_PRIOR_STRENGTH = np.array([0.3, 2.0, 0.2, 0.5])
_BOUNDS = [(None, None), (0.2, None), (0.0, None), (0.0, None)]

_OUT_OF_SCOPE_SHARE = 1 / 3
_USUAL_SCOPE_SCORE = 0.6
_FAMILIES_FOR_HALF_TRUST = 30
_LEAST_LOSS_ALLOWED = 0.02
_REFUSALS_PER_MISTAKE = 1.25

_SHARE_LOST_TO_SUSPICION, _LOSSES_THAT_SHOW_A_NEED = 0.001, 10
_MOST_TOLERANCE = 60

_MORE_UNRELATED_TEXTS_ALLOWED = 3
_BLUR_OF_AUDIT_ROWS = 0.02
_USUAL_DISTANCE_FROM_DEFAULT = 0.1
_WORTH_OF_ALL_SEED_EXAMPLES = 100


class OutOfFold(NamedTuple):
    signals: Signals
    rivals: Array
    labels: Array
    weights: Array
    """They sum to one in each family."""
    draws: Array
    """How often each was drawn for audit. All are 0 until there are enough to set the thresholds."""

    def take(self, rows: Array) -> "OutOfFold":
        return OutOfFold(self.signals.take(rows), *(column[rows] for column in self[1:]))

    @property
    def right(self) -> Array:
        right: Array = self.signals.best == self.labels
        return right


def calibrate(seen: OutOfFold, strangers: Array, routes: int) -> Calibration:
    """`strangers` holds the scope scores of `STRANGERS`."""
    background, unrelated = np.split(strangers, [len(BACKGROUND)])
    threshold = np.array([_threshold(seen, background)])
    if seen.draws.any():
        threshold[0] = _live_threshold(seen.take(seen.draws > 0), threshold[0], unrelated)
        seen = _as_traffic(seen)
    coefficients = _fit_confidence(seen) if routes > 1 else _confidence_by_nearness(seen, threshold[0])
    leaning = Calibration(coefficients, threshold, np.empty((0, 2))).lean(seen.signals)
    answered = leaning.in_scope
    precisions = _precisions(leaning.confidence[answered], seen.right[answered], seen.weights[answered])
    return Calibration(coefficients, threshold, precisions, np.array([_tolerance(seen, answered)]))


def _tolerance(seen: OutOfFold, answered: Array) -> float:
    """The least at which suspicions cost few right answers. A corpus of questions and complaints needs much."""
    lost = np.flatnonzero(answered & seen.right & WITHHOLDS[seen.signals.suspicion])
    lost = lost[np.argsort(-seen.signals.doubt[lost], kind="stable")]
    if seen.weights[lost].sum() < _LOSSES_THAT_SHOW_A_NEED:  # A few odd examples must not disarm the detector.
        return 0.0
    too_many = lost[np.cumsum(seen.weights[lost]) > _SHARE_LOST_TO_SUSPICION * seen.weights.sum()]
    return min(_MOST_TOLERANCE, float(seen.signals.doubt[too_many].max(initial=0)))


def _live_threshold(audited: OutOfFold, default: float, unrelated: Array) -> float:
    """From the default towards the threshold that is most accurate on traffic, as far as the rows show it."""
    scope, draws = audited.signals.scope, audited.draws
    # Traffic with few strangers so far is no reason to give a route to unrelated talk.
    refused = np.sort(unrelated[unrelated < default])[::-1]
    lowest = refused[_MORE_UNRELATED_TEXTS_ALLOWED:].max(initial=0)
    grid = np.linspace(lowest, max(default, scope.max()), 200)
    given = expit((scope - grid[:, None]) / _BLUR_OF_AUDIT_ROWS) * audited.signals.fits
    gains = given @ (draws * (audited.right.astype(int) - (audited.labels == NO_ROUTE)))
    # Each threshold counts by how likely it is to be the best, so that no single row decides.
    likelihood = np.exp(gains - gains.max() - ((grid - default) / _USUAL_DISTANCE_FROM_DEFAULT) ** 2 / 2)
    return float(likelihood @ grid / likelihood.sum())


def _as_traffic(seen: OutOfFold) -> OutOfFold:
    """Audit rows count as often as they were drawn. Seed examples flatter, so together they count as a few."""
    others = seen.weights * (seen.draws == 0)
    return seen._replace(weights=seen.draws + others * min(1, _WORTH_OF_ALL_SEED_EXAMPLES / max(others.sum(), 1)))


def _fit_confidence(seen: OutOfFold) -> Array:
    features, right = confidence_features(seen.signals), seen.right

    def loss_and_gradient(coefficients: Array) -> tuple[float, Array]:
        odds, pull = features @ coefficients, _PRIOR_STRENGTH * (coefficients - _PRIOR)
        loss = seen.weights @ (np.logaddexp(0, odds) - right * odds) + pull @ (coefficients - _PRIOR) / 2
        return float(loss), features.T @ (seen.weights * (expit(odds) - right)) + pull

    with threadpool_limits(1):  # On four coefficients, BLAS's threads only wait for each other, and burn time at it.
        fitted: Array = minimize(loss_and_gradient, _PRIOR, jac=True, method="L-BFGS-B", bounds=_BOUNDS).x
    return fitted


def _confidence_by_nearness(seen: OutOfFold, threshold: float) -> Array:
    """A lone route has no rival, and no mistake to learn from: even odds at the threshold, 9 to 1 where most lie."""
    usual = np.quantile(seen.signals.nearness, 0.25) if len(seen.labels) else _USUAL_SCOPE_SCORE
    slope = np.log(9) / max(usual - threshold, 0.15)
    return np.array([-slope * threshold, 0, slope, 0])


def scope_floor(background: Array, usual: float = _USUAL_SCOPE_SCORE) -> float:
    """A third of the way from what unrelated texts score to what requests in scope usually do."""
    unrelated = float(np.quantile(background, 0.75))
    return unrelated + max(0.0, usual - unrelated) / 3


def _threshold(seen: OutOfFold, background: Array) -> float:
    """The threshold that is most accurate against near misses, between two bounds.

    Near misses are simulated by taking each example's own route away, so no *none* examples are needed.
    From above: refusing may lose about as many right answers as the router gets wrong, because an accurate
    router's routes lie far apart, and so do most of its strangers. From below: well clear of the
    background. With few families the result stays near that floor.
    """
    in_scope = seen.labels != NO_ROUTE
    if not seen.right.any():
        return scope_floor(background)
    scores = _quantiles(seen.signals.scope[seen.right], seen.weights[seen.right])
    families = seen.weights[seen.right].sum()
    usual = (families * np.median(scores) + 2 * _USUAL_SCOPE_SCORE) / (families + 2)
    floor = scope_floor(background, usual)
    trust = families / (families + _FAMILIES_FOR_HALF_TRUST)
    # The background may be in scope for this corpus.
    floor -= trust * max(0.0, floor - np.quantile(scores, 0.25))

    accuracy = families / seen.weights[in_scope].sum()
    grid = np.linspace(0, scores.max(), 200)[:, None]
    blur = 0.04 * np.median(scores) + 1e-9  # Puts the threshold mid-way in a gap, not at its edge.
    kept = accuracy * expit((scores - grid) / blur).mean(axis=1)
    refused = expit((grid - _strangers(seen)) / blur).mean(axis=1)
    most_accurate = grid[((1 - _OUT_OF_SCOPE_SHARE) * kept + _OUT_OF_SCOPE_SHARE * refused).argmax(), 0]
    ceiling = np.quantile(scores, np.clip(_REFUSALS_PER_MISTAKE * (1 - accuracy), _LEAST_LOSS_ALLOWED, 1))
    return float(floor + trust * max(0.0, min(most_accurate, ceiling) - floor))


def _strangers(seen: OutOfFold) -> Array:
    """Scope scores of requests that fit no route: simulated ones, and the user's, worth up to as much."""
    real = seen.labels == NO_ROUTE
    weights = seen.weights / np.where(
        real, seen.weights[real].sum() + _FAMILIES_FOR_HALF_TRUST, seen.weights[~real].sum()
    )
    return _quantiles(np.where(real, seen.signals.scope, seen.rivals), weights)


def _quantiles(values: Array, weights: Array) -> Array:
    """A fixed number of equally likely values that stand for a weighted sample of any size."""
    return np.quantile(values, (np.arange(500) + 0.5) / 500, weights=weights, method="inverted_cdf")


def _precisions(confidence: Array, right: Array, weights: Array) -> Array:
    order = np.argsort(-confidence, kind="stable")
    # One imagined mistake keeps a handful of right answers from showing any precision at all.
    precision = np.cumsum((right * weights)[order]) / (np.cumsum(weights[order]) + 1)
    points = np.array([confidence[order], precision]).T
    return points[:: -max(1, len(order) // 500)]
