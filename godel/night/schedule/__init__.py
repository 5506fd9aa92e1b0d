"""`godel schedule`: one night job for each workspace. The job only tries; the gate decides."""

from datetime import date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from godel.errors import BadInput
from godel.message import Message
from godel.night.ray_config import CONFIG_FILE
from godel.night.schedule.cron import Cron
from godel.night.schedule.job import MINUTES_BETWEEN_TRIES, job_for, job_name, secrets_left_out
from godel.night.schedule.launchd import Launchd
from godel.night.schedule.scheduler import Definition, Scheduler
from godel.night.schedule.systemd import Systemd
from godel.night.schedule.tries import LOG, last_try, window_in_words
from godel.settings import GateSettings, Settings, load_settings
from godel.store import Store

# In order of preference.
SCHEDULERS: dict[str, Scheduler] = {"launchd": Launchd(), "systemd": Systemd(), "cron": Cron()}


class Schedule(Message):
    home: str
    installed: bool
    scheduler: str | None
    definition: Definition
    every_minutes: int
    window: str
    log: str
    last_try: str | None
    notes: list[str]


class _Found(NamedTuple):
    jobs: dict[str, Definition]
    """By scheduler."""
    unreadable: list[BadInput]


def show(store: Store) -> Schedule:
    home, settings = store.home.resolve(), load_settings(store.home)
    found, tried = _find(home), last_try(home)
    kind = next(iter(found.jobs), None)
    return Schedule(
        home=str(home),
        installed=kind is not None,
        scheduler=kind,
        definition=found.jobs[kind] if kind else {},
        every_minutes=MINUTES_BETWEEN_TRIES,
        window=window_in_words(settings.gate),
        log=str(home / LOG),
        last_try=tried.astimezone().isoformat(timespec="seconds") if tried else None,
        notes=_notes(home, settings, SCHEDULERS[kind], found.jobs[kind]) if kind else list(map(str, found.unreadable)),
    )


def preview(store: Store, kind: str | None = None) -> tuple[str, Definition]:
    """The scheduler that `install` would use, and what it would write."""
    home = store.home.resolve()
    kind = _choose(kind, _find(home))
    return kind, SCHEDULERS[kind].define(job_for(home, load_settings(home)))


def install(store: Store, kind: str | None = None) -> bool:
    """Whether anything changed. A job that another scheduler had is moved."""
    home = store.home.resolve()
    job, found = job_for(home, load_settings(home)), _find(home)
    kind = _choose(kind, found)
    scheduler = SCHEDULERS[kind]
    if not scheduler.is_available():
        raise BadInput(f"{kind} does not answer for this user; choose another with --scheduler, or use --print")
    outdated = found.jobs.pop(kind, None) != scheduler.define(job) or not scheduler.is_active(job.name)
    if outdated:
        scheduler.install(job)
    for other in found.jobs:
        SCHEDULERS[other].remove(job.name)
    return outdated or bool(found.jobs)


def remove(home: Path) -> list[str]:
    """The schedulers that had the job. The workspace itself may be gone."""
    home = home.resolve()
    found = _find(home)
    if found.unreadable and not found.jobs:
        raise found.unreadable[0]
    for kind in found.jobs:
        SCHEDULERS[kind].remove(job_name(home))
    return list(found.jobs)


def _find(home: Path) -> _Found:
    found = _Found({}, [])
    for kind, scheduler in SCHEDULERS.items():
        try:
            if definition := scheduler.installed(job_name(home)):
                found.jobs[kind] = definition
        except BadInput as error:  # A user who is barred from cron can still have a timer.
            found.unreadable.append(error)
    return found


def _choose(asked: str | None, found: _Found) -> str:
    if asked is not None:
        if asked not in SCHEDULERS:
            raise BadInput(f"--scheduler got {asked!r}; give one of {', '.join(SCHEDULERS)}")
        return asked
    for kind in (*found.jobs, *SCHEDULERS):
        if SCHEDULERS[kind].is_available():
            return kind
    raise BadInput(
        "there is no systemd user manager, crontab or launchctl here; install cron, "
        "or see the job with `godel schedule install --print --scheduler cron`"
    )


def _notes(home: Path, settings: Settings, scheduler: Scheduler, installed: Definition) -> list[str]:
    notes = scheduler.caveats()
    if not scheduler.is_active(job_name(home)):
        notes.append("the job is not active; `godel schedule install` starts it")
    if _differs(home, settings, scheduler, installed):
        notes.append("the job was edited, or has another Python or environment; `godel schedule install` renews it")
    if _is_short(settings.gate):
        notes.append(f"the quiet window is under {MINUTES_BETWEEN_TRIES} minutes, so every try may miss it; widen it")
    if secrets := secrets_left_out(settings):
        notes.append(f"secrets are not copied into the job; set {', '.join(secrets)} in the scheduler's environment")
    if Path(CONFIG_FILE).is_file() and not (home / CONFIG_FILE).is_file():
        notes.append(f"the job does not read ./{CONFIG_FILE}; copy it into the workspace")
    return notes


def _differs(home: Path, settings: Settings, scheduler: Scheduler, installed: Definition) -> bool:
    try:
        return scheduler.define(job_for(home, settings)) != installed
    except BadInput:
        return True


def _is_short(gate: GateSettings) -> bool:
    length = (datetime.combine(date.min, gate.end) - datetime.combine(date.min, gate.start)) % timedelta(days=1)
    return timedelta(0) < length < timedelta(minutes=MINUTES_BETWEEN_TRIES)
