"""Who answers a request where there are templates: a template, or the router with its guess checked."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.known import KnownValue, KnownValues, ValueList
from godel.runtime.cautions import WITHHOLDS
from godel.runtime.route import Route
from godel.runtime.templates.automaton import folded
from godel.runtime.templates.doubts import Witness, doubts, is_unasked
from godel.runtime.templates.matcher import Match, Matcher
from godel.runtime.templates.mending import Change
from godel.runtime.templates.opinion import Opinion

_WORD = re.compile(r"[\w']+")
_matcher_of = lru_cache(maxsize=2)(Matcher)  # The terms are read again at each edit, and templates seldom change.


@dataclass(frozen=True)
class Templates:
    stored: tuple[tuple[int, str], ...]
    """A route's id, with blocks of its templates."""
    other_examples: Mapping[int, list[str]]
    """For each of those routes, its examples that no template gave."""

    def answer(
        self, text: str, known: KnownValues, routes: Mapping[int, Route], opinion: Opinion, fill: Callable[[], Draft]
    ) -> Draft:
        """It is settled if a template gave it, and flawless if that is surely meant. `fill` gives the router's."""
        matched = self.matched(text, known, routes, opinion)
        if matched and not matched.flaws:
            return matched
        guess = fill()
        if guess.route.id in self.other_examples and opinion.confident:
            # Where the user has listed no devices or rooms, those that the router found stand in for them.
            found = {name: text[start:end] for name, start, end, _ in guess.marks if name not in known}
            listed = {**known, **{name: ValueList((KnownValue(value),)) for name, value in found.items()}}
            if found and (again := self.matched(text, listed, routes, opinion, only=guess.route.id)):
                return again if not (again.flaws and self._is_vouched_for(guess)) else guess
        if self._is_vouched_for(guess) and (opinion.confident or not matched):
            return guess
        return matched or guess._replace(flaws=(*guess.flaws, "no template has its words, with that device or number"))

    @cached_property
    def _matcher(self) -> Matcher:
        return _matcher_of(self.stored)

    def matched(
        self, text: str, known: KnownValues, routes: Mapping[int, Route], opinion: Opinion, only: int | None = None
    ) -> Draft | None:
        order = {route: place for place, route in enumerate(opinion.ranking)}
        readings = sorted(self._matcher.readings(text, known), key=lambda one: order.get(one.route, len(order)))
        if not readings or readings[0].route not in routes or only not in (None, readings[0].route):
            return None
        match, *rivals = readings
        agrees = match.route == opinion.ranking[0]
        objects, courtesies = opinion.confident and not agrees, self._matcher.courtesies
        witness = Witness(text, agrees, objects, opinion.caution, opinion.is_word, courtesies)
        flaws = tuple(dict.fromkeys(doubts(match, rivals, witness)))
        if flaws and _is_far_fetched(match, witness, opinion):
            return None
        route, arguments = routes[match.route], match.arguments
        missing = tuple(name for name in (route.schema or {}).get("required", ()) if name not in arguments)
        draft = Draft(text, route, None, known, settled=True, marks=match.marks, implied=match.implied)
        return draft._replace(arguments=arguments, missing=missing, flaws=flaws)

    def _is_vouched_for(self, guess: Draft) -> bool:
        """Sentences that were drawn from templates say nothing of how well the router fills in other wordings.

        To it, "close the front door" is like "close the blinds". Yet that route opens a lock.
        """
        route = guess.route
        if route.id not in self.other_examples or not (route.schema or {}).get("properties") or guess.missing:
            return True
        rest, seen = folded(guess.text), self._other_words[route.id]
        for mark in reversed(guess.marks):
            rest = f"{rest[: mark.start]} {rest[mark.end :]}"
        words = _WORD.findall(rest)
        return not seen.isdisjoint(words) and self._matcher.courtesies.are_all([w for w in words if w not in seen])

    @cached_property
    def _other_words(self) -> dict[int, set[str]]:
        return {route: set(_WORD.findall(folded(" ".join(texts)))) for route, texts in self.other_examples.items()}


def _is_far_fetched(match: Match, witness: Witness, opinion: Opinion) -> bool:
    """Whether a match that is in doubt says less than the router's own answer, which may be that nothing is asked."""
    strange = sum(len(typed) for typed, edit in match.typed if edit.change == Change.STRANGE)
    literal = len(witness.text) - sum(mark.end - mark.start for mark in match.wild)
    literal -= sum(len(typed) for typed, edit in match.typed if not edit.letters)
    is_polite = bool(match.typed) and all(edit.change == Change.COURTESY for _, edit in match.typed)
    if WITHHOLDS[opinion.caution] and is_unasked(match, witness) and not is_polite:
        return True
    if witness.agrees and opinion.in_scope:
        return False
    return strange > literal / (2 if witness.objects or not opinion.in_scope else 1)
