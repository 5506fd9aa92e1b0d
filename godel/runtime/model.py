"""A variant, loaded: its encoders, council and calibration."""

from collections.abc import Callable, Sequence

from godel.arrays import Array
from godel.runtime.blocks import load_weights
from godel.runtime.calibration import Answers, Calibration
from godel.runtime.council import Council
from godel.runtime.encoder import Encoder, side_by_side
from godel.runtime.variant import Variant
from godel.runtime.voter import Voter
from godel.sandbox.program import Program


class Model:
    def __init__(self, variant: Variant, read: Callable[[str], bytes], reuse: "Model | None" = None) -> None:
        """`read` gives an artefact's bytes. An encoder that `reuse` has loaded is not loaded again."""
        self.variant = variant
        self.weights = load_weights(variant, read)
        self.council = Council(self.weights, variant.recipe)
        self.calibration = Calibration.from_weights(self.weights)
        core = variant.core if variant.recipe.consults_core else None
        self._voter = Voter(Program.model_validate_json(read(core)), self.council.routes) if core else None
        loaded = reuse._encoders if reuse else {}
        self._encoders: dict[str, Encoder] = {
            record.graph: loaded.get(record.graph) or Encoder(record, read) for record in variant.encoders
        }

    def close(self) -> None:
        if self._voter:
            self._voter.close()

    def encode(self, texts: Sequence[str], threads: int = 1) -> Array:
        return side_by_side([encoder.encode(texts, threads) for encoder in self._encoders.values()])

    def answer(
        self,
        texts: Sequence[str],
        vectors: Array | None = None,
        allowed: Array | None = None,
        least_confidence: float = 0.0,
    ) -> tuple[Answers, Array]:
        """The answers with taught exact matches off, and the rule's scores."""
        allowed = self.council.real_routes if allowed is None else allowed

        def encoded() -> Array:
            nonlocal vectors
            vectors = self.encode(texts) if vectors is None else vectors
            return vectors

        # The core votes while the encoder runs.
        votes = self._voter.votes(texts, allowed, meanwhile=encoded) if self._voter else None
        vectors = encoded()
        signals, scores = self.council.decide(texts, vectors, self.council.opinions(texts, vectors), allowed, votes)
        return self.calibration.answer(signals, least_confidence), scores
