"""What a call leaves unused: an exception, a condition, a time, a quantity, a known value, a second thing,
another verb or a unit."""

import re
from collections.abc import Iterator
from enum import IntFlag
from functools import cached_property, partial

from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.known.lists import list_for
from godel.runtime.arguments.marks import Mark, mark_at
from godel.runtime.phrasing.commands import Form, form_of, word_key, word_set
from godel.runtime.phrasing.qualifiers import Kind, lowered, qualifiers
from godel.runtime.phrasing.vouching import Frame
from godel.runtime.stage import Batch, Stage
from godel.sandbox.cues import words

ANY_ROUTE = -1
ANOTHER_ACTION = "another action"
AND = re.compile(r" (?<!ahead )(?:and|und|&|plus|sowie|as well as) (?:(?:also|auch|in|on|the|my|im|die|das|den|der) )*")
_DEFINITE = word_set("the my die das den der")
_PARTICLES = word_set("on off up down out an aus auf zu ab")
_PEOPLE = word_set("me you us him her myself mich uns")
_WISHES = word_set("want need would")
_SENTENCES = (Form.STATEMENT, Form.QUESTION)
_WORDS_OF_A_THING = 3
# What follows is somebody else's to read.
_MESSAGE = re.compile(
    r"\b(?:text|tell (?!me\b)|message|e?mail|reply|write|remind|note|sag|schreib).*?\b(?:that|saying|say|dass) "
)
# The route's examples let such a question through, and a condition is part of what it wants to know.
_INQUIRY = re.compile(r"(?:how (?:do i|can i|many|much)|do i (?:need|have)|what (?:do|should) i)\b")


class Care(IntFlag):
    ACTS = 1
    """Its examples are not mostly questions or complaints."""
    TAKES_ARGUMENTS = 2
    IS_MARKED = 4
    """Its examples say what their arguments are, if only that they have none."""
    IS_WORDED = 8
    """It took arguments when it was fitted, so its frames' keys are kept."""


