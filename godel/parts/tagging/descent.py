"""Gradient descent on the tagger's network and its chain of tags."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag
from scipy.sparse import csr_array

from godel.arrays import Array, Arrays
from godel.runtime.tagging.network import flat, forward, times
from godel.runtime.tagging.tags import NEVER, forbidden_steps

WIDTH = 128
_TEXTS_IN_A_BATCH, _MOST_PIECES_IN_A_BATCH = 32, 2000
_EPOCHS, _EPOCHS_OF_A_FEW, _LEAST_STEPS, _ENOUGH_STEPS, _MOST_STEPS = 10, 15, 200, 1000, 12_000
_RATE_OF_CLUES, _DECAY = 0.1, 0.4
_DROPPED_CLUES, _DROPPED_TUNED = 0.3, 0.5
# Added to the size of a gradient. With less, the noise of a fit that is all but perfect throws it off again.
_DAMPING = 1.0
# What the tags of one argument share, and what all first or later tags share, is learned this much faster.
_SHARING = 2.0


class _Regime(NamedTuple):
    rate: float
    rate_of_steps: float
    dropped_states: float
    dropped_hidden: float


# A tiny corpus is gone through in few steps, and a large one is hard to learn by heart. Those between need restraint.
_USUAL, _RESTRAINED = _Regime(3e-3, 1.5e-2, 0.35, 0.1), _Regime(1.5e-3, 4e-2, 0.55, 0.25)
_TEXTS_THAT_NEED_RESTRAINT = range(1000, 3000)


class Lessons(NamedTuple):
    """All texts' pieces, end to end."""

    states: Array
    clues: csr_array
    tags: Array
    lengths: Array
    columns: Array
    """These two have one value a text."""
    allowed: Array
    """By column and tag."""


def descend(lessons: Lessons, networks: int, tuned_channels: int) -> Arrays:
    """Networks that are fitted apart, and whose scores are averaged, make one wider network.

    The last `tuned_channels` are often left out: an encoder that was tuned on these very texts gives away their tags.
    """
    fits = [_fit(_Descent(lessons, seed, tuned_channels)) for seed in range(networks)]
    each = {name: [fit[name] for fit in fits] for name in fits[0]}
    thirds = zip(*(np.split(one, 3) for one in each["neighbours"]), strict=True)
    return {
        **{name: np.hstack(each[name]) for name in ("states", "clues", "shift")},
        **{name: np.mean(each[name], axis=0) for name in ("bias", "steps")},
        "neighbours": np.vstack([block_diag(*third) for third in thirds]),
        "tags": np.vstack(each["tags"]) / len(fits),
    }


def _fit(descent: "_Descent") -> Arrays:
    batches = _batches(descent.lessons.lengths, descent.chance)
    for step, texts in enumerate(batches, 1):
        descent.step(texts, step, pace=min(20 * step / len(batches), 1) * (1 - step / len(batches)))
    return descent.fitted()


