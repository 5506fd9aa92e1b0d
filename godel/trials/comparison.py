"""Two routers' answers to the same rows, side by side."""

from typing import NamedTuple, Self

import numpy as np

from godel.arrays import Array
from godel.judges.evidence import Pairs
from godel.parts.decisions import Decisions
from godel.runtime.terms import Answers, Terms


class Comparison(NamedTuple):
    text: Array
    family: Array
    label: Array
    before: Answers
    after: Answers

    @classmethod
    def out_of_fold(cls, before: Decisions, after: Decisions, terms: Terms) -> Self:
        """The scored rows of `before`, under its labels, whose texts `after` has under any label."""
        texts, places = np.unique(after.text, return_index=True)
        is_scored = before.scored | np.isin(before.example, after.example[after.scored])
        before = before.take(is_scored & np.isin(before.text, texts) & (before.labels(terms) >= 0))
        after = after.as_known_as(before).take(places[np.searchsorted(texts, before.text)])
        return cls(before.text, before.family, before.labels(terms), before.answers(terms), after.answers(terms))

    def take(self, rows: Array) -> "Comparison":
        before, after = (Answers(*(column[rows] for column in side)) for side in (self.before, self.after))
        return Comparison(self.text[rows], self.family[rows], self.label[rows], before, after)

    def served(self) -> Pairs:
        """To be right is to give the label as `route`, *none* included."""
        return self._pairs(self.before.route, self.after.route)

    def ranked(self) -> Pairs:
        """To be right is to have the label as `best`, so rows of *none* have no part in it."""
        routed = self.take(self.label > 0)
        return routed._pairs(routed.before.best, routed.after.best)

    def families(self, rows: Array) -> int:
        return len(np.unique(self.family[rows]))

    def _pairs(self, before: Array, after: Array) -> Pairs:
        return Pairs(
            text=self.text.tolist(),
            family=self.family.tolist(),
            right_before=(before == self.label).tolist(),
            right_after=(after == self.label).tolist(),
            confident_before=self.before.ready.tolist(),
            confident_after=self.after.ready.tolist(),
        )
