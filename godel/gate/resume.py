"""Counts waking from suspend as input.

Opening a lid presses no key, so the idle counters can carry on from where they were while the user is
already looking at the screen.
"""

import math
import sys
import time
from collections.abc import Callable

from godel.gate.readings import Idle

# The two clocks are not read at the same instant, so their difference jitters on a busy machine.
_SHORTEST_SUSPEND_SECONDS = 2.0


def seconds_suspended() -> float:
    """A figure that grows only during suspend: a clock that counts it, less one that does not."""
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME) - time.monotonic()
    if sys.platform == "darwin":
        return time.clock_gettime(time.CLOCK_MONOTONIC) - time.clock_gettime(time.CLOCK_UPTIME_RAW)
    return 0.0


class ResumeWatch:
    """Sees only a suspend between its own readings, so a job that a timer woke the machine for can run."""

    def __init__(self, suspended: Callable[[], float]) -> None:
        self._suspended = suspended
        self._last = math.inf
        self._resumed_at = -math.inf

    def idle(self) -> Idle:
        suspended = self._suspended()
        if suspended - self._last > _SHORTEST_SUSPEND_SECONDS:
            self._resumed_at = time.monotonic()
        self._last = suspended
        return Idle(time.monotonic() - self._resumed_at, "woke from suspend")
