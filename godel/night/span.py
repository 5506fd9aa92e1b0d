"""Which night it is. A timer starts `godel night` many times, and the tries in one quiet window are one night."""

from datetime import datetime, time, timedelta
from typing import NamedTuple

from godel.settings import GateSettings

_DAY = timedelta(days=1)


class Span(NamedTuple):
    """A quiet window, or the time between two. Like the gate, it goes by the face of the local clock."""

    began: datetime
    quiet: bool

    @property
    def bounds(self) -> tuple[str, str]:
        """For comparing with stored times. The upper one leaves out what a wrong clock put in the future."""
        return self.began.isoformat(timespec="seconds"), (self.began + _DAY).isoformat(timespec="seconds")


def span_at(moment: datetime, gate: GateSettings) -> Span:
    opened, closed = last_window(moment, gate).began, _last(gate.end, moment)
    return Span(max(opened, closed), quiet=opened >= closed)


def last_window(moment: datetime, gate: GateSettings) -> Span:
    return Span(_last(gate.start, moment), quiet=True)


def _last(face: time, moment: datetime) -> datetime:
    today = datetime.combine(moment.date(), face)
    return today if today <= moment else today - _DAY
