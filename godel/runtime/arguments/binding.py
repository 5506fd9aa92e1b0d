"""Putting a call's values together, and saying what it lacks."""

import re
from datetime import datetime

from pydantic import JsonValue

from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.known.lists import list_for
from godel.runtime.arguments.locating import located
from godel.runtime.arguments.marks import Annotation, Mark
from godel.runtime.arguments.parsers.moments import Habits, from_iso, moment_in
from godel.runtime.arguments.schemas.signatures import Signature
from godel.runtime.arguments.schemas.validation import breach, same, shown, validator
from godel.runtime.arguments.typed_values import Read, read

_UNSEEN = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e]")


def bound(draft: Draft, signature: Signature) -> Draft:
    draft = _with_dates_marked(draft, signature) if draft.settled and draft.implied else draft
    marks: list[Mark] = []
    found: dict[str, list[JsonValue]] = {}
    flaws: dict[str, str] = {}
    for mark in draft.marks:
        value, flaw = _value_of(mark, draft, signature)
        marks.append(Mark(mark.name, mark.start, mark.end, value))
        values = found.setdefault(mark.name, [])
        values += [value] * (not any(same(value, one) for one in values))
        if isinstance(value, str) and _UNSEEN.search(value):
            flaw = f"its {mark.name} holds a control character"
        if flaw:
            flaws.setdefault(mark.name, flaw)
    # No schema that is inferred takes null, which a lesson gives for what its call lacks.
    implied = {name: one for name, one in draft.implied.items() if one is not None or name in signature.declared_names}
    given = {**draft.earlier, **implied}
    for name, values in found.items():
        parameter = signature.parameter(name)
        given[name] = values if parameter.is_list or len(values) > 1 else values[0]
        if len(values) > 1 and not parameter.may_be_list:
            flaws.setdefault(name, f"it gives {name} twice, {shown(values[0])} and {shown(values[1])}")
    for name, value in given.items():
        if name not in flaws and (flaw := breach(signature.parameter(name).schema, name, value, signature.draft)):
            flaws[name] = flaw
    arguments = {name: value for name, value in given.items() if name not in flaws}
    missing = tuple(name for name in signature.required if name not in given)
    reasons = [*draft.flaws, *flaws.values()]
    if not draft.settled:
        lacking = [name for name in signature.unspoken if name not in given and name not in missing]
        reasons += [f"calls of this route mostly have {name}, and the request does not say it" for name in lacking]
    if signature.of_the_whole and not missing and not flaws:
        errors = validator(signature.draft)(signature.of_the_whole).iter_errors(arguments)
        reasons += [f"its arguments do not go together: {error.message[:200]}" for error in errors][:1]
    return draft._replace(marks=tuple(marks), arguments=arguments, missing=missing, flaws=tuple(reasons))


def _value_of(mark: Mark, draft: Draft, signature: Signature) -> Read:
    parameter, letters = signature.parameter(mark.name), draft.text[mark.start : mark.end]
    if mark.value is None:
        return read(letters, parameter, list_for(draft.known, mark.name), signature.language, draft.now)
    if not isinstance(mark.value, str):
        return Read(mark.value)
    if from_iso(mark.value):
        return Read(_as_of_now(mark.value, letters, parameter.habits, draft, signature))
    if parameter.kind in ("text", "choice") or mark.value in parameter.members:
        return Read(mark.value)
    return read(mark.value, parameter, None, signature.language, draft.now)


def _with_dates_marked(draft: Draft, signature: Signature) -> Draft:
    if not (dates := {name: value for name, value in draft.implied.items() if from_iso(value)}):
        return draft
    return draft._replace(marks=located(draft.text, Annotation(draft.marks, dates), {}, signature.language).marks)


def _as_of_now(value: str, letters: str, habits: Habits, draft: Draft, signature: Signature) -> str:
    """A lesson's "tomorrow" is another day each day. The value keeps its shape."""
    taught, said = from_iso(value), moment_in(letters, signature.language, draft.now or datetime.now(), habits)
    if not (taught and said and said.day and said.relative):
        return value
    day, clock = (value[:11], value[11:]) if taught.day else ("", value)
    if said.counted and said.clock is not None and clock:
        now = datetime.combine(said.day, said.clock)
        zone = taught.clock.tzinfo if taught.clock else None
        now = now.astimezone(zone) if zone else now.replace(tzinfo=None)
        return now.isoformat() if day else now.time().isoformat()
    return f"{said.day}{day[10:]}{clock}" if day else value
