"""A variant, loaded: its council and its calibration."""

from collections.abc import Sequence

from godel.arrays import Array
from godel.message import short
from godel.runtime.arguments.wholeness import Wholeness
from godel.runtime.blocks import load_weights
from godel.runtime.calibration import Calibration
from godel.runtime.council import Council
from godel.runtime.language import EnglishOnly
from godel.runtime.stage import Read
from godel.runtime.stages.encoder import EncoderStage
from godel.runtime.variant import Variant
from godel.runtime.vocabulary import is_whole


class Model:
    def __init__(self, variant: Variant, read: Read, reuse: "Model | None" = None) -> None:
        """An encoder that `reuse` has loaded is not loaded again."""
        self.variant, self.name = variant, short(variant.digest)
        self.council: Council = Council(variant.recipe, variant.stages, load_weights(variant, read))
        self.calibration = Calibration.from_weights(self.council.weights)
        self.wholeness = Wholeness.from_weights(self.council.weights)
        for kind, stage in self.council.stages.items():
            if saved := variant.saved.get(kind):
                stage.load(saved.serving, read, reuse.council.stages.get(kind) if reuse else None)
        encoders = self.council.stages[EncoderStage.kind]
        assert isinstance(encoders, EncoderStage)
        self._encoders, self._english = encoders, None
        if variant.looks_english and not encoders.multilingual:
            self._english = EnglishOnly(self.council.weights, next(iter(encoders.encoders.values())).tokenizer)

    def encode(self, texts: Sequence[str], threads: int = 1) -> Array:
        return self._encoders.encode(texts, threads)

    def cannot_read(self, text: str) -> bool:
        return self._english is not None and self._english.cannot_read(text)

    def knows(self, word: str) -> bool:
        """Whether its encoder's vocabulary holds the word whole, as it does few misspellings."""
        tokenizer = next(iter(self._encoders.encoders.values())).tokenizer
        return is_whole(tokenizer, word) or is_whole(tokenizer, word.capitalize())

    def close(self) -> None:
        for stage in self.council.stages.values():
            stage.close()
