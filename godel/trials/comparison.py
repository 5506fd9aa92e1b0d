"""Two routers' answers to the same rows, side by side."""

from typing import NamedTuple, Self

import numpy as np

from godel.arrays import Array
from godel.judges.evidence import Pairs
from godel.parts.decisions import UNKNOWN, Decisions
from godel.runtime.terms import Answers, Terms


class Comparison(NamedTuple):
    text: Array
    family: Array
    label: Array
    before: Answers
    after: Answers
    arguments: Array | None = None
    """For each side, whether its arguments are right. True where either side's could not be checked."""

    @classmethod
    def out_of_fold(cls, before: Decisions, after: Decisions, terms: Terms) -> Self:
        """The scored rows of `before`, under its labels, whose texts `after` has under any label."""
        texts, places = np.unique(after.text, return_index=True)
        is_scored = before.scored | np.isin(before.example, after.example[after.scored])
        before = before.take(is_scored & np.isin(before.text, texts) & (before.labels(terms) >= 0))
        # A text may be several examples, each with arguments of its own.
        same = after.example.searchsorted(before.example).clip(max=len(after.example) - 1)
        rows = np.where(after.example[same] == before.example, same, places[np.searchsorted(texts, before.text)])
        after = after.as_known_as(before).take(rows)
        wholes = np.column_stack([before.wholes, after.wholes])
        arguments = (wholes == 1) | (wholes == UNKNOWN).any(axis=1, keepdims=True)
        return cls(
            before.text, before.family, before.labels(terms), before.answers(terms), after.answers(terms), arguments
        )

    def take(self, rows: Array) -> "Comparison":
        before, after = (Answers(*(column[rows] for column in side)) for side in (self.before, self.after))
        arguments = None if self.arguments is None else self.arguments[rows]
        return Comparison(self.text[rows], self.family[rows], self.label[rows], before, after, arguments)

    def served(self) -> Pairs:
        """To be right is to give the label as `route`, *none* included, with all its arguments."""
        return self._pairs(self.before.route, self.after.route)

    def ranked(self) -> Pairs:
        """To be right is to have the label as `best`, so rows of *none* have no part in it."""
        routed = self.take(self.label > 0)
        return routed._pairs(routed.before.best, routed.after.best)

    def families(self, rows: Array) -> int:
        return len(np.unique(self.family[rows]))

    def _pairs(self, before: Array, after: Array) -> Pairs:
        right = (np.column_stack([before, after]) == self.label[:, None]) & (self.arguments is None or self.arguments)
        return Pairs(
            text=self.text.tolist(),
            family=self.family.tolist(),
            right_before=right[:, 0].tolist(),
            right_after=right[:, 1].tolist(),
            confident_before=self.before.ready.tolist(),
            confident_after=self.after.ready.tolist(),
        )
