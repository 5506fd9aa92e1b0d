"""A decision in words."""

import json
from collections.abc import Mapping

from godel.runtime.decision import Decision

_REASONS = {
    "forbidden": "it forbids something",
    "not_a_request": "it does not ask for the action",
    "language": "the router cannot read its language",
    "too_long": "it is far longer than any example",
    "unsure": "not sure enough",
}


def decision_in_words(decision: Decision) -> str:
    if decision.best is None:
        return "no route (none is on offer)"
    if not decision.calls:
        why = _REASONS.get(decision.reason or "")
        return f"no route ({f'{why}; ' if why else ''}the nearest is {decision.best})"
    state = "ready" if decision.ready else f"not ready: {_why_not_ready(decision)}"
    calls = "; then ".join(call_in_words(call.route, call.arguments) for call in decision.calls)
    return f"{calls} ({decision.confidence:.0%}, {state})"


def call_in_words(route: str, arguments: Mapping[str, object]) -> str:
    return " ".join([route, *(argument_in_words(name, value) for name, value in arguments.items())])


def argument_in_words(name: str, value: object) -> str:
    return f"{name}={json.dumps(value, ensure_ascii=False)}"


def _why_not_ready(decision: Decision) -> str:
    whys = [] if decision.reason == "missing" else [_REASONS.get(decision.reason or "", "no route fits all of it")]
    if decision.reason == "unsure":
        whys = ["unsure of the arguments or of words left over" if decision.confident else "unsure"]
    for call in decision.calls:
        if call.missing:
            whys.append(f"{'' if decision.route else f'{call.route} is '}missing {', '.join(call.missing)}")
    return "; ".join(whys)
