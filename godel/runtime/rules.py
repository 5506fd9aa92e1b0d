"""Rules: how the cores' opinions become a winner."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from godel.arrays import Array, log_softmax
from godel.runtime.recipe import Recipe
from godel.settings import RuleName

NO_VOTE = -1
# A vote multiplies its route's odds by about 400: enough to settle a doubt, not to overrule a sure council.
_VOTE_LOG_ODDS = 6.0


class Opinions(NamedTuple):
    """Log-probabilities, a row for each request and a column for each route."""

    probe: Array
    word: Array
    trigram: Array


class Ruling(NamedTuple):
    scores: Array
    """Log-probabilities over all routes, so that closing a route never makes another look surer."""
    winner: Array
    agreed: Array | None = None
    """Where the rule is confident. None leaves that to the calibrated confidence."""


def _choice(scores: Array, allowed: Array) -> Array:
    choice: Array = np.where(allowed, scores, -np.inf).argmax(axis=1)
    return choice


def _blended(opinions: Opinions, recipe: Recipe) -> Array:
    lexical = recipe.word_weight * opinions.word + recipe.trigram_weight * opinions.trigram
    return log_softmax(opinions.probe + lexical)


def blend(opinions: Opinions, recipe: Recipe, allowed: Array) -> Ruling:
    scores = _blended(opinions, recipe)
    return Ruling(scores, _choice(scores, allowed))


def probe(opinions: Opinions, recipe: Recipe, allowed: Array) -> Ruling:
    return Ruling(opinions.probe, _choice(opinions.probe, allowed))


def majority(opinions: Opinions, recipe: Recipe, allowed: Array) -> Ruling:
    """The probe, unless both counters agree against it. Confident when all three agree."""
    by_probe, by_word, by_trigram = (_choice(opinion, allowed) for opinion in opinions)
    # Counters that know nothing of a request tie on every route, which is no agreement.
    counters_agree = (by_word == by_trigram) & (np.ptp(opinions.word, axis=1) > 0)
    winner = np.where(counters_agree, by_word, by_probe)
    return Ruling(_blended(opinions, recipe), winner, counters_agree & (by_probe == by_word))


def lexical(opinions: Opinions, recipe: Recipe, allowed: Array) -> Ruling:
    """The two counters alone. Confident when they agree."""
    # A word has about four trigrams, which would otherwise count it four times.
    scores = log_softmax((opinions.word + opinions.trigram / 4) / 2)
    agreed = _choice(opinions.word, allowed) == _choice(opinions.trigram, allowed)
    return Ruling(scores, _choice(scores, allowed), agreed)


RULES: dict[RuleName, Callable[[Opinions, Recipe, Array], Ruling]] = {
    "blend": blend,
    "probe": probe,
    "majority": majority,
    "lexical": lexical,
}


def consult(ruling: Ruling, votes: Array) -> Ruling:
    """The form of a rule that counts the written core's votes, which are columns."""
    voted = votes[:, None] == np.arange(ruling.scores.shape[1])
    cast, rows = votes != NO_VOTE, np.arange(len(votes))
    scores = np.where(cast[:, None], log_softmax(ruling.scores + np.float32(_VOTE_LOG_ODDS) * voted), ruling.scores)
    winner = np.where(cast & (scores[rows, votes] > scores[rows, ruling.winner]), votes, ruling.winner)
    return Ruling(scores, winner, None if ruling.agreed is None else ruling.agreed & (~cast | (votes == ruling.winner)))
