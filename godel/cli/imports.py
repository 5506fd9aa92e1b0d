"""`godel imports`, `godel accept` and `godel undo`, and the refit that may follow an edit at once."""

import sqlite3
from collections.abc import Collection
from typing import Annotated, Any

import typer

from godel.cli.options import Home, Json, open_store
from godel.cli.output import count, progress_bars, say, say_json, say_table
from godel.cli.views import minute, say_left_out, say_line
from godel.errors import BadInput
from godel.service import history, imports
from godel.store import Store

Number = Annotated[int, typer.Argument(metavar="N", help="As `godel imports` lists it.")]
Now = Annotated[bool, typer.Option("--now", help="Run the refit panel at once.")]


def list_imports(home: Home = None, json: Json = False) -> None:
    """Each file that was given to init or add, and what became of it."""
    with open_store(home) as store:
        found = imports.list_imports(store)
    if json:
        for info in found:
            say_json(info)
        return
    rows = [(one.number, minute(one.time or ""), f"{one.rows:,}", _state_in_words(one), one.file) for one in found]
    say_table([("import", "time", "rows", "state", "file"), *rows])
    for info in found:
        if info.commands and not info.followed_by:
            say()
            say_left_out(info)


def accept(number: Number, now: Now = False, home: Home = None, json: Json = False) -> None:
    """Say that an import was meant: its labels replace those that it contradicts."""
    with open_store(home) as store:
        info = imports.accept(store, number)
        if not json:
            say(f"Accepted import {number}" + (", which was learned already." if info.state == "learned" else "."))
        finish(store, info.model_dump(mode="json"), [number], now=now, json=json)


def undo(number: Number, now: Now = False, home: Home = None, json: Json = False) -> None:
    """Put the corpus back as if an import had never come."""
    with open_store(home) as store:
        undone = imports.undo(store, number)
        if not json:
            say(f"Undid import {number}: {count(undone.removed, 'example')} went, and {undone.restored:,} came back.")
            if undone.reread:
                say(f"The arguments of {count(undone.reread, 'example')} are as they were before.")
        finish(store, undone.model_dump(), [], now=now, json=json)


def finish(store: Store, report: dict[str, Any], numbers: Collection[int], *, now: bool, json: bool) -> None:
    """With `now`, refit, and exit with 1 if what the command brought was not adopted."""
    from godel.service import nights

    lines, failure = [], None
    if now:
        before = store.ledger.length()
        try:
            with progress_bars() as progress:
                lines = nights.refit_now(store, progress)
        except (BadInput, OSError, sqlite3.Error) as error:  # Exit status 2 would say that nothing has changed.
            lines, failure = store.ledger.lines()[before:], str(error)
            say(f"godel: the edit is saved, but its refit failed ({error}); the next night tries again", err=True)
    last_on = {number: line for line in lines for number in line.imports if number in numbers}
    own = list(last_on.values()) or [line for line in lines if not line.imports] or lines
    deciding = next((line for line in own if line.outcome != "adopted"), own[-1] if own else None)
    left_out = [info for info in imports.left_out_imports(store) if info.number in numbers]
    if json:
        public = [history.public(line) for line in lines]
        held = [info.model_dump(mode="json") for info in left_out]
        say_json(report | {"refit": deciding and history.public(deciding), "refits": public, "not_learned": held})
    else:
        for line in lines:
            say_line(line)
        for info in left_out:
            say_left_out(info)
        if now and not lines and not failure:
            say(f"Nothing was fitted: {nights.refit_standing(store)}.")
        elif not now and nights.is_refit_due(store):
            say("The next night refits the router; `godel night --now --axis refit` does so at once.")
    if failure or (deciding and deciding.outcome != "adopted"):
        raise typer.Exit(1)


def _state_in_words(info: imports.ImportInfo) -> str:
    was_refused = info.state == "waiting" and info.line and not info.accepted
    marks = {"accepted": info.accepted, "synced": info.sync, f"see line {info.line}": was_refused}
    return ", ".join([info.state, *(mark for mark, applies in marks.items() if applies)])
