"""Turns readings into the gate's three conditions."""

import math
from collections.abc import Callable
from datetime import datetime, time

from godel.gate import platforms
from godel.gate.readings import Idle, Power, Unreadable
from godel.gate.resume import ResumeWatch, seconds_suspended
from godel.gate.state import GateCondition, GateState

_SKIP_GATE = "run `godel night --now` to skip the gate"
_SKIP_INPUT = "set idle_minutes = 0 under [gate] in godel.toml"


class Gate:
    """Open inside the quiet window, after `idle_minutes` without input, on mains power.

    The window is local wall time and may wrap midnight; `start == end` is all day. With
    `idle_minutes == 0` input is not read. Poll one gate: a new one does not know of an earlier suspend.
    """

    def __init__(
        self,
        start: time,
        end: time,
        idle_minutes: float,
        *,
        now: Callable[[], datetime] = datetime.now,
        read_idle: Callable[[], Idle] = platforms.read_idle,
        read_power: Callable[[], Power] = platforms.read_power,
        suspended: Callable[[], float] = seconds_suspended,
    ) -> None:
        if start.tzinfo or end.tzinfo:
            raise ValueError(f"start and end must be local times without an offset, got {start} and {end}")
        if not 0 <= idle_minutes < math.inf:
            raise ValueError(f"idle_minutes must be finite and 0 or more, got {idle_minutes}")
        self._start = start
        self._end = end
        self._idle_minutes = idle_minutes
        self._now = now
        self._read_idle = read_idle
        self._read_power = read_power
        self._resume = ResumeWatch(suspended)

    def check(self) -> GateState:
        """Read all three conditions. Never raises: one that cannot be read is not met."""
        return GateState(
            conditions=(
                _condition("window", self._window, _SKIP_GATE),
                _condition("input", self._input, _SKIP_INPUT, _SKIP_GATE),
                _condition("power", self._power, _SKIP_GATE),
            )
        )

    def _window(self) -> tuple[bool, str]:
        # Only clock faces are compared, so a daylight-saving change cannot shift the window.
        now, start, end = self._now().time(), self._start, self._end
        if start == end:
            return True, f"it is {now:%H:%M}, and the quiet window is all day"
        inside = start <= now < end if start < end else not end <= now < start
        where = "inside" if inside else "outside"
        return inside, f"it is {now:%H:%M}, {where} the quiet window {start:%H:%M}-{end:%H:%M}"

    def _input(self) -> tuple[bool, str]:
        if self._idle_minutes == 0:
            return True, "input is not read (idle_minutes = 0)"
        idle = min(self._read_idle(), self._resume.idle(), key=lambda idle: idle.seconds)
        required = f"{self._idle_minutes:g} min required"
        if idle.seconds == math.inf:
            return True, f"idle ({idle.source}), {required}"
        # Rounded down, so that a shut gate never shows the required figure.
        minutes = math.floor(idle.seconds / 6) / 10
        return idle.seconds >= self._idle_minutes * 60, f"idle for {minutes} min ({idle.source}), {required}"

    def _power(self) -> tuple[bool, str]:
        power = self._read_power()
        source = "mains" if power.on_mains else "battery"
        return power.on_mains, f"on {source} ({power.detail}), mains required"


def _condition(name: str, read: Callable[[], tuple[bool, str]], *fixes: str) -> GateCondition:
    try:
        met, reason = read()
    except Unreadable as error:
        met, reason = False, _unread(name, str(error), error.fix, *fixes)
    except Exception as error:
        met, reason = False, _unread(name, f"{type(error).__name__}: {error}", *fixes)
    return GateCondition(name=name, met=met, reason=" ".join(reason.split()))


def _unread(name: str, problem: str, *fixes: str) -> str:
    return f"{name} cannot be read ({problem}): {', or '.join(filter(None, fixes))}"
