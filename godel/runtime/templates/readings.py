"""Who answers a request where there are templates: a template, or the router with its guess checked."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.known.lists import KnownValue, KnownValues, ValueList
from godel.runtime.arguments.schemas.validation import violation
from godel.runtime.route import Route
from godel.runtime.templates.automaton import folded
from godel.runtime.templates.doubts import SENTENCES, SHORT, WORD, Hearing
from godel.runtime.templates.match import Match
from godel.runtime.templates.matcher import Matcher
from godel.runtime.templates.mending import Edit
from godel.runtime.templates.opinion import Opinion

_NO_TEMPLATE = "no template has its words, with that device or number"
_matcher_of = lru_cache(maxsize=2)(Matcher)  # The terms are read again at each edit, and templates seldom change.


@dataclass(frozen=True)
class Templates:
    stored: tuple[tuple[int, str], ...]
    """A route's id, with blocks of its templates."""
    other_examples: Mapping[int, list[str]]
    """For each of those routes, its examples that no template gave."""
    with_own_schemas: Collection[int] = ()
    """The routes whose schema the user declared. Any other may know only one file's templates."""

    @cached_property
    def matcher(self) -> Matcher:
        return _matcher_of(self.stored)

    @cached_property
    def other_words(self) -> dict[int, set[str]]:
        return {route: set(WORD.findall(folded(" ".join(texts)))) for route, texts in self.other_examples.items()}

    def read(self, text: str, known: KnownValues, routes: Mapping[int, Route]) -> "Readings":
        """For a tidy text, and the routes on offer."""
        return Readings(self, text, known, routes)


class Readings:
    """What the templates make of one text. A draft that they give is settled, and complete as it is."""

    def __init__(self, templates: Templates, text: str, known: KnownValues, routes: Mapping[int, Route]) -> None:
        self._templates, self._text, self._known, self._routes = templates, text, known, routes
        self._matches = templates.matcher.readings(text, known)

    def plain(self) -> Draft | None:
        """Of a match that needs no second opinion."""
        return self.best() if len(self._matches) == 1 and self._matches[0].is_plain else None

    def best(self) -> Draft | None:
        """Of a match that leaves out no strange words, without a second opinion."""
        usable = (one for one in self._matches if one.route in self._routes and not one.strange_words)
        return next(map(self._draft, usable), None)

    def nearest(self, opinion: Opinion) -> Draft | None:
        """It has a flaw unless it is surely meant."""
        order = {route: place for place, route in enumerate(opinion.ranking)}
        # A real word in a wildcard is taken as it stands: "the garbage timer" is not the garage's.
        meant = [one for one in self._matches if not (one.exact and _respells_a_word(one, opinion))]
        meant = meant or [one.exact for one in self._matches[:1] if one.exact]
        matches = sorted(meant, key=lambda one: (order.get(one.route, len(order)), one.cost))
        if not matches or matches[0].route not in self._routes:
            return None
        hearing = Hearing(self._text, matches[0], matches[1:], opinion, self._templates.matcher.courtesies)
        flaws = tuple(dict.fromkeys(hearing.doubts()))
        draft = self._draft(matches[0])
        return None if flaws and hearing.is_far_fetched else draft._replace(flaws=draft.flaws + flaws)

    def answer(self, opinion: Opinion, fill: Callable[[], Draft]) -> Draft:
        """The nearest template's call, or the router's own, which `fill` gives."""
        is_of_another_corpus = opinion.confident and opinion.ranking[0] not in self._templates.other_examples
        if is_of_another_corpus and self._matches and self._matches[0].opens_wild:
            return fill()  # "… in 5 minutes" would take the requests of every route.
        if (nearest := self.nearest(opinion)) and not nearest.flaws:
            return nearest
        guess = fill()
        if self._is_vouched_for(guess) and (opinion.confident or not nearest):
            return guess
        return self._with_found_names(guess, opinion) or nearest or guess._replace(flaws=(*guess.flaws, _NO_TEMPLATE))

    def covers(self, start: int, rest: str, *, is_a_request: bool) -> bool:
        """Whether a template reads the text as one request, across a joint that begins there and has this after it.

        Not so in "play jazz and close the blinds", where its wildcard has taken a second one.
        `is_a_request` says that the rest is worded as one, which may be of a route that has no template.
        """
        if not self._matches:
            return False
        if strange := [edit for edit in self._matches[0].edits if edit.strange]:
            is_a_pause = not WORD.search(self._text, start, len(self._text) - len(rest))
            return is_a_pause and all(map(self._is_a_remark, strange))
        if not (wild := next((one for one in self._matches[0].wild if one.start < start < one.end), None)):
            return True
        if is_a_request and wild.name not in SENTENCES:
            return False
        sides = self._text[wild.start : start], rest
        before, after = (self._templates.matcher.readings(side.strip(), self._known) for side in sides)
        return any(one.is_plain for one in before) or not after or bool(after[0].strange_words or after[0].opens_wild)

    def _is_a_remark(self, edit: Edit) -> bool:
        """Words that no template reads as a request of their own. A greeting may have a template, but no arguments."""
        own = self._templates.matcher.readings(edit.typed, self._known)
        return not own or bool(own[0].strange_words) or (edit.start == 0 and not own[0].arguments)

    def _draft(self, match: Match) -> Draft:
        route, arguments = self._routes[match.route], match.arguments
        missing = tuple(name for name in (route.schema or {}).get("required", ()) if name not in arguments)
        draft = Draft(self._text, route, None, self._known, settled=True, marks=match.marks, implied=match.implied)
        schema = route.schema if route.id in self._templates.with_own_schemas else None
        flaws = {name: flaw for name, one in arguments.items() if schema and (flaw := violation(schema, name, one))}
        valid = {name: value for name, value in arguments.items() if name not in flaws}
        return draft._replace(arguments=valid, missing=missing, flaws=tuple(flaws.values()))

    def _with_found_names(self, guess: Draft, opinion: Opinion) -> Draft | None:
        """Where the user has listed no devices or rooms, those that the router found stand in for them."""
        found = {name: self._text[start:end] for name, start, end, _ in guess.marks if name not in self._known}
        if not found or not opinion.confident or guess.flaws:
            return None
        known = {**self._known, **{name: ValueList((KnownValue(value),)) for name, value in found.items()}}
        return self._templates.read(self._text, known, {guess.route.id: guess.route}).nearest(opinion)

    def _is_vouched_for(self, guess: Draft) -> bool:
        """Sentences that were drawn from templates say nothing of how well the router fills in other wordings.

        To it, "close the front door" is like "close the blinds". Yet that route opens a lock.
        """
        seen = self._templates.other_words.get(guess.route.id)
        if seen is None or not (guess.route.schema or {}).get("properties") or (guess.missing and not self._matches):
            return True
        rest = folded(self._text)
        for mark in reversed(guess.marks):
            rest = f"{rest[: mark.start]} {rest[mark.end :]}"
        words, courtesies = WORD.findall(rest), self._templates.matcher.courtesies
        return not seen.isdisjoint(words) and courtesies.are_all([word for word in words if word not in seen])


def _respells_a_word(match: Match, opinion: Opinion) -> bool:
    return any(edit.letters and len(edit.typed) > SHORT and opinion.is_word(edit.typed) for edit in match.edits)
