"""Solving for the linear probe, and for its low-rank adapter."""

import hashlib

import numpy as np
from scipy.optimize import minimize

from godel.arrays import Array, Arrays
from godel.message import Message

# The bias is the weight of a constant feature, about as large as the vectors' own mean.
_CONSTANT = 0.3
_MAX_STEPS = 80
_LOGITS_AT_ONCE = 2_500_000  # They then stay in the processor's cache.
# Roughly p(1 - p) near the solution. It affects only how many steps the solver takes.
_DOUBT = 0.02
# A solution's size goes roughly as this power of its penalty. That too affects only the number of steps.
_GROWTH = -0.15


class Adapter(Message):
    rank: int
    regularisation: float


class Regression:
    """Multinomial logistic regression with an L2 penalty.

    Sentence vectors are far from isotropic. Solving in a basis that evens out the curvature takes a
    fraction of the steps of scikit-learn's solver, and a night makes about a hundred of these fits.
    """

    def __init__(self, vectors: Array, columns: Array, weights: Array, routes: int, solved: Arrays) -> None:
        """`solved` holds solutions by a hash of their problem, and gains the new ones. Most trials repeat one."""
        self._features = np.hstack([vectors, np.full((len(vectors), 1), _CONSTANT, dtype=np.float32)])
        self._columns, self._weights, self._routes = columns, weights.astype(np.float32), routes
        self._solved, self._problem = solved, hashlib.sha256()
        for part in (self._features, self._columns, self._weights):
            self._problem.update(np.ascontiguousarray(part).data)
        self._decomposed: tuple[Array, Array] | None = None

    def _spread_and_axes(self) -> tuple[Array, Array]:
        """Not needed for a probe that is solved already."""
        if self._decomposed is None:
            spread, axes = np.linalg.eigh((self._features.T * self._weights) @ self._features)
            self._decomposed = spread.clip(0), axes
        return self._decomposed

    def fit(self, regularisation: float, adapter: Adapter | None = None) -> Arrays:
        """The probe has a column for each route. Its last row is the bias."""
        base = self._solve(regularisation)
        fitted = {"probe": self._with_plain_bias(base)}
        if adapter is None:
            return fitted
        target = (
            base if adapter.regularisation == regularisation else self._solve(adapter.regularisation, regularisation)
        )
        return fitted | self._adapter(base, target, adapter.rank)

    def _adapter(self, base: Array, target: Array, rank: int) -> Arrays:
        """The scales and low-rank factors that bring one solution closest to another."""
        spread, axes = self._spread_and_axes()
        # In this basis, the distance between two probes is the distance between their logits.
        basis = (axes * np.sqrt(spread)).T
        seen_base, seen_target = basis @ base, basis @ target
        scales = ((seen_base * seen_target).sum(0) / ((seen_base**2).sum(0) + 1e-12)).clip(1e-3)
        up = np.linalg.svd(seen_target - seen_base * scales, full_matrices=False)[2][:rank]
        down = self._with_plain_bias((target - base * scales) @ up.T)
        return {"adapter.scales": scales, "adapter.down": down, "adapter.up": up}

    def _solve(self, regularisation: float, near: float | None = None) -> Array:
        """Starting from the solution for the penalty `near` halves the steps."""
        key = f"{self._problem.hexdigest()} {self._routes} {regularisation} {near}"
        if key not in self._solved:
            guess = None if near is None else self._solve(near) * (regularisation / near) ** _GROWTH
            self._solved[key] = self._minimise(regularisation, guess)
        return self._solved[key]

    def _minimise(self, regularisation: float, guess: Array | None) -> Array:
        spread, axes = self._spread_and_axes()
        basis = axes / np.sqrt(spread * np.float32(_DOUBT / self._routes) + np.float32(regularisation))
        penalty = (regularisation * (basis * basis).sum(axis=0))[:, None]
        parts = max(1, -(-len(self._features) * self._routes // _LOGITS_AT_ONCE))
        rows = self._features @ basis, self._columns, self._weights
        blocks = list(zip(*(np.array_split(column, parts) for column in rows), strict=True))

        def loss_and_gradient(flat: Array) -> tuple[float, Array]:
            solution = flat.reshape(-1, self._routes).astype(np.float32)
            loss, gradient = (penalty * solution**2).sum() / 2, penalty * solution
            for features, columns, weights in blocks:
                logits, true = features @ solution, (np.arange(len(features)), columns)
                logits -= logits.max(axis=1, keepdims=True)
                true_logits = logits[true]
                errors = np.exp(logits, out=logits)
                totals = errors.sum(axis=1)
                errors *= (weights / totals)[:, None]
                errors[true] -= weights
                loss += weights @ (np.log(totals) - true_logits)
                gradient += features.T @ errors
            return float(loss), gradient.ravel().astype(np.float64)

        start = np.zeros(len(basis) * self._routes) if guess is None else np.linalg.solve(basis, guess).ravel()
        options = {"maxiter": _MAX_STEPS, "ftol": 1e-4, "maxcor": 5}
        found = minimize(loss_and_gradient, start.astype(np.float64), jac=True, method="L-BFGS-B", options=options).x
        solution: Array = basis @ found.reshape(-1, self._routes).astype(np.float32)
        return solution

    @staticmethod
    def _with_plain_bias(solution: Array) -> Array:
        return np.vstack([solution[:-1], solution[-1] * _CONSTANT])
