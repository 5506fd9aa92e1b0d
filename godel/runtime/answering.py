"""A text that follows a question for missing arguments: is it the answer, or a new request?"""

from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.marks import text_outside
from godel.runtime.cautions import Caution
from godel.runtime.model import Model
from godel.runtime.phrasing.prohibitions import prohibitions
from godel.runtime.request import Earlier
from godel.runtime.route import NO_ROUTE
from godel.runtime.terms import Terms
from godel.runtime.weigh import Choice, weigh
from godel.texts import tidy

_MOST_WORDS_IN_A_NAME = 4


def may_answer(text: str, after: Earlier, choice: Choice) -> bool:
    """`choice` is the router's for the text by itself."""
    is_foreign = choice.caution == Caution.LANGUAGE and len(text.split()) > _MOST_WORDS_IN_A_NAME
    # The detector makes anything of a bare name, so it counts only beside a route that the text is near.
    forbids = choice.caution == Caution.FORBIDS and (choice.in_scope or bool(prohibitions(text)))
    return bool(after.missing) and choice.caution != Caution.TOO_LONG and not (is_foreign or forbids)


def as_an_answer(model: Model, terms: Terms, answer: Draft, choice: Choice, alone: Draft | None) -> Draft | None:
    """`answer` is the text filled in for the route that asked, and `alone` for `choice`. None for a new request."""
    if lacking := [name for name in answer.asked if name not in answer.arguments]:
        answer = answer._replace(missing=tuple(dict.fromkeys((*lacking, *answer.missing))))
    if answer.marks and not any(mark.name in answer.asked for mark in answer.marks):
        answer = answer._replace(flaws=(*answer.flaws, "it gives other values than those that were asked for"))
    if choice.route in (NO_ROUTE, answer.route.id):
        return answer
    if _is_new(model, terms, answer, choice):
        return None
    if choice.confident and alone and not alone.marks:  # To the other route, these words are no value.
        return answer._replace(flaws=(*answer.flaws, f"it may as well ask for {alone.route.name}"))
    return answer


def _is_new(model: Model, terms: Terms, answer: Draft, other: Choice) -> bool:
    """A bare "kitchen" may lie near another route. "Lights off in the kitchen" does so without the value too."""
    if not (values := [mark for mark in answer.marks if mark.name in answer.asked]):
        return other.confident or set(answer.missing) >= set(answer.asked)
    without = weigh(model, terms, [tidy(text_outside(answer.text, values))]).answers
    return bool(without.in_scope[0] and without.best[0] != answer.route.id)
