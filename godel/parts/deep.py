"""One deep fit. Apart from `lora`, so that only the process that trains imports torch."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from godel.arrays import Array, pack
from godel.message import Message
from godel.parts.dataset import Dataset
from godel.parts.pretrained.source import Source
from godel.parts.tagging.lessons import Primer
from godel.parts.tagging.variations import Marked, is_swappable, marked_examples, places_of, swapped

_SHARE_SWAPPED = 0.5


class Deep(Message):
    """Low-rank adapters in the recipe's first encoder."""

    rank: int
    learning_rate: float
    epochs: int
    """The least. A small corpus gets more, to make up the steps."""
    search: int
    """The search in which they were trained. Refits reuse them."""
    arguments: bool = False
    """If so, every matrix is adapted, to tag arguments as well as to pick routes. Else each query, key and value."""


class Exercise(NamedTuple):
    text: str
    column: int
    tags: Array | None = None
    """For each of its pieces."""


class Course:
    """What one fit is trained on. Each epoch has other values in some of the marks."""

    def __init__(self, texts: Sequence[str], columns: Array, marked: dict[int, Marked] | None = None) -> None:
        self.texts, self.columns, self._marked = texts, columns, marked or {}
        self._primer = Primer(list(self._marked.values()), int(columns.max()) + 1, {})
        self._places, self._chance = places_of(self._marked.values()), random.Random(0)
        self.allowed = self._primer.allowed

    def epoch(self) -> list[Exercise]:
        return [self._exercise(row, column) for row, column in enumerate(self.columns.tolist())]

    def _exercise(self, row: int, column: int) -> Exercise:
        if not (one := self._marked.get(row)):
            return Exercise(self.texts[row], column)
        if is_swappable(one) and self._chance.random() < _SHARE_SWAPPED:
            one = swapped(one, self._places, self._chance).marked
        return Exercise(one.text, column, self._primer.tags(one))


def train_deep(source: Source, deep: Deep, data: Dataset, frozen: Array, fold: int | None) -> bytes:
    """The packed factors, trained without `fold`."""
    from godel.parts.lora import train_lora

    rows = data.rows_outside(fold)
    texts, columns = data.texts_at(rows), data.columns[rows]
    marked = marked_examples(texts, columns, [data.annotations[row] for row in rows]) if deep.arguments else {}
    return pack(train_lora(source, deep, Course(texts, columns, marked), frozen[rows]))
