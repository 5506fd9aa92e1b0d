"""Reasons not to act on a template's match. One with no wildcard, of the text as it stands, has none."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from godel.runtime.cautions import EFFECTS, Caution
from godel.runtime.prohibitions import prohibitions
from godel.runtime.templates.courtesy import Courtesies
from godel.runtime.templates.matcher import Match
from godel.runtime.templates.mending import Change

_NOT_ASKED = (Caution.FORBIDS, Caution.NOT_A_REQUEST, Caution.MAY_NOT_ASK)
_SHORT = 3
_ARTICLES = ("the", "der", "die", "das", "dem", "den", "des")


class Witness(NamedTuple):
    """What else is known of the text."""

    text: str
    agrees: bool
    """Whether the router finds the match's route likeliest."""
    objects: bool
    """Whether it is confident of another."""
    caution: Caution
    is_word: Callable[[str], bool]
    courtesies: Courtesies


def doubts(match: Match, rivals: Sequence[Match], witness: Witness) -> Iterator[str]:
    if rivals:
        yield "the templates can read it in more than one way"
    if (match.typed and witness.objects) or (match.assumes_a_domain and not witness.agrees):
        yield "the router takes it for another route than the nearest template's"
    if is_unasked(match, witness):
        yield EFFECTS[witness.caution if witness.caution in _NOT_ASKED else Caution.FORBIDS].why
    for typed, edit in match.typed:
        if edit.change == Change.STRANGE:
            yield f'no template has a place for "{typed}"'
        elif edit.change == Change.MAYBE_COURTESY:
            yield f'"{typed}" may be part of the value beside it'
        elif edit.change != Change.COURTESY and _may_be_meant(typed, edit.letters.strip(), edit.change, witness):
            yield f'"{typed}" may not be a slip for "{edit.letters.strip()}"'


def is_unasked(match: Match, witness: Witness) -> bool:
    """Words that were left out, or that a wildcard took, may be what forbids the command or only speaks of it."""
    if any(not edit.letters for _, edit in match.typed) or any(mark.start == 0 for mark in match.wild):
        return witness.caution in _NOT_ASKED
    # A title or a message may well say "don't". A bare negation before it, or one that ends the text, is the user's.
    openings = (witness.text[mark.start : mark.end].split()[0] for mark in match.wild)
    ends_so = bool(match.wild) and any(not one.rest.strip(" .!") for one in prohibitions(witness.text))
    return (ends_so and witness.caution == Caution.FORBIDS) or any(map(prohibitions, openings))


def _may_be_meant(typed: str, meant: str, change: Change, witness: Witness) -> bool:
    """A real word may: "van" beside "fan". So may "lamp c" beside "lamp a"."""
    if change == Change.SPELLING and (meant in _ARTICLES or witness.courtesies.are_all([meant])):
        return False
    is_short = min(len(typed), len(meant)) <= _SHORT
    is_a_letter = change == Change.NAME and len(meant) < _SHORT
    return is_a_letter or (" " not in typed and witness.is_word(typed)) or (is_short and not witness.agrees)
