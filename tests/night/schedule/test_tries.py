"""The line that cron is given, run as cron runs it."""

import re
import shutil
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import Mock

import pytest

from godel.axes import AXES
from godel.errors import BadInput
from godel.night import schedule
from godel.night.failures import given_up
from godel.night.schedule.cron import Cron
from godel.night.schedule.job import Job
from godel.night.schedule.tries import LOG_BYTES, is_night
from godel.night.span import Span
from godel.service import nights
from godel.store import Store
from godel.store.tables.nights import recent_nights
from tests.helpers import crew_for, in_place_of_ray

ODD = "a b%c $HOME `touch x` 'd' \"e\" \\% \\\\f #é=\\"
# What each cron makes of a command before the shell sees it.
CRONS = {
    "debian": lambda command: re.sub(r"\\([%\\])|(\\.)|%.*", r"\1\2", command),
    "cronie": lambda command: re.sub(r"\\(%)|(\\.)|%.*", r"\1\2", command),
    "busybox": lambda command: command,
}


def run_as_cron(line, cron="debian"):
    command = CRONS[cron](line.removesuffix("\n").split(" ", 5)[5])
    return subprocess.run(["/bin/sh", "-c", command], env={"PATH": "/usr/bin:/bin"}, timeout=300).returncode


@pytest.mark.parametrize("cron", CRONS)
def test_odd_words_reach_the_command_as_they_are(cron):
    job = Job(Path("/"), ("/bin/sh", "-c", 'printf "%s|%s" "$A" "$0" > got', ODD), {"A": f"~{ODD}"})
    assert run_as_cron(Cron().define(job)["crontab"], cron) == 0
    assert Path("got").read_text() == f"~{ODD}|{ODD}"


def test_the_job_follows_the_window_and_keeps_one_row_and_a_bounded_log(machine, home, tmp_path, monkeypatch):
    user, home = machine("crontab"), shutil.move(home, tmp_path / ODD)
    monkeypatch.setenv("TZ", "FAR-9")
    (tmp_path / "godel.py").write_text("raise SystemExit(7)")
    log, there = home / "night.log", datetime.now(UTC) + timedelta(hours=9)

    def try_with_window(start, end):
        start, end = (f"{there + timedelta(hours=hours):%H:%M}" for hours in (start, end))
        settings = f"[gate]\nstart = '{start}'\nend = '{end}'\nidle_minutes = 0\n[night]\nresting = {list(AXES)}\n"
        (home / "godel.toml").write_text(settings)
        return run_as_cron((user / "crontab").read_text())

    with Store(home) as store:
        schedule.install(store)
        assert try_with_window(1, 2) == 0
        assert (log.read_text(), recent_nights(store.db, 5)) == ("", [])
        assert schedule.show(store).last_try
        assert log.stat().st_mode & 0o077 == 0

        log.write_bytes(b"x" * (LOG_BYTES + 1))
        assert [try_with_window(-1, 1) for _ in range(2)] == [0, 0]
        (night,) = recent_nights(store.db, 5)
        assert night.started.endswith("+09:00")
        assert log.read_text().count(night.reason) == 2
        assert log.stat().st_size < LOG_BYTES < (home / "night.log.1").stat().st_size

        (home / "godel.toml").write_text("[gate")
        assert run_as_cron((user / "crontab").read_text()) == 2
        assert "not valid TOML" in log.read_text()


def test_a_window_that_the_machine_slept_through_is_a_missed_night(empty):
    evening, dawn, morning = datetime(2030, 1, 1, 23), datetime(2030, 1, 2, 5, 45), datetime(2030, 1, 2, 9)
    assert is_night(empty, dawn, evening)
    assert not is_night(empty, morning, dawn)
    assert not is_night(empty, morning, None)
    assert recent_nights(empty.db, 5) == []
    assert not is_night(empty, morning, evening)
    (night,) = recent_nights(empty.db, 5)
    assert (night.started[:16], night.missed, "asleep" in night.reason) == ("2030-01-02T02:00", True, True)


def test_an_axis_that_fails_twice_waits_for_the_next_window(store, monkeypatch):
    opened = f"{datetime.now() - timedelta(hours=1):%H:%M}"
    resting = [axis for axis in AXES if axis != "adapter"]
    (store.home / "godel.toml").write_text(
        f"[gate]\nstart = '{opened}'\nend = '{opened}'\n[night]\nresting = {resting}"
    )
    crew = Mock(plan=crew_for(store).plan, propose=Mock(side_effect=BadInput("no room")))
    start = in_place_of_ray(monkeypatch, crew)
    monkeypatch.setattr(nights, "_read_gate", lambda _: Mock(open=True))

    def starts_after_a_try(**options):
        with nights.night(store, **options) as report:
            assert report.night.reason == "the adapter axis could not build its candidate: no room"
        return start.call_count

    assert [starts_after_a_try() for _ in range(4)] == [1, 2, 2, 2]
    assert starts_after_a_try(skip_gate=True) == 3
    assert given_up(store.home, Span(datetime.now() + timedelta(hours=23), quiet=True)) == {}
