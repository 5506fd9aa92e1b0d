"""The rule has nothing to fit: its settings are all of it."""

from godel.parts.part import Part
from godel.settings import RuleName


class Rule(Part):
    kind = "rule"

    name: RuleName
    word_weight: float
    trigram_weight: float
