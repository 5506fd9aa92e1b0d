"""From marks to typed arguments that are valid under the route's schema."""

from typing import Any

from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.schema import violation
from godel.runtime.stage import Batch, Stage


class ArgumentsStage(Stage):
    kind = "arguments"
    place = 220

    def fill(self, draft: Draft, batch: Batch, row: int) -> Draft:
        schema = draft.route.schema or {}
        if not (schema or draft.marks or draft.implied):
            return draft
        marks = tuple(m if m.value is not None else m._replace(value=draft.text[m.start : m.end]) for m in draft.marks)
        found: dict[str, Any] = {}
        for mark in marks:
            found.setdefault(mark.name, []).append(mark.value)
        given = {**draft.earlier, **draft.implied, **{n: v[0] if len(v) == 1 else v for n, v in found.items()}}
        flaws = {name: flaw for name, value in given.items() if (flaw := violation(schema, name, value))}
        return draft._replace(
            marks=marks,
            arguments={name: value for name, value in given.items() if name not in flaws},
            missing=tuple(name for name in schema.get("required", ()) if name not in given),
            flaws=(*draft.flaws, *flaws.values()),
        )
