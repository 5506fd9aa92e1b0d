"""A variant's out-of-fold decisions: the validation evidence, and the record of what it was fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from godel.arrays import Array, pack, unpack
from godel.runtime.calibration import Leaning
from godel.runtime.route import NO_ROUTE, terms_digest
from godel.runtime.terms import Answers, Terms
from godel.store.lines import Summary
from godel.store.tables.examples import Example

UNKNOWN = -1


@dataclass(frozen=True)
class Decisions:
    """One entry for each example, in order of id. Ids only, never texts.

    They stop short of the user's terms, which can change without a refit. `answers` applies those.
    """

    example: Array
    text: Array
    family: Array
    label: Array
    scored: Array
    best: Array
    accepted: Array
    confident: Array
    assurance: Array | None = None
    caution: Array | None = None
    whole: Array | None = None
    """1 where the arguments are right, 0 where not, and `UNKNOWN` where the example does not say."""
    complete: Array | None = None
    """Whether it is ready, as far as its arguments go. Variants of format 1 lack these last four."""

    @classmethod
    def of(cls, examples: Sequence[Example], leaning: Leaning, whole: Array, complete: Array) -> Self:
        example, text, family, label = np.array([(e.id, e.text_id, e.family, e.route) for e in examples]).T
        return cls(
            example,
            text,
            family,
            label,
            scored=np.array([example.scored for example in examples]),
            best=leaning.best,
            accepted=leaning.in_scope,
            confident=leaning.in_scope & leaning.sure,
            assurance=leaning.assurance.astype(np.float32),
            caution=leaning.caution,
            whole=whole,
            complete=complete,
        )

    @classmethod
    def decode(cls, data: bytes) -> Self:
        return cls(**{name: column for name, column in unpack(data).items() if name in cls.__dataclass_fields__})

    def encoded(self) -> bytes:
        return pack({name: column for name, column in vars(self).items() if column is not None})

    def take(self, rows: Array) -> Self:
        return replace(self, **{name: column[rows] for name, column in vars(self).items() if column is not None})

    def as_known_as(self, other: Self) -> Self:
        """Without what the other lacks, so that the two are compared alike."""
        return (
            self
            if other.caution is not None
            else replace(self, assurance=None, caution=None, whole=None, complete=None)
        )

    def answers(self, terms: Terms) -> Answers:
        """What a user would have been given. Its `confidence` is not kept."""
        ones = np.ones(len(self.best), dtype=np.uint8)
        assurance, caution = (ones, 0 * ones) if self.caution is None else (self.assurance, self.caution)
        assert assurance is not None
        return terms.apply(Leaning(self.best, ones, self.accepted, self.confident, assurance, caution))

    @property
    def wholes(self) -> Array:
        return np.full(len(self.best), UNKNOWN) if self.whole is None else self.whole

    def labels(self, terms: Terms) -> Array:
        """As the routes are now. -1 for one that is gone."""
        current = terms.current(self.label)
        return np.where((current == NO_ROUTE) & (self.label != NO_ROUTE), -1, current)

    def labelled(self, terms: Terms) -> set[tuple[int, int]]:
        """Each text with its label."""
        return set(zip(self.text.tolist(), self.labels(terms).tolist(), strict=True))

    def summary(self, terms: Terms) -> Summary:
        scored = self.take(self.scored & (self.labels(terms) >= 0))
        answers, labels = scored.answers(terms), scored.labels(terms)
        right, in_scope = answers.route == labels, labels != NO_ROUTE
        whole, ready = right & (scored.wholes != 0), answers.ready & (scored.complete is None or scored.complete)
        return Summary(
            examples=int(in_scope.sum()),
            accuracy=_share(right),
            coverage=_share(ready),
            precision=_share(whole[ready]),
            whole_call=_share(whole[scored.wholes != UNKNOWN]),
            none_refused=_share(right[~in_scope]),
            top_accuracy=_share((answers.best == labels)[in_scope]),
            terms=terms_digest(terms.routes, terms.target_precision),
        )


def _share(marks: Array) -> float | None:
    return round(float(marks.mean()), 4) if len(marks) else None
