"""`godel night`, `godel next` and `godel add --now`."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from godel.axes.refit import REFIT
from godel.axes.turn import Turn
from godel.clock import now
from godel.errors import BadInput
from godel.gate import Gate
from godel.gate.state import GateState
from godel.message import Message
from godel.night.failures import given_up, note_failures
from godel.night.log import record_night
from godel.night.loop import Listener, Turns, take_turns
from godel.night.rotation import next_refit, plan
from godel.night.span import Span, span_at
from godel.settings import Settings, load_settings
from godel.store import Store
from godel.store.leftovers import delete_leftovers
from godel.store.lines import FORGET, LedgerLine
from godel.store.quotes import censor_logs
from godel.store.tables.erasure import is_swept, tainted
from godel.store.tables.nights import Night
from godel.tools.secrets import secrets_of
from godel.trials import slice_reads
from godel.trials.pending import dropped_for, find_pending

if TYPE_CHECKING:
    from godel.parts.runner import Progress


class Next(Message):
    axis: str | None
    proposal: str | None
    level: float | None
    axes: dict[str, str]
    gate_open: bool
    gate: GateState


@dataclass
class NightReport:
    night: Night
    lines: list[LedgerLine] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    test: slice_reads.TestFigure | None = None


def what_next(store: Store) -> Next:
    settings = load_settings(store.home)
    planned, gate = plan(store, settings), _read_gate(settings)
    turn = planned.turn
    return Next(
        axis=turn.axis if turn else None,
        proposal=turn.proposal.name if turn else None,
        level=turn.level if turn else None,
        axes=planned.axes,
        gate_open=gate.open,
        gate=gate,
    )


def is_refit_due(store: Store) -> bool:
    return next_refit(store, load_settings(store.home)) is not None


def refit_standing(store: Store) -> str:
    return plan(store, load_settings(store.home)).axes[REFIT]


def refit_now(store: Store, progress: "Progress | None" = None) -> list[LedgerLine]:
    """The refit panel, by day and without Ray: on each waiting import, and on the lessons."""
    from godel.night.day_crew import DayCrew

    settings, turns = load_settings(store.home), Turns()
    while turn := next_refit(store, settings, turns.sitting_out()):
        turns.lines += filter(None, [DayCrew(store, settings, progress).take(turn)])
    store.erase_traces()
    return turns.lines


def _ignore(_: Turn | LedgerLine) -> None:
    pass


@contextmanager
def night(
    store: Store,
    *,
    skip_gate: bool = False,
    axis: str | None = None,
    seconds: float | None = None,
    dashboard: bool = False,
    listener: Listener = _ignore,
    on_dashboard: Callable[[str, str | None], None] | None = None,
) -> Iterator[NightReport]:
    """Runs a night. Ray, if it was needed, stays up until the block ends."""
    from godel.night.ray_config import load_ray_config

    started, deadline = now(), seconds and time.monotonic() + seconds
    settings, config = load_settings(store.home), load_ray_config(store.home)
    config = config.but(dashboard=config.dashboard or dashboard)
    span = None if skip_gate else span_at(datetime.fromisoformat(started).replace(tzinfo=None), settings.gate)
    failed = given_up(store.home, span) if span and not axis else {}
    has_work = plan(store, settings, axis, failed).turn is not None
    with ExitStack() as stack:
        with _one_night_at_a_time(store):
            gate = None if skip_gate else _read_gate(settings)
            missed = gate is not None and not gate.open
            if not missed and (has_work or not is_swept(store.db)):
                has_work = _erase_first(store) or has_work
            turns = Turns(stopped=f"the gate is shut: {gate.reason}") if gate and missed else Turns(failures=failed)
            if dashboard or (has_work and not missed):
                from godel.actors.launch import ray_crew

                crew = stack.enter_context(
                    ray_crew(store.home, settings, config, use_gate=not skip_gate, deadline=deadline)
                )
                if crew.dashboard and on_dashboard:
                    on_dashboard(*crew.dashboard)
                if dashboard:
                    crew.start_everyone()
                if not missed:
                    turns = take_turns(crew, partial(_tell, store, listener), axis, failed)
                    if turns.stopped:
                        crew.dismiss()
            report = _close_the_night(store, started, span, missed, turns)
        yield report


def _erase_first(store: Store) -> bool:
    """Returns whether the router in force must be replaced."""
    from godel.service import erasure

    erasure.mask_what_is_stored(store)
    erasure.tidy_up(store)
    return bool(tainted(store.db))


def _tell(store: Store, listener: Listener, event: Turn | LedgerLine) -> None:
    """A line that drops a pending trial, or retires variants, belongs to no turn, so the crew does not return it."""
    if isinstance(event, LedgerLine) and (dropped := dropped_for(store, event)):
        listener(dropped)
    listener(event)
    if isinstance(event, LedgerLine) and event.axis == FORGET:
        for line in store.ledger.with_outcome("retired"):
            if line.number == event.number + 1:
                listener(line)


def _close_the_night(store: Store, started: str, span: Span | None, missed: bool, turns: Turns) -> NightReport:
    test = (
        slice_reads.read_test_slice(store)
        if not turns.stopped and slice_reads.is_due(store, span and span.bounds)
        else None
    )
    if not missed:
        _tidy_cache(store, finished=not turns.stopped)
        secrets = secrets_of(store.home)
        turns.failures = {axis: secrets.mask(cause) for axis, cause in turns.failures.items()}
        censor_logs(store.home, secrets)  # Servers print to the log what they like.
        if tainted(store.db) or not is_swept(store.db):
            from godel.service import erasure

            erasure.tidy_up(store)
    if turns.lines:  # It reads the whole ledger, which a night with no work must not wait for.
        delete_leftovers(store)
    night = Night(
        started=started,
        missed=missed,
        trials=sum(line.outcome != "pending" for line in turns.lines),
        adoptions=sum(line.outcome == "adopted" for line in turns.lines),
        reason=_why_it_ended(turns),
    )
    record_night(store, night, span)
    if span:
        note_failures(store.home, span, turns.failures)
    return NightReport(night, turns.lines, turns.failures, test)


def _tidy_cache(store: Store, *, finished: bool) -> None:
    if finished:
        pending = find_pending(store)
        variants = [store.in_force(), *([store.artefacts.variant(pending.variant)] if pending else [])]
        store.cache.keep_encoders([e.digest for variant in variants for e in variant.encoders + variant.fold_encoders])
    store.cache.drop_checkpoints(lambda trial: store.ledger.find(trial) is not None)
    store.erase_traces()


def _why_it_ended(turns: Turns) -> str:
    reasons = [f"the {axis} axis could not build its candidate: {cause}" for axis, cause in turns.failures.items()]
    if turns.lines and all(line.outcome != "adopted" for line in turns.lines):
        judges = dict.fromkeys(v.judge for line in turns.lines for v in line.verdicts if not v.passed)
        reasons.append(f"every candidate was refused (by {', '.join(judges)})")
    if any(line.outcome == "pending" for line in turns.lines):
        reasons.append("one leads without proof and is pending, for `godel review` to settle")
    if turns.stopped:
        reasons.append(turns.stopped)
    elif not turns.failures:
        reasons.append("no proposal is left untried; new examples reopen the search")
    return "; ".join(reasons)


def _read_gate(settings: Settings) -> GateState:
    return Gate(**dict(settings.gate)).check()


@contextmanager
def _one_night_at_a_time(store: Store) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(store.home / "night.lock", timeout=0, mode=0o600)
    try:
        lock.acquire()
    except Timeout:
        raise BadInput(f"another night is running in {store.home}; wait for it to end, or stop it") from None
    try:
        yield
    finally:
        lock.release()
