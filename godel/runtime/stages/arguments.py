"""From marks to typed arguments that are valid under the route's schema."""

from godel.arrays import Arrays
from godel.runtime.arguments.binding import bound
from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.schemas.signatures import signatures_of
from godel.runtime.prototypes import Prototypes
from godel.runtime.recipe import PartSettings
from godel.runtime.stage import Batch, Stage


class ArgumentsStage(Stage):
    kind = "arguments"
    place = 220

    def __init__(self, settings: PartSettings, weights: Arrays, prototypes: Prototypes) -> None:
        self._signatures = signatures_of(weights)

    def fill(self, draft: Draft, batch: Batch, row: int) -> Draft:
        signature = self._signatures.of_draft(draft)
        return bound(draft, signature) if signature else draft
