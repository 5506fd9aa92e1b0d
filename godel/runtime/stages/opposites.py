"""An encoder hardly tells "on" from "off", or "restore" from "delete". So such words are checked against the route."""

import re
from itertools import pairwise

import numpy as np

from godel.arrays import Array, Arrays
from godel.runtime.cautions import Caution, Misgivings, gravest
from godel.runtime.phrasing.commands import from_its_verb, word_key
from godel.runtime.prototypes import Prototypes
from godel.runtime.recipe import PartSettings
from godel.runtime.stage import Batch, Stage
from godel.sandbox.cues import words

_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
_LOOSE_PREFIX = re.compile(r"\b(un)[ -]|\b(de|dis)-", re.IGNORECASE)
_ARTICLES = {"the", "a", "my", "our"}


def stems(text: str) -> list[str]:
    return [_ENDING.sub("", word) for word in words(_LOOSE_PREFIX.sub(r"\1\2", text))]


class OppositesStage(Stage):
    kind = "opposites"

    def __init__(self, settings: PartSettings, weights: Arrays, prototypes: Prototypes) -> None:
        self._checked, self._paired, self._telling, self._contrary, self._other_verbs = (
            set(weights[f"opposites.{name}"].tolist())
            for name in ("checked", "paired", "telling", "contrary", "other_verbs")
        )

    def caution(self, batch: Batch, winner: Array, so_far: Misgivings) -> Misgivings:
        pairs = zip(batch.texts, winner.tolist(), strict=True)
        unclear = [column in self._checked and not self._is_clear(text, column) for text, column in pairs]
        if not any(unclear):
            return so_far
        return so_far._replace(caution=gravest(so_far.caution, Caution.OPPOSITE * np.array(unclear)))

    def _is_clear(self, text: str, column: int) -> bool:
        found, told = stems(from_its_verb(text)), False
        if found and word_key(column, found[0]) in self._other_verbs:
            return False
        for stem, following in pairwise([*found, ""]):
            # In "turn off the light on the porch", "on" says only where.
            if word_key(column, stem) in self._contrary and not (told and following in _ARTICLES):
                return False
            told |= word_key(column, stem) in self._telling
        return told or column not in self._paired
