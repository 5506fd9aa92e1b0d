"""The mood reader: a small recurrent network that tells a sentence that asks from one that forbids, wonders or reports.

It has its own word vectors and reads a text to its end, so it works beside any encoder. `training/mood` makes it.
"""

import re
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np

from godel.arrays import Array
from godel.message import digest_of
from godel.runtime.onnx_session import open_session

READER_FILE = Path(__file__).with_name("mood.onnx")

UNKNOWN = ("<word>", "<number>", "<ed>", "<ing>", "<s>")
"""The first entries of the vocabulary. They stand for all words that it lacks."""

_APOSTROPHES = str.maketrans({"'": None, "\u2019": None, **dict.fromkeys(".!;:", ",")})
_TOKEN = re.compile(r"[^\W\d_]+|\d+|[?,]")


class Mood(IntEnum):
    ASKS_FOR = 0
    FORBIDS = 1
    ASKS_ABOUT = 2
    REPORTS = 3
    PASSES_ON = 4
    """The action is the content of a reminder or a message."""


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.casefold().translate(_APOSTROPHES)) or [","]


def unknown_id(token: str) -> int:
    endings = (at for at, name in enumerate(UNKNOWN[2:], 2) if token.endswith(name.strip("<>")))
    return next(endings, int(token.isdigit()))


def token_ids(text: str, vocabulary: Mapping[str, int]) -> list[int]:
    return [vocabulary.get(token) or unknown_id(token) for token in tokens(text)]


class MoodReader:
    def __init__(self, graph: bytes) -> None:
        self._session, self.digest = open_session(graph), digest_of(graph)
        words = self._session.get_modelmeta().custom_metadata_map["vocabulary"].split()
        self._vocabulary = {word: id for id, word in enumerate(words)}

    def read(self, texts: Sequence[str]) -> Array:
        """A row for each text: the log-probability of each `Mood`, then the features that they rest on.

        Each text runs by itself, so that none depends on its batch.
        """
        runs = ({"ids": np.array([token_ids(text, self._vocabulary)]).T} for text in texts)
        return np.concatenate([self._session.run(None, ids)[0] for ids in runs])


@cache
def bundled_reader() -> MoodReader:
    """For fitting. A variant keeps a copy of its own, so that its answers outlast an upgrade of godel."""
    return MoodReader(READER_FILE.read_bytes())