class LeftoversStage(Stage):
    kind, place = "leftovers", 230

    @cached_property
    def _seen(self) -> set[int]:
        return set(self.weights["leftovers.seen"].tolist())

    @cached_property
    def _care(self) -> list[Care]:
        return list(map(Care, self.weights["leftovers.care"].tolist()))

    def fill(self, draft: Draft, batch: Batch, row: int) -> Draft:
        if draft.settled or draft.taught:
            return draft
        care = Care.ACTS if draft.column is None else self._care[draft.column]
        acts = Care.ACTS in care and not draft.route.read_only
        takes = Care.TAKES_ARGUMENTS in care or bool((draft.route.schema or {}).get("properties"))
        if not acts and not takes:
            return draft
        text = lowered(draft.text)
        found = [*self._qualifiers(draft, text, acts, takes), *self._additions(draft, text, acts)]
        if takes or Care.IS_MARKED in care:
            found += self._known_values(draft)
        if Care.IS_WORDED in care:
            found += self._not_vouched_for(draft, acts)
        flaws = (
            f'"{draft.text[start:end].strip()}" may be {what} that the call leaves out' for start, end, what in found
        )
        return draft._replace(flaws=(*draft.flaws, *flaws)) if found else draft

    def _shows(self, draft: Draft, what: str) -> bool:
        """Whether the route's examples have it outside their marks."""
        return draft.column is not None and word_key(draft.column, what) in self._seen

    def _holds(self, name: str, what: str) -> bool:
        return word_key(ANY_ROUTE, f"{name} {what}") in self._seen

    def _not_vouched_for(self, draft: Draft, acts: bool) -> Iterator[tuple[int, int, str]]:
        frame, shows = Frame(draft.text, draft.marks), partial(self._shows, draft)
        if verb := frame.other_action(shows) if acts and not draft.asked else None:
            yield *verb, ANOTHER_ACTION
        yield from ((*place, Kind.EXCEPTION) for place in frame.excluded(shows))
        for mark in draft.marks:
            if isinstance(mark.value, int | float):
                places = (place for place in frame.beside(mark, shows) if not verb or place[0] != verb[0])
                yield from ((*place, "a unit, a bound or a change") for place in places)
        if thing := frame.other_thing(shows) if acts and not draft.asked and not verb else None:
            yield *thing, "another thing"
        yield from ((*place, "a value") for place in (frame.unmarked_places(shows) if acts else ()))

    def _qualifiers(self, draft: Draft, text: str, acts: bool, takes: bool) -> Iterator[tuple[int, int, str]]:
        for kind, cue, start, end in qualifiers(text):
            if mark := mark_at(draft.marks, start, end):
                is_used = kind == Kind.QUANTITY or self._may_hold(draft, mark, kind)
            else:
                is_used = self._shows(draft, f"<{kind}>") or self._shows(draft, f"<{kind} {cue}>")
                # "It is late, cancel it" takes nothing back where the route cancels.
                is_used = is_used or (cue == "back" and self._shows(draft, words(text[start:end])[0]))
                is_used = is_used or (not takes and bool(_MESSAGE.search(text, 0, start)))
            if not is_used and (kind != Kind.CONDITION or (acts and not _INQUIRY.match(text))):
                yield start, end, kind

    def _may_hold(self, draft: Draft, mark: Mark, kind: Kind) -> bool:
        return not self._holds(mark.name, "<plain>") or self._holds(mark.name, f"<{kind}>") or _is_known(draft, mark)

    def _additions(self, draft: Draft, text: str, acts: bool) -> Iterator[tuple[int, int, str]]:
        for found in AND.finditer(text):
            start, end = found.span()
            before, after = words(text[:start])[-1:], words(text[end:])[:_WORDS_OF_A_THING]
            left, right = mark_at(draft.marks, start - 1, start), mark_at(draft.marks, start + 1, end + 1)
            if not before or not after:
                continue
            if left and right:
                is_second = left == right and self._are_two_values(draft, left, before[0], after[0])
            elif left or right:
                is_second = not self._shows(draft, after[0] if left else before[0])
            else:
                is_second = acts and self._names_another_thing(draft, text, found, before[0], after)
            if is_second:
                yield start, len(text) if (stop := text.find(" ", end)) < 0 else stop, "a second thing"

    def _are_two_values(self, draft: Draft, mark: Mark, *halves: str) -> bool:
        """As "kitchen and hall" are, and "rock and roll" are not."""
        are_values = all(self._holds(mark.name, half) for half in halves)
        return are_values and not self._holds(mark.name, "and") and not _is_known(draft, mark)

    def _names_another_thing(
        self, draft: Draft, text: str, found: re.Match[str], before: str, after: list[str]
    ) -> bool:
        """As "the lights and the heating" does: with a word of another route, or with none of this one's."""
        if before in _PEOPLE or form_of(text[found.end() :]) in _SENTENCES or _MESSAGE.search(text, 0, found.end()):
            return False
        if after[0] in _WISHES:  # "I am going abroad and want to tell my bank" gives a reason, and then the request.
            return form_of(text) != Form.STATEMENT
        strange = [word for word in after if not self._shows(draft, word)]
        if any(word_key(ANY_ROUTE, word) in self._seen for word in strange):
            return True
        was_whole = before in _PARTICLES or word_key(ANY_ROUTE, before) in self._seen
        return strange == after and (was_whole or found[0].split()[-1] in _DEFINITE) and not self._shows(draft, "and")

    def _known_values(self, draft: Draft) -> Iterator[tuple[int, int, str]]:
        for name, known in draft.known.items():
            for start, end, values in known.find(draft.text):
                is_used = mark_at(draft.marks, start, end) or any(
                    draft.implied.get(name) == one.value for one in values
                )
                if not is_used and not all(self._shows(draft, word) for word in words(draft.text[start:end])):
                    yield start, end, f"a known {name}"


def _is_known(draft: Draft, mark: Mark) -> bool:
    known = list_for(draft.known, mark.name)
    return known is not None and any(place[:2] == mark[1:3] for place in known.find(draft.text))
