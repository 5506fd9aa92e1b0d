"""`after=`: the decision that a request follows. It comes back through the caller, so nothing in it is trusted."""

from collections.abc import Mapping
from typing import Any

from pydantic import ConfigDict, Field, JsonValue, ValidationError
from pydantic_core import from_json

from godel.errors import BadInput, first_problem
from godel.message import Message
from godel.runtime.arguments.draft import Draft
from godel.runtime.decision import Call, Decision, Reason
from godel.runtime.model import Model
from godel.runtime.request import Earlier, Request
from godel.runtime.terms import Terms
from godel.tools.plain_json import plain_json

After = Decision | Mapping[str, Any] | str
"""A decision, or its JSON."""

_MOST_CALLS, _MOST_NAMES = 20, 200


class _Call(Message):
    model_config = ConfigDict(extra="ignore")

    route: str | None
    missing: tuple[str, ...] = Field(max_length=_MOST_NAMES)
    arguments: dict[str, JsonValue] = Field({}, max_length=_MOST_NAMES)


class _Decision(_Call):
    reason: Reason | None = None
    calls: tuple[_Call, ...] = Field((), max_length=_MOST_CALLS)


def earlier_call(after: After) -> Earlier | None:
    """The first call that lacks something, with the calls around it."""
    decision = after if isinstance(after, Decision) else _read(after)
    given = decision.calls if decision.route is None else [decision]
    calls = [Call(route=one.route, arguments=one.arguments, missing=one.missing) for one in given if one.route]
    for at, call in enumerate(calls):
        if call.missing:
            is_sound = decision.reason in (None, "missing")
            return Earlier(call.route, call.missing, call.arguments, is_sound, (*calls[:at],), (*calls[at + 1 :],))
    return None


def is_answer(request: Request, decision: Decision) -> bool:
    """Whether the text was read as the answer to what was missing, and not as a new request."""
    if (after := request.after) is None:
        return False
    routes = [call.route for call in decision.calls]
    return routes in ([after.route], [*(c.route for c in after.before), after.route, *(c.route for c in after.behind)])


def with_other_calls(model: Model, terms: Terms, request: Request, decision: Decision) -> Decision:
    """An answer to one of several calls gives them all again."""
    after = request.after
    if not after or not (after.before or after.behind) or decision.route != after.route:
        return decision
    before, behind = ([_checked(model, terms, request, call) for call in side] for side in (after.before, after.behind))
    calls = tuple(call for call, _ in (*before, (decision.calls[0], True), *behind) if call)
    reason = decision.reason if all(is_sound for _, is_sound in before + behind) else "unsure"
    missing = tuple(dict.fromkeys(name for call in calls for name in call.missing))
    reason = reason or ("missing" if missing else None)
    several: dict[str, object] = {"route": None, "best": calls[0].route, "arguments": {}} if len(calls) > 1 else {}
    return decision.but(calls=calls, missing=missing, ready=reason is None, reason=reason, **several)


def _checked(model: Model, terms: Terms, request: Request, call: Call) -> tuple[Call | None, bool]:
    """As its schema and the known values let it stand, and whether that is as it was given. None if not on offer."""
    route = next((route for route in terms.routes.values() if route.name == call.route), None)
    if route is None:
        return None, False
    column, known = model.council.column_of.get(route.id), {**terms.known, **request.values}
    draft = Draft("", route, column, known, request.now, earlier=call.arguments, settled=True)
    draft = model.council.fill(draft, model.council.batch([""], {}), 0)
    checked = Call(route=route.name, arguments=dict(draft.arguments), missing=draft.missing)
    return checked, not draft.flaws and checked.arguments == call.arguments


def _read(after: object) -> _Decision:
    fix = "give the earlier decision, or its JSON with route, missing and arguments"
    if isinstance(after, str):
        try:
            after = from_json(after)
        except (ValueError, TypeError) as error:
            raise BadInput(f"after is not JSON ({error}); {fix}") from None
    if not isinstance(after, Mapping):
        raise BadInput(f"after is a {type(after).__name__}; {fix}")
    several: dict[str, Any] = {"route": None, "missing": ()} if after.get("calls") else {}
    try:
        return _Decision.model_validate(plain_json(several | dict(after), "after"))
    except ValidationError as error:
        raise BadInput(f"in after, {first_problem(error)}; {fix}") from None
