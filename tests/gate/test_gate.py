import math
import subprocess
import sys
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from godel.gate import Gate
from godel.gate.readings import Idle, Power, Unreadable
from godel.gate.resume import seconds_suspended


def gate(start=time(2), end=time(6), idle_minutes=15, **readers):
    quiet = {
        "now": lambda: datetime(2025, 1, 1, 3),
        "read_idle": lambda: Idle(3600, "keyboard"),
        "read_power": lambda: Power(True, "AC is online"),
    }
    return Gate(start, end, idle_minutes, **quiet | readers)


def raising(error):
    def read():
        raise error

    return read


def test_opens_when_all_three_conditions_are_met():
    state = gate().check()
    assert state.open
    assert [(condition.name, condition.reason) for condition in state.conditions] == [
        ("window", "it is 03:00, inside the quiet window 02:00-06:00"),
        ("input", "idle for 60.0 min (keyboard), 15 min required"),
        ("power", "on mains (AC is online), mains required"),
    ]


@pytest.mark.parametrize(
    ("reader", "reading", "reason"),
    [
        ("now", datetime(2025, 1, 1, 9), "it is 09:00, outside the quiet window 02:00-06:00"),
        ("read_idle", Idle(899.9, "keyboard"), "idle for 14.9 min (keyboard), 15 min required"),
        ("read_power", Power(False, "unplugged"), "on battery (unplugged), mains required"),
    ],
)
def test_each_condition_alone_shuts_it(reader, reading, reason):
    state = gate(**{reader: lambda: reading}).check()
    assert (state.open, state.reason) == (False, reason)


@pytest.mark.parametrize(
    ("start", "end", "hours"),
    [(2, 6, [2, 3, 4, 5]), (22, 2, [0, 1, 22, 23]), (22, 0, [22, 23]), (4, 4, list(range(24)))],
)
def test_the_window_includes_its_start_and_not_its_end(start, end, hours):
    clock = (datetime(2025, 1, 1, hour) for hour in range(24))
    polled = gate(time(start), time(end), now=lambda: next(clock))
    assert [hour for hour in range(24) if polled.check().open] == hours


@pytest.mark.parametrize(("month", "day", "hours"), [(3, 29, [3, 4, 5]), (10, 25, [2, 2, 3, 4, 5])])
def test_the_window_follows_the_wall_clock_over_daylight_saving_changes(month, day, hours):
    evening = datetime(2025, month, day, 20, tzinfo=UTC)
    night = [(evening + timedelta(hours=n)).astimezone(ZoneInfo("Europe/Berlin")) for n in range(12)]
    assert [moment.hour for moment in night if gate(now=lambda moment=moment: moment).check().open] == hours


def test_exactly_the_required_idle_time_is_enough():
    assert gate(read_idle=lambda: Idle(900, "keyboard")).check().open


def test_a_machine_with_nothing_to_type_on_is_idle():
    state = gate(read_idle=lambda: Idle(math.inf, "no terminal")).check()
    assert state.open
    assert "idle (no terminal), 15 min required" in state.reason


def test_zero_idle_minutes_reads_no_input():
    assert gate(idle_minutes=0, read_idle=lambda: pytest.fail("input was read")).check().open


def test_an_unreadable_input_shuts_it_and_gives_every_fix():
    state = gate(read_idle=raising(Unreadable("no display", "set DISPLAY"))).check()
    assert not state.open
    assert state.reason == (
        "input cannot be read (no display): set DISPLAY, or set idle_minutes = 0 under [gate] in "
        "godel.toml, or run `godel night --now` to skip the gate"
    )


@pytest.mark.parametrize("reader", ["now", "read_idle", "read_power", "suspended"])
def test_a_reader_that_crashes_shuts_it_with_one_line(reader):
    state = gate(**{reader: raising(RuntimeError("two\nlines"))}).check()
    assert not state.open
    assert "RuntimeError: two lines" in state.reason
    assert "godel night --now" in state.reason


def test_waking_from_suspend_counts_as_input():
    polled = gate(suspended=iter([5000.0, 5000.1, 5600.0, 5600.0]).__next__)
    states = [polled.check() for _ in range(4)]
    assert [state.open for state in states] == [True, True, False, False]
    assert "woke from suspend" in states[-1].reason


def test_the_suspend_clock_can_be_read():
    assert math.isfinite(seconds_suspended())


def test_another_platform_stays_shut_and_says_how_to_go_on(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        _, *unread = Gate(time(0), time(0), 15).check().conditions
    assert [(c.met, "win32" in c.reason, "--now" in c.reason) for c in unread] == [(False, True, True)] * 2


@pytest.mark.parametrize("idle_minutes", [-1, math.nan, math.inf])
def test_impossible_idle_minutes_are_refused(idle_minutes):
    with pytest.raises(ValueError, match="idle_minutes"):
        gate(idle_minutes=idle_minutes)


def test_a_time_with_an_offset_is_refused():
    with pytest.raises(ValueError, match="local times"):
        gate(start=time(2, tzinfo=UTC))


def test_importing_it_loads_no_reader():
    heavy = {"jeepney", "numpy", "ray", "godel.gate.linux", "godel.gate.macos"}
    code = f"import sys, godel.gate; assert not {heavy} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True)