def _batches(lengths: Array, chance: np.random.Generator) -> list[Array]:
    def epoch() -> Iterator[Array]:
        order = np.lexsort((chance.random(len(lengths)), lengths))
        batches = []
        for alike in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
            size = np.clip(_MOST_PIECES_IN_A_BATCH // lengths[alike[0]], 1, _TEXTS_IN_A_BATCH)
            batches += np.array_split(alike, -(-len(alike) // size))
        return (batches[at] for at in chance.permutation(len(batches)))

    first = list(epoch())
    steps = np.clip(_ENOUGH_STEPS, _EPOCHS * len(first), _EPOCHS_OF_A_FEW * len(first))
    epochs = round(np.clip(steps, _LEAST_STEPS, _MOST_STEPS) / len(first))
    return [*first, *chain.from_iterable(epoch() for _ in range(epochs - 1))]


class _Descent:
    def __init__(self, lessons: Lessons, seed: int, tuned_channels: int) -> None:
        self.lessons, self.chance = lessons, np.random.default_rng(seed)
        self._regime = _RESTRAINED if len(lessons.lengths) in _TEXTS_THAT_NEED_RESTRAINT else _USUAL
        self._starts = np.cumsum(lessons.lengths) - lessons.lengths
        sample = lessons.states[:: -(-len(lessons.states) // 20_000)]
        self._mean, self._scale = sample.mean(axis=0, dtype=np.float32), 1 / (sample.std(axis=0, dtype=np.float32) + 1)
        channels, tags = sample.shape[1], lessons.allowed.shape[1]
        names, places = np.repeat(np.eye(tags // 2), 2, axis=1), np.tile(np.eye(2), tags // 2)
        self._shares = np.hstack([np.eye(tags), np.pad(_SHARING * np.vstack([names, places]).T, ((1, 0), (0, 0)))])
        self._shares = self._shares.astype(np.float32)
        first = {
            "states": self.chance.normal(0, 0.5 / np.sqrt(channels or 1), (channels, WIDTH)),
            "shift": np.zeros(WIDTH),
            "neighbours": self.chance.normal(0, 0.7 / np.sqrt(3 * WIDTH), (3 * WIDTH, WIDTH)),
            "shared": np.zeros((WIDTH, self._shares.shape[1])),
            "bias": np.zeros(tags),
            "steps": forbidden_steps(tags),
        }
        self._weights = {name: one.astype(np.float32) for name, one in first.items()}
        self._moments = {name: np.zeros((2, *one.shape), dtype=np.float32) for name, one in first.items()}
        # Without states, nothing else would set the units apart.
        self._clues = self.chance.normal(0, 0.01, (lessons.clues.shape[1], WIDTH)).astype(np.float32)
        self._squares = np.full(len(self._clues), 1e-4, dtype=np.float32)
        # Drawing new ones would be most of a step, so each takes a slice of these.
        rows = 3 * min(max(_MOST_PIECES_IN_A_BATCH, lessons.lengths.max()), lessons.lengths.sum())
        self._state_masks = self._kept((rows, channels), self._regime.dropped_states) * self._scale
        self._state_masks[self.chance.random(rows) < _DROPPED_TUNED, channels - tuned_channels :] = 0
        self._hidden_masks = self._kept((rows, WIDTH), self._regime.dropped_hidden)

    def fitted(self) -> Arrays:
        """For states as the encoder gives them."""
        weights = dict(self._weights)
        weights["states"] = weights["states"] * self._scale[:, None]
        weights["shift"] = weights["shift"] - self._mean @ weights["states"]
        weights["tags"] = weights.pop("shared") @ self._shares.T
        return weights | {"clues": self._clues.astype(np.float16)}

    def step(self, texts: Array, number: int, pace: float) -> None:
        lessons, weights = self.lessons, self._weights
        pieces = self._starts[texts] + np.arange(lessons.lengths[texts[0]])[:, None]
        states = lessons.states[pieces].astype(np.float32)
        states -= self._mean
        states *= self._slice(self._state_masks, pieces)
        used, clues = self._some_clues(pieces)
        summed = (clues @ self._clues[used] + weights["shift"]).reshape(*pieces.shape, WIDTH)
        kept = self._slice(self._hidden_masks, pieces), self._slice(self._hidden_masks, pieces)
        own, neighbours, added, hidden = forward(weights, states, summed, kept)

        allowed = lessons.allowed[lessons.columns[texts]]
        tags = np.flatnonzero(allowed.any(axis=0))
        pairs, head = np.ix_(tags, tags), weights["shared"] @ self._shares[tags].T
        scores = times(hidden, head) + weights["bias"][tags] + NEVER * ~allowed[:, tags]
        slopes = {name: np.zeros_like(weights[name]) for name in ("bias", "steps")}
        at_scores, slopes["steps"][pairs] = _chain_slopes(
            scores, weights["steps"][pairs], tags.searchsorted(lessons.tags[pieces])
        )
        slopes["bias"][tags] = at_scores.sum(axis=(0, 1))
        slopes["shared"] = flat(hidden).T @ flat(at_scores) @ self._shares[tags]

        at_own = times(at_scores, head.T)
        at_added = at_own * kept[1] * (added > 0)
        slopes["neighbours"] = flat(neighbours).T @ flat(at_added)
        at_itself, at_last, at_next = np.split(times(at_added, weights["neighbours"].T), 3, axis=2)
        at_own += at_itself
        at_own[:-1] += at_last[1:]
        at_own[1:] += at_next[:-1]
        at_input = flat(at_own * kept[0] * (own > 0))
        slopes["states"], slopes["shift"] = flat(states).T @ at_input, at_input.sum(axis=0)
        self._adam(slopes, number, pace)
        self._adagrad(used, clues.T @ at_input, pace)

    def _kept(self, shape: tuple[int, ...], dropped: float) -> Array:
        return (self.chance.random(shape, dtype=np.float32) > dropped) / np.float32(1 - dropped)

    def _slice(self, masks: Array, pieces: Array) -> Array:
        start = self.chance.integers(len(masks) - pieces.size)
        return masks[start : start + pieces.size].reshape(*pieces.shape, masks.shape[1])

    def _some_clues(self, pieces: Array) -> tuple[Array, csr_array]:
        """The clues that these pieces have, and a column for each of those."""
        clues = self.lessons.clues[pieces.ravel()]
        used, columns = np.unique(clues.indices, return_inverse=True)
        return used, csr_array(
            (self._kept(columns.shape, _DROPPED_CLUES), columns, clues.indptr), (pieces.size, len(used))
        )

    def _adam(self, slopes: Arrays, number: int, pace: float) -> None:
        """In place, since the weights outnumber a batch's pieces."""
        decay = 1 - pace * self._regime.rate * _DECAY
        pace *= (1 - 0.99**number) ** 0.5 / (1 - 0.9**number)
        for name, slope in slopes.items():
            drift, size = self._moments[name]
            drift *= 0.9
            drift += slope
            size *= 0.99
            size += np.square(slope, out=slope)
            np.sqrt(size, out=slope)
            slope += _DAMPING
            np.divide(drift, slope, out=slope)
            slope *= pace * (self._regime.rate_of_steps if name == "steps" else self._regime.rate)
            self._weights[name] -= slope
        for name in ("states", "neighbours", "shared"):
            self._weights[name] *= decay

    def _adagrad(self, used: Array, slopes: Array, pace: float) -> None:
        self._squares[used] += (slopes * slopes).mean(axis=1)
        self._clues[used] -= _RATE_OF_CLUES * min(1, 2 * pace) * slopes / np.sqrt(self._squares[used, None])


def _chain_slopes(scores: Array, steps: Array, tags: Array) -> tuple[Array, Array]:
    """Of the negative log-probability of `tags`, at the scores and at the steps: what is expected, less what is so."""
    odds, step_odds = (
        np.exp((scores - scores.max(axis=2, keepdims=True)).astype(np.float64)),
        np.exp(steps.astype(np.float64)),
    )
    ahead, behind = np.zeros((len(odds) + 1, *odds.shape[1:])), np.ones_like(odds)
    ahead[0, :, 0] = 1
    for at in range(len(odds)):
        reached = ahead[at] @ step_odds * odds[at]
        total = reached.sum(axis=1, keepdims=True) + 1e-300
        ahead[at + 1], odds[at] = reached / total, odds[at] / total
    for at in range(len(odds) - 1, 0, -1):
        behind[at - 1] = (odds[at] * behind[at]) @ step_odds.T
    at_steps, at_scores = flat(ahead[:-1]).T @ flat(odds * behind) * step_odds, ahead[1:] * behind
    np.subtract.at(at_steps, (np.vstack([0 * tags[:1], tags[:-1]]), tags), 1)
    flat(at_scores)[np.arange(tags.size), tags.ravel()] -= 1
    # The processor is very slow on numbers that are too small for 32 bits.
    return at_scores.round(7).astype(np.float32), at_steps.round(7)
