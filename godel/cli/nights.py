"""`godel night` and `godel next`."""

import signal
import sqlite3
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Annotated

import typer

from godel.axes.turn import Turn
from godel.cli.options import Home, Json, open_store, seconds_in
from godel.cli.output import count, say, say_json, say_table
from godel.cli.views import say_left_out, say_line, test_in_words
from godel.errors import BadInput
from godel.service import history, imports, nights
from godel.store import Store
from godel.store.lines import LedgerLine


def night(
    now: Annotated[bool, typer.Option("--now", help="Skip the gate. Never skips a judge.")] = False,
    axis: Annotated[str | None, typer.Option(metavar="A", help="Work on this axis alone.")] = None,
    duration: Annotated[str | None, typer.Option("--for", metavar="30m", help="Stop after this long.")] = None,
    dashboard: Annotated[bool, typer.Option("--dashboard", help="Show Ray's dashboard until Ctrl-C.")] = False,
    home: Home = None,
    json: Json = False,
) -> None:
    """Try changes until the gate shuts or no axis has work."""
    seconds = None if duration is None else seconds_in(duration)
    with (
        open_store(home) as store,
        _owning_up(store),
        nights.night(
            store,
            skip_gate=now,
            axis=axis,
            seconds=seconds,
            dashboard=dashboard,
            listener=partial(_say_event, json),
            on_dashboard=_say_dashboard,
        ) as report,
    ):
        _say_report(report, json)
        for info in [] if json else imports.left_out_imports(store):
            if any(info.line == line.number for line in report.lines):
                say_left_out(info)
        if dashboard and report.night.reason != "interrupted":
            say("The dashboard stays up until Ctrl-C.", err=True)
            with suppress(KeyboardInterrupt):
                signal.signal(signal.SIGINT, signal.default_int_handler)
                threading.Event().wait()
    if report.failures:
        raise typer.Exit(1)


@contextmanager
def _owning_up(store: Store) -> Iterator[None]:
    """Exit status 2 says that nothing has changed, which is untrue once the night has written a line."""
    before = store.ledger.length()
    try:
        yield
    except (BadInput, OSError, sqlite3.Error) as error:
        if not (written := store.ledger.length() - before):
            raise
        say(
            f"godel: the night broke off ({error}). It wrote {count(written, 'ledger line')}, and nothing is undone",
            err=True,
        )
        raise typer.Exit(1) from error


def next_turn(home: Home = None, json: Json = False) -> None:
    """What the next turn would be, and why the gate is open or shut. Changes nothing."""
    with open_store(home) as store:
        upcoming = nights.what_next(store)
    if json:
        say_json(upcoming)
        return
    level = f" (at level {upcoming.level:.2g})" if upcoming.level else ""
    say(f"Next: {upcoming.axis}: {upcoming.proposal}{level}" if upcoming.axis else "Next: no axis has work", bold=True)
    say_table([("", axis, note) for axis, note in upcoming.axes.items()])
    say(f"The gate is {'open' if upcoming.gate_open else 'shut'}", bold=True)
    say_table([("", c.name, "yes" if c.met else "NO", c.reason) for c in upcoming.gate.conditions])


def _say_event(json: bool, event: Turn | LedgerLine) -> None:
    if isinstance(event, Turn):
        if sys.stderr.isatty():
            say(f"     trying {event.axis}: {event.proposal}", colour="bright_black", err=True)
    elif json:
        say_json(history.public(event))
        sys.stdout.flush()
    else:
        say_line(event)


def _say_dashboard(address: str, token: str | None) -> None:
    say(f"Dashboard: {address}" + (f"  token: {token}" if token else ""), err=True)


def _say_report(report: nights.NightReport, json: bool) -> None:
    ended = report.night
    if json:
        say_json({"night": ended.model_dump(), "test": report.test and report.test.model_dump()})
        sys.stdout.flush()
        return
    adopted = count(ended.adoptions, "change") if ended.adoptions else "nothing"
    say(f"Adopted {adopted} in {count(ended.trials, 'trial')}: {ended.reason}.")
    if report.test:
        say(f"Test slice: {test_in_words(report.test)}.")
