"""`after=`: the decision that a request follows. It comes back through the caller, so nothing in it is trusted."""

from collections.abc import Mapping
from itertools import compress
from typing import Any

from pydantic import ConfigDict, Field, JsonValue, ValidationError
from pydantic_core import from_json

from godel.errors import BadInput, first_problem
from godel.message import Message
from godel.runtime.arguments.known.lists import KnownValues, ValueList, list_for
from godel.runtime.arguments.schemas.signatures import Signature, signatures_of
from godel.runtime.arguments.schemas.validation import breach, same
from godel.runtime.decision import Call, Decision, Reason
from godel.runtime.model import Model
from godel.runtime.request import Earlier, Request
from godel.runtime.route import route_named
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


def checked(model: Model, terms: Terms, request: Request) -> Request:
    """Without the routes that are not on offer, and the arguments that cannot be. If it had any, it is not sound."""
    if (after := request.after) is None:
        return request
    known, asked = (
        {**terms.known, **request.values},
        Call(route=after.route, arguments=dict(after.arguments), missing=()),
    )
    given = [*after.before, asked, *after.behind]
    signatures = [_signature(model, terms, call.route) for call in given]
    calls = [_valid(call, signature, known) for call, signature in zip(given, signatures, strict=True)]
    at = len(after.before)
    missing = tuple(name for name in after.missing if (own := signatures[at]) and name in own.parameters)
    is_sound = (
        after.sound
        and missing == after.missing
        and all(
            signature and call.arguments == one.arguments
            for call, one, signature in zip(calls, given, signatures, strict=True)
        )
    )
    before, behind = (tuple(compress(calls[side], signatures[side])) for side in (slice(at), slice(at + 1, None)))
    return request._replace(
        after=Earlier(after.route, missing or calls[at].missing, calls[at].arguments, is_sound, before, behind)
    )


def with_other_calls(request: Request, decision: Decision) -> Decision:
    """An answer to one of several calls gives them all again."""
    after = request.after
    if not after or not (after.before or after.behind) or decision.route != after.route:
        return decision
    calls = (*after.before, *decision.calls, *after.behind)
    missing = tuple(dict.fromkeys(name for call in calls for name in call.missing))
    reason = decision.reason or ("missing" if missing else None)
    return decision.but(
        route=None, best=calls[0].route, arguments={}, calls=calls, missing=missing, ready=reason is None, reason=reason
    )


def _signature(model: Model, terms: Terms, name: str) -> Signature | None:
    """None for a route that is not on offer."""
    if (route := route_named(terms.routes, name)) is None:
        return None
    signatures = signatures_of(model.council.weights)
    return signatures.of(route, model.council.column_of.get(route.id)) or Signature(route, {}, signatures.language)


def _valid(call: Call, signature: Signature | None, known: KnownValues) -> Call:
    if signature is None:
        return call
    kept = {
        name: value
        for name, value in call.arguments.items()
        if name in signature.parameters
        and not breach(signature.parameters[name].schema, name, value, signature.draft)
        and _may_be(value, list_for(known, name))
    }
    return call.but(arguments=kept, missing=tuple(name for name in signature.required if name not in kept))


def _may_be(value: JsonValue, known: ValueList | None) -> bool:
    if known is None or not known.closed:
        return True
    if isinstance(value, list):
        return all(_may_be(one, known) for one in value)
    return any(same(value, one.value) for one in known.values) or any(not p.values for p in known.find(str(value)))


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
        first = error.errors()[0]
        lack = f'after has no field "{".".join(map(str, first["loc"]))}"' if first["type"] == "missing" else None
        raise BadInput(f"{lack or f'in after, {first_problem(error)}'}; {fix}") from None
