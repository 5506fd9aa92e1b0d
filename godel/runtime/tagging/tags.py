"""Tags, and the likeliest run of them: a conditional random field.

Tag 0 is outside every argument. The argument with the number n begins with tag 2n + 1 and goes on with 2n + 2.
"""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from godel.arrays import Array

NEVER = np.float32(-1e4)


def tags_of(numbers: Iterable[int]) -> Array:
    """Those that a text with these arguments can have."""
    return np.array([0, *(2 * number + place for number in numbers for place in (1, 2))])


def tagged(length: int, runs: Iterable[tuple[int, range]]) -> Array:
    tags = np.zeros(length, dtype=np.int32)
    for number, run in runs:
        tags[run.start : run.stop], tags[run.start : min(run.start + 1, run.stop)] = 2 * number + 2, 2 * number + 1
    return tags


def runs(tags: Sequence[int]) -> Iterator[tuple[int, range]]:
    """The reverse of `tagged`."""
    for first, tag in enumerate(tags):
        if tag % 2:
            end = next((at for at in range(first + 1, len(tags)) if tags[at] != tag + 1), len(tags))
            yield tag // 2, range(first, end)


def forbidden_steps(count: int) -> Array:
    """`NEVER` from one tag to the next, where that would go on with an argument that has not begun."""
    before, after = np.ogrid[:count, :count]
    return np.where((after > 0) & (after % 2 == 0) & (before != after) & (before != after - 1), NEVER, np.float32(0))


class Chain:
    def __init__(self, steps: Array) -> None:
        """`steps` scores each pair of tags. A text begins as if after tag 0."""
        self._steps, self._odds, self._start = steps, np.exp(steps.astype(np.float64)), np.eye(len(steps))[0]

    def likeliest(self, scores: Array) -> tuple[list[int], float]:
        """The tags, from a score for each piece and tag, and their probability."""
        scores = scores - scores.max(axis=1, keepdims=True)
        tags, total = self._guess(np.exp(scores, dtype=np.float64))
        score = float((self._steps[[0, *tags[:-1]], tags] + scores[range(len(tags)), tags]).sum())
        if score - total <= math.log(0.5):  # Most often the guess outweighs all other runs together.
            tags, score = self._search(scores)
        return tags, math.exp(min(0.0, score - total))

    def _guess(self, odds: Array) -> tuple[list[int], float]:
        """Each piece's likeliest tag in the light of those before it, and the logarithm of all runs' odds together."""
        so_far, total = self._start, 0.0
        for at, row in enumerate(odds, 1):
            row *= so_far.dot(self._odds)
            so_far = row
            if at % 8 == 0:  # Often enough to stay within what a float holds.
                total += math.log(size := row.sum() + 1e-300)
                row /= size
        return odds.argmax(axis=1).tolist(), total + math.log(so_far.sum() + 1e-300)

    def _search(self, scores: Array) -> tuple[list[int], float]:
        best = [self._steps[0] + scores[0]]
        for row in scores[1:]:
            best.append((best[-1][:, None] + self._steps).max(axis=0) + row)
        tags = [int(best[-1].argmax())]
        for before in best[-2::-1]:
            tags.append(int((before + self._steps[:, tags[-1]]).argmax()))
        return tags[::-1], float(best[-1].max())
