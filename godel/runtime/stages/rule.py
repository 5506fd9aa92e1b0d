"""Rules: how the opinions of the probe and the counters become a winner."""

from collections.abc import Callable

import numpy as np

from godel.arrays import Array, log_softmax
from godel.runtime.recipe import PartSettings
from godel.runtime.stage import Batch, Opinions, Ruling, Stage
from godel.settings import RuleName


def _blended(opinions: Opinions, settings: PartSettings) -> Array:
    lexical = settings["word_weight"] * opinions["word"] + settings["trigram_weight"] * opinions["trigram"]
    return log_softmax(opinions["probe"] + lexical)


def blend(batch: Batch, opinions: Opinions, settings: PartSettings) -> Ruling:
    scores = _blended(opinions, settings)
    return Ruling(scores, batch.choice(scores))


def probe(batch: Batch, opinions: Opinions, settings: PartSettings) -> Ruling:
    return Ruling(opinions["probe"], batch.choice(opinions["probe"]))


def majority(batch: Batch, opinions: Opinions, settings: PartSettings) -> Ruling:
    """The probe, unless both counters agree against it. Confident when all three agree."""
    by_probe, by_word, by_trigram = (batch.choice(opinions[name]) for name in ("probe", "word", "trigram"))
    # Counters that know nothing of a request tie on every route, which is no agreement.
    counters_agree = (by_word == by_trigram) & (np.ptp(opinions["word"], axis=1) > 0)
    winner = np.where(counters_agree, by_word, by_probe)
    return Ruling(_blended(opinions, settings), winner, counters_agree & (by_probe == by_word))


def lexical(batch: Batch, opinions: Opinions, settings: PartSettings) -> Ruling:
    """The two counters alone. Confident when they agree."""
    # A word has about four trigrams, which would otherwise count it four times.
    scores = log_softmax((opinions["word"] + opinions["trigram"] / 4) / 2)
    return Ruling(scores, batch.choice(scores), batch.choice(opinions["word"]) == batch.choice(opinions["trigram"]))


RULES: dict[RuleName, Callable[[Batch, Opinions, PartSettings], Ruling]] = {
    "blend": blend,
    "probe": probe,
    "majority": majority,
    "lexical": lexical,
}


class RuleStage(Stage):
    kind, place = "rule", 10

    def rule(self, batch: Batch, opinions: Opinions, so_far: Ruling | None) -> Ruling:
        return RULES[self.settings["name"]](batch, opinions, self.settings)
