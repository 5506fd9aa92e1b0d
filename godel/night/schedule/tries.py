"""What the job does each time that its scheduler starts it."""

import os
from datetime import datetime
from pathlib import Path

from godel.night.log import record_night
from godel.night.span import last_window, span_at
from godel.settings import GateSettings, load_settings
from godel.store import Store
from godel.store.tables.nights import Night

LOG = "night.log"
LOG_BYTES = 500_000


def last_try(home: Path) -> datetime | None:
    """Every try touches the log, even one that has nothing to say."""
    log = home / LOG
    return datetime.fromtimestamp(log.stat().st_mtime) if log.is_file() else None


def begin_try(store: Store) -> bool:
    """Sends this process's output to the log, and says whether it is time for a night."""
    previous = last_try(store.home)
    _print_to(store.home / LOG)
    os.chdir(store.home)
    return is_night(store, datetime.now(), previous)


def is_night(store: Store, moment: datetime, previous_try: datetime | None) -> bool:
    """The first try after a window that saw none records that night as missed."""
    gate = load_settings(store.home).gate
    if span_at(moment, gate).quiet:
        return True
    window = last_window(moment, gate)
    if previous_try and previous_try < window.began:
        reason = f"the job did not run in the quiet window {window_in_words(gate)}; was the machine off or asleep?"
        record_night(store, Night(started=window.began.astimezone().isoformat(), missed=True, reason=reason), window)
    return False


def window_in_words(gate: GateSettings) -> str:
    return "all day" if gate.start == gate.end else f"{gate.start:%H:%M}-{gate.end:%H:%M}"


def _print_to(log: Path) -> None:
    if log.is_file() and log.stat().st_size > LOG_BYTES:
        log.replace(log.with_name(f"{LOG}.1"))
    log.touch(mode=0o600)
    with log.open("ab") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
