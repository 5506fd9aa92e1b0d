"""Reasons not to act on a template's match. A plain one has none."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import regex

from godel.runtime.cautions import WITHHOLDS, Caution
from godel.runtime.phrasing.courtesy import Courtesies
from godel.runtime.phrasing.prohibitions import prohibitions
from godel.runtime.phrasing.qualifiers import Kind, qualifiers
from godel.runtime.templates.automaton import folded
from godel.runtime.templates.match import Match
from godel.runtime.templates.mending import Change, Edit
from godel.runtime.templates.opinion import Opinion

_NOT_ASKED = (Caution.FORBIDS, Caution.NOT_A_REQUEST, Caution.MAY_NOT_ASK)
_NARROWING = (Kind.EXCEPTION, Kind.CONDITION, Kind.TIME)
SENTENCES = ("message", "conversation_command")  # Wildcards that may say anything.
WORD = regex.compile(r"[\w']+")
_ASIDE = regex.compile(r"[,;:] \p{Ll}|\b\p{Ll}\w*(?: \w+)?[,;:] ")  # Not "Hello, Goodbye".
_ARTICLES = ("the", "der", "die", "das", "dem", "den", "des")
SHORT = 3
"""In letters. An encoder knows nearly every word that is so short, and many are one slip apart."""


class Hearing(NamedTuple):
    """Of one match."""

    text: str
    match: Match
    rivals: list[Match]
    opinion: Opinion
    courtesies: Courtesies

    def doubts(self) -> Iterator[str]:
        match = self.match
        if any(one.cost == match.cost or any(e.letters for e in one.edits + match.edits) for one in self.rivals):
            yield "the templates can read it in more than one way"
        if (match.edits and self._router_objects) or (match.assumes_a_domain and not self._router_agrees):
            yield "the router takes it for another route than the nearest template's"
        if self._is_unasked:
            yield "it may forbid the action, or only speak of it"
        for edit in match.edits:
            if edit.change == Change.STRANGE:
                yield f'no template has a place for "{edit.typed}"'
            elif edit.change == Change.MAYBE_COURTESY:
                yield f'"{edit.typed}" may be part of the value beside it'
            elif edit.change == Change.BETWEEN:
                yield f'"{edit.typed}" is near more than one known value'
            elif edit.letters and self._may_be_meant(edit):
                yield f'"{edit.typed}" may not be a slip for "{edit.letters.strip()}"'
        for value in (self.text[mark.start : mark.end] for mark in match.wild if mark.name not in SENTENCES):
            if _ASIDE.search(value):
                yield f'"{value}" may hold an aside'
            for one in qualifiers(value):  # One that begins the value, or has a capital, is part of a title.
                if one.kind in _NARROWING and one.start and not value[one.start].isupper():
                    yield f'"{value[one.start :]}" may be {one.kind}'

    @property
    def is_far_fetched(self) -> bool:
        """Whether it says less than the router's own answer, which may be that nothing is asked."""
        # Mere fillers may mislead the request detector, but they cannot make a report of a command.
        has_other_words = self.match.strange_words or self.match.wild
        if WITHHOLDS[self.opinion.caution] and self._is_unasked and has_other_words:
            return True
        if not (strange := self.match.strange_words) or (self._router_agrees and self.opinion.in_scope):
            return False
        others = [self.text[mark.start : mark.end] for mark in self.match.wild]
        others += [edit.typed for edit in self.match.edits if not edit.letters]
        kept = Counter(WORD.findall(folded(self.text))) - Counter(WORD.findall(folded(" ".join(others))))
        literal = sum(not self.courtesies.are_all([word]) for word in kept.elements())
        return literal < 2 or strange > literal / (2 if self._router_objects else 1)

    @property
    def _router_agrees(self) -> bool:
        return self.match.route == self.opinion.ranking[0]

    @property
    def _router_objects(self) -> bool:
        return self.opinion.confident and not self._router_agrees

    @property
    def _is_unasked(self) -> bool:
        """Words that were left out, or that a wildcard took, may be what forbids the command or only speaks of it."""
        match, caution = self.match, self.opinion.caution
        if match.opens_wild or any(edit.change in (Change.IDLE, Change.STRANGE) for edit in match.edits):
            return caution in _NOT_ASKED
        # A title or a message may well say "don't". A bare negation at its start or end is the user's own.
        values = [self.text[mark.start : mark.end] for mark in match.wild]
        is_taken_back = any(not one.rest.strip(" .!") for value in values for one in prohibitions(value))
        return (is_taken_back and caution == Caution.FORBIDS) or any(prohibitions(one.split()[0]) for one in values)

    def _may_be_meant(self, edit: Edit) -> bool:
        """A real word may: "van" beside "fan". So may "lamp c" beside "lamp a"."""
        typed, meant = edit.typed, edit.letters.strip()
        if edit.change == Change.SPELLING and (meant in _ARTICLES or self.courtesies.are_all([meant])):
            return False
        is_short = min(len(typed), len(meant)) <= SHORT
        is_a_letter = edit.change == Change.NAME and len(meant) < SHORT
        return (
            is_a_letter or (" " not in typed and self.opinion.is_word(typed)) or (is_short and not self._router_agrees)
        )
