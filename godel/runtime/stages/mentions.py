"""Marks that need no model: whole numbers and dates, known values, and the answer to what was asked."""

from godel.arrays import Arrays
from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.mentions.known_values import with_known_values
from godel.runtime.arguments.mentions.likeness import likened
from godel.runtime.arguments.mentions.short_answers import answered
from godel.runtime.arguments.mentions.widening import widened
from godel.runtime.arguments.schemas.signatures import signatures_of
from godel.runtime.prototypes import Prototypes
from godel.runtime.recipe import PartSettings
from godel.runtime.stage import Batch, Stage


class MentionsStage(Stage):
    kind = "mentions"
    place = 205

    def __init__(self, settings: PartSettings, weights: Arrays, prototypes: Prototypes) -> None:
        self._signatures = signatures_of(weights)

    def fill(self, draft: Draft, batch: Batch, row: int) -> Draft:
        if draft.settled or not (signature := self._signatures.of_draft(draft)):
            return draft
        draft = with_known_values(widened(draft, signature), signature)
        draft = answered(draft, signature) if draft.asked and not signature.knows_answers else draft
        return likened(draft, signature)
