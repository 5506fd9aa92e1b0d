from datetime import datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from godel.gate import Gate
from godel.gate.readings import Power
from godel.night.log import record_night
from godel.night.span import span_at
from godel.settings import GateSettings
from godel.store.tables.nights import Night, recent_nights

LATE = GateSettings(start=time(23), end=time(5))


def tried(store, when, reason, trials=0, adoptions=0, missed=False, gated=True):
    moment = datetime.fromisoformat(f"2030-01-{when}")
    night = Night(
        started=moment.astimezone().isoformat(), missed=missed, trials=trials, adoptions=adoptions, reason=reason
    )
    record_night(store, night, span_at(moment, LATE) if gated else None)


def shown(store):
    return [(n.started[8:16], n.missed, n.trials, n.adoptions, n.reason) for n in reversed(recent_nights(store.db, 9))]


HOURS = st.builds(time, st.integers(0, 23))


@given(HOURS, HOURS, HOURS)
def test_a_span_is_quiet_exactly_when_the_gate_says_so(start, end, face):
    moment = datetime.combine(datetime(2030, 1, 1), face)
    state = Gate(start, end, 0, now=lambda: moment, read_power=lambda: Power(True, "")).check()
    span = span_at(moment, GateSettings(start=start, end=end))
    assert span.quiet == state.open
    assert span.began.time() == (start if span.quiet else end)
    assert timedelta(0) <= moment - span.began < timedelta(days=1)


def test_the_tries_of_one_night_share_a_row_across_midnight(empty):
    tried(empty, "01T23:00", "typing", missed=True)
    tried(empty, "01T23:15", "woken", trials=3, adoptions=1)
    tried(empty, "01T23:45", "typing", missed=True)
    assert shown(empty) == [("01T23:15", False, 3, 1, "woken")]
    tried(empty, "02T00:30", "all refused", trials=2)
    tried(empty, "02T00:45", "nothing to try")
    tried(empty, "02T04:45", "on battery", missed=True)
    assert shown(empty) == [("01T23:15", False, 5, 1, "after it resumed at 00:30, all refused")]


def test_each_night_has_its_own_row_and_tries_by_day_hide_none(empty):
    for when in ("01T23:00", "02T01:00", "02T04:00"):
        tried(empty, when, "on battery", missed=True)
    for hour in range(5, 23):
        tried(empty, f"02T{hour:02}:00", "outside", missed=True)
    tried(empty, "02T23:00", "nothing to try")
    tried(empty, "03T04:00", "typing", missed=True)
    assert [(row[1], row[4]) for row in shown(empty)] == [
        (True, "on battery"),
        (True, "outside"),
        (False, "nothing to try"),
    ]


def test_a_night_that_skips_the_gate_is_one_of_its_own(empty):
    tried(empty, "01T12:00", "first", trials=1, gated=False)
    tried(empty, "01T12:05", "second", gated=False)
    tried(empty, "01T12:10", "outside", missed=True)
    assert [row[4] for row in shown(empty)] == ["first", "second", "outside"]


@pytest.mark.parametrize("wrong", ["01T23:00", "20T23:00"])
def test_a_row_from_a_wrong_clock_swallows_no_night(empty, wrong):
    tried(empty, wrong, "then", trials=1)
    tried(empty, "10T23:00", "tonight")
    assert [row[4] for row in shown(empty)] == ["then", "tonight"]
