"""One deep fit. Apart from `lora`, so that only the process that trains imports torch."""

from godel.arrays import Array, pack
from godel.message import Message
from godel.parts.dataset import Dataset
from godel.parts.pretrained.source import Source


class Deep(Message):
    """Low-rank adapters on every query, key and value matrix of the recipe's first encoder."""

    rank: int
    learning_rate: float
    epochs: int
    """The least. A small corpus gets more, to make up the steps."""
    search: int
    """The search in which they were trained. Refits reuse them."""


def train_deep(source: Source, deep: Deep, data: Dataset, frozen: Array, fold: int | None) -> bytes:
    """The packed factors, trained without `fold`."""
    from godel.parts.lora import train_lora

    rows = data.rows_outside(fold)
    return pack(train_lora(source, deep, data.texts_at(rows), data.columns[rows], frozen[rows]))
