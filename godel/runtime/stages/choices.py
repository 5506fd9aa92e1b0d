"""Values that a request implies and does not spell, such as the direction in "warmer"."""

import json
import math
from collections.abc import Sequence

from godel.arrays import Arrays
from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.marks import Mark
from godel.runtime.arguments.mentions.short_answers import is_evasive
from godel.runtime.arguments.schemas.signatures import signatures_of, word_number
from godel.runtime.arguments.words import keys_outside
from godel.runtime.prototypes import Prototypes
from godel.runtime.recipe import PartSettings
from godel.runtime.stage import Batch, Stage

HEADS = "choices.heads"
_LEAST_CHANCE = 0.7
"""Below it a value would be a guess, and is left out."""


def cues(text: str, marks: Sequence[Mark]) -> set[int]:
    """The words outside the marks, and the marks' names."""
    return set(map(word_number, [*keys_outside(text, marks), *(f"[{mark.name}]" for mark in marks)]))


class ChoicesStage(Stage):
    kind = "choices"
    place = 210

    def __init__(self, settings: PartSettings, weights: Arrays, prototypes: Prototypes) -> None:
        self._signatures, self._weights = signatures_of(weights), weights
        self._heads = {int(column): one for column, one in json.loads(weights[HEADS].tobytes()).items()}
        self._rows = {
            column: {cue: row for row, cue in enumerate(weights[f"choices.{column}.cues"].tolist())}
            for column in self._heads
        }

    def fill(self, draft: Draft, batch: Batch, row: int) -> Draft:
        column = draft.column
        if draft.settled or column is None or column not in self._heads:
            return draft
        signature = self._signatures.of_draft(draft)
        if not signature or (draft.asked and is_evasive(draft.text, signature.language)):
            return draft
        weights, rows, vector = self._weights[f"choices.{column}"], self._rows[column], batch.vectors[row]
        present = sorted(rows[cue] for cue in cues(draft.text, draft.marks) if cue in rows)
        scores = (vector @ weights[len(rows) : -1] + weights[present].sum(axis=0) + weights[-1]).tolist()
        implied, chance, marked, at = dict(draft.implied), draft.chance, {mark.name for mark in draft.marks}, 0
        for name, values in self._heads[column]:
            own, at = scores[at : at + len(values)], at + len(values)
            if name in marked or name not in signature.parameters or (draft.asked and name not in draft.asked):
                continue
            odds = [math.exp(score - max(own)) for score in own]
            value, its_chance = values[odds.index(1)], 1 / sum(odds)
            if value is not None and its_chance >= _LEAST_CHANCE:
                implied[name] = value
            elif name in signature.required:
                continue  # It is missing, and nothing was guessed.
            else:
                its_chance = odds[values.index(None)] / sum(odds) if None in values else 0.0
            chance = its_chance * (1 if chance is None else chance)
        return draft._replace(implied=implied, chance=chance)
