"""How the examples begin, and how they go on after an "and": what tells two requests from one.

The weights are logarithms of odds. They come from a logistic regression on requests that were held out of several
corpora's training files, alone and joined, and were then rounded.
"""

import math
import re
from functools import cached_property
from zlib import crc32

from godel.runtime.phrasing.commands import Form, form_of
from godel.runtime.phrasing.joints import Link
from godel.runtime.stage import Stage
from godel.sandbox.cues import words

_CHARACTERS_READ, _WORDS_OF_A_CLAUSE = 60, 3
_BY_LINK = {Link.AND: 0.0, Link.COMMA: 0.2, Link.STOP: 1.3, Link.THEN: 4.5}
_BY_FORM_BEFORE = {Form.OTHER: -1.0, Form.STATEMENT: -3.0, Form.VERB: 0.0, Form.QUESTION: 0.3, Form.COMMAND: 0.0}
_BY_FORM_AFTER = {Form.OTHER: -0.3, Form.STATEMENT: -0.5, Form.VERB: 0.5, Form.QUESTION: 1.0, Form.COMMAND: 1.7}
_BEGINS_AS_NO_EXAMPLE, _IS_A_SCRAP, _SPEAKS_OF_ONESELF, _REFERS_BACK = -1.3, -1.8, -0.7, -1.2
_FIRST_WORD, _FIRST_TWO_WORDS = 0.3, 0.25
_SAME_WORDS_WITHIN_ONE, _SAME_FORM_WITHIN_ONE, _SAME_PAIR_WITHIN_ONE = -1.0, -0.6, -2.2
_CLAUSES_WITHIN_ONE, _CLAUSES_WITHIN_ONE_FOR_COMMANDS = -1.9, -0.7
_USUAL_SHARE_OF_A_FORM, _USUAL_SHARE_WITH_CLAUSES, _ROWS_ASSUMED = 0.007, 0.02, 50
_ROWS_THAT_SHOW_A_LACK = 1000
_BACK = re.compile(
    r"\b(?<!is )(?<!will )(?<!make )(?:it|them|him|her)\b|\b(?:that|this|one|some|why|next)\W*$", re.IGNORECASE
)


def opening(clause: str) -> list[str]:
    """Its first two words."""
    return [*words(clause[:_CHARACTERS_READ]), "", ""][:2]


def count_key(*what: object) -> int:
    return crc32(" ".join(map(str, what)).encode())


class ClausesStage(Stage):
    kind = "clauses"

    def odds_of_two(self, before: str, link: Link, after: str) -> float:
        """That these clauses are two requests, by their words alone."""
        (first, second), form, form_before = opening(after), self._form(after), form_of(before)
        of_oneself = opening(before)[0] in ("i", "we", "my")
        odds = _BY_LINK[link] + _BY_FORM_BEFORE[form_before] + _BY_FORM_AFTER[form]
        odds += self._oddness(before, form_before) + self._oddness(after, form)
        odds += _SPEAKS_OF_ONESELF * of_oneself + _REFERS_BACK * bool(_BACK.search(after)) * (
            1 if form == Form.COMMAND else 2
        )
        odds += _FIRST_WORD * self._lean(first) + _FIRST_TWO_WORDS * self._lean(first, second)
        odds += _SAME_WORDS_WITHIN_ONE * math.log1p(self._count("after", link, first, second))
        if form != Form.OTHER:
            odds += _SAME_FORM_WITHIN_ONE * max(0, self._excess(_USUAL_SHARE_OF_A_FORM, "form", link, form))
        if link == Link.COMMA:
            odds -= min(0, self._excess(_USUAL_SHARE_WITH_CLAUSES, "link", link)) * self._trust / 2
        are_commands = {form_before, form} <= {Form.VERB, Form.COMMAND} and not of_oneself and first != "i"
        excess = self._excess(_USUAL_SHARE_WITH_CLAUSES, "clauses")
        if excess < 0:
            return odds - excess * self._trust
        return odds + excess * (_CLAUSES_WITHIN_ONE_FOR_COMMANDS if are_commands else _CLAUSES_WITHIN_ONE)

    def are_both_requests(self, before: str, link: Link, after: str) -> bool:
        """By their form, unless the examples make a habit of one sentence after another."""
        if min(form_of(before), self._form(after)) < Form.VERB or _BACK.search(after):
            return False
        return link != Link.STOP or self._excess(_USUAL_SHARE_WITH_CLAUSES, "clauses") < 1

    def odds_within(self, column: int | None, before: str, after: str) -> float:
        """Below zero if the route's own examples have two clauses that begin so: "open the radio and play jazz"."""
        return _SAME_PAIR_WITHIN_ONE * math.log1p(self._count("pair", column, opening(before)[0], opening(after)[0]))

    def _form(self, clause: str) -> Form:
        """A word that the examples use, but never first, is no verb here: "the front and back doors"."""
        form, first = form_of(clause), opening(clause)[0]
        is_a_noun = form == Form.VERB and self._count("any", first) and not self._count("first", first)
        return Form.OTHER if is_a_noun and len(words(clause)) < _WORDS_OF_A_CLAUSE else form

    def _oddness(self, clause: str, form: Form) -> float:
        """As a request, of a clause that neither its form nor an example vouches for."""
        if form >= Form.VERB or self._count("first", *opening(clause)):
            return 0
        return _BEGINS_AS_NO_EXAMPLE + _IS_A_SCRAP * (len(words(clause)) < _WORDS_OF_A_CLAUSE)

    @cached_property
    def _trust(self) -> float:
        """In what the examples never do."""
        return min(1, self._count("rows") / _ROWS_THAT_SHOW_A_LACK)

    @cached_property
    def _counts(self) -> dict[int, int]:
        return dict(zip(self.weights["clauses.keys"].tolist(), self.weights["clauses.counts"].tolist(), strict=True))

    def _count(self, *what: object) -> int:
        return self._counts.get(count_key(*what), 0)

    def _lean(self, *said: str) -> float:
        """Above zero for words that begin an example more often than most do."""
        there = self._count("first", *said)
        return math.log((10 * there + 2) / (max(0, self._count("any", *said) - there) + 2))

    def _excess(self, usual: float, *what: object) -> float:
        """Of their share of the examples over the usual one. Few examples show little."""
        share = (self._count(*what) + usual * _ROWS_ASSUMED / 2) / (self._count("rows") + _ROWS_ASSUMED)
        return max(-2, math.log(share / usual))
