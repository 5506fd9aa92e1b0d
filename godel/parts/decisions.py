"""A variant's out-of-fold decisions: the validation evidence, and the record of what it was fitted on."""

from dataclasses import dataclass
from typing import Self

from godel.arrays import Array, pack, unpack
from godel.runtime.decision import NO_ROUTE
from godel.store.lines import Summary


@dataclass(frozen=True)
class Decisions:
    """One entry for each example, in order of id. Ids only, never texts."""

    example: Array
    text: Array
    family: Array
    label: Array
    scored: Array
    best: Array
    fits: Array
    accepted: Array
    confident: Array

    @classmethod
    def decode(cls, data: bytes) -> Self:
        return cls(**unpack(data))

    def encoded(self) -> bytes:
        return pack(vars(self))

    @property
    def right(self) -> Array:
        """Whether the label came out on top, *none* included. The threshold has no part in it."""
        right: Array = self.best * self.fits == self.label
        return right

    def summary(self) -> Summary:
        in_scope = self.scored & (self.label != NO_ROUTE)
        return Summary(
            examples=int(in_scope.sum()),
            accuracy=_share((self.best == self.label)[in_scope]),
            coverage=_share(self.accepted[in_scope]),
            none_refused=_share(~self.accepted[self.scored & ~in_scope]),
        )


def _share(marks: Array) -> float | None:
    return round(float(marks.mean()), 4) if len(marks) else None
