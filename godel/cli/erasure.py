"""`godel forget`, and the account that follows any erasure."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from godel.cli.options import Home, Json, open_store
from godel.cli.output import count, progress_bars, say, say_json
from godel.message import short
from godel.service import history

if TYPE_CHECKING:
    from godel.service.erasure import Erased


def forget(text: Annotated[str, typer.Argument(metavar="TEXT")], home: Home = None, json: Json = False) -> None:
    """Erase a text from the workspace, and all that was fitted on it."""
    from godel.service import erasure

    with open_store(home) as store, progress_bars() as progress:
        erased = erasure.forget(store, text, progress)
    account(erased, "Forgotten.", {"forgotten": True}, json=json)


def account(erased: "Erased", done: str, facts: dict[str, Any], *, json: bool) -> None:
    """Exits with 1 if a step went wrong. The erasure itself stands."""
    if json:
        lines = [history.public(line) for line in erased.lines]
        say_json(facts | {"changed": erased.changed, "programs": erased.programs, "lines": lines, "left": erased.left})
    else:
        say(done)
        if erased.changed:
            say(f"It was also taken out of {', '.join(count(n, kind) for kind, n in erased.changed.items())}.")
        for program in erased.programs:
            say(f"The {program} held it, and is no longer kept.")
        for line in erased.lines:
            if line.moves_head:
                say(f"The router was fitted again: variant {short(line.variant)} is in force.")
            elif line.retired:
                say(f"Retired {count(len(line.retired), 'variant')} (line {line.number}). A rollback refits one.")
            elif line.settles:
                say(f"The pending trial of line {line.settles} was given up.")
        for left in erased.left:
            say(f"Not erased: {left}.", colour="yellow")
        say("Backups, exports, reports and the files that you imported are out of godel's reach.")
    if erased.failed:
        raise typer.Exit(1)
