"""What is kept of a decision until its label comes. It holds none of the request's words."""

from collections.abc import Mapping
from typing import Self

from godel.message import Message
from godel.runtime.arguments.marks import Annotation, Arguments, Mark
from godel.runtime.decision import Decision
from godel.runtime.route import NO_ROUTE, Route, route_named
from godel.store.tables.episodes import canonical
from godel.texts import fingerprint


class Served(Message):
    route: int
    ready: bool
    several: bool = False
    marks: tuple[tuple[str, int, int], ...] = ()
    """In the tidy text."""
    arguments: dict[str, str] = {}
    """A hash of each."""
    is_out_of_fold: bool = False
    whole: bool | None = None
    """Out of fold, this is all that is known of its arguments."""

    @classmethod
    def of(cls, decision: Decision, text: str, routes: Mapping[int, Route]) -> Self:
        from godel.service.scoring import marks_of

        return cls(
            route=route.id if (route := route_named(routes, decision.route)) else NO_ROUTE,
            ready=decision.ready,
            several=len(decision.calls) > 1,
            marks=tuple((name, start, end) for name, start, end, _ in marks_of(decision, text)),
            arguments=_hashed(decision.arguments),
        )

    def has_the_arguments(self, text: str, truth: Annotation) -> bool | None:
        # Here, since `status` must start quickly.
        from godel.runtime.arguments.wholeness import is_whole
        from godel.service.scoring import as_draft

        if self.is_out_of_fold:
            return self.whole
        hashed = truth if truth.arguments is None else truth._replace(arguments=_hashed(truth.arguments))
        return is_whole(as_draft(text, tuple(Mark(*mark) for mark in self.marks), self.arguments), hashed)


def _hashed(arguments: Arguments) -> dict[str, str]:
    return {
        name: fingerprint(canonical(int(value) if isinstance(value, float) and value.is_integer() else value))
        for name, value in arguments.items()
    }
