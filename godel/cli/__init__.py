"""The `godel` command. Exit status: 0 done, 1 a check said no, 2 bad input."""

import os
import sqlite3
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from godel.cli import (
    compare,
    corpus,
    demo,
    gateway,
    history,
    nights,
    programs,
    review,
    routes,
    routing,
    schedule,
    serve,
)
from godel.cli.options import Home
from godel.cli.output import say
from godel.errors import BadInput

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
_COMMANDS: dict[str, Callable[..., None]] = {
    "demo": demo.demo,
    "init": corpus.init,
    "route": routing.route,
    "teach": corpus.teach,
    "pin": corpus.pin,
    "add": corpus.add,
    "forget": corpus.forget,
    "export": corpus.export,
    "observe": review.observe,
    "review": review.review,
    "night": nights.night,
    "next": nights.next_turn,
    "status": history.status,
    "ledger": history.ledger,
    "show": history.show,
    "verify": history.verify,
    "rollback": history.rollback,
    "approve": programs.approve,
    "report": serve.report,
    "serve": serve.serve,
    "mcp": gateway.mcp,
    "compare": compare.compare,
}
for name, command in _COMMANDS.items():
    app.command(name)(command)
app.add_typer(routes.app, name="routes")
app.add_typer(programs.skill, name="skill")
app.add_typer(programs.core, name="core")
app.add_typer(programs.app, name="app")
app.add_typer(schedule.app, name="schedule")


@app.callback(invoke_without_command=True)
def _godel(
    context: typer.Context,
    home: Home = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Pick the tool for a request, improve at night, and adopt a change only when every judge agrees."""
    if home:
        os.environ["GODEL_HOME"] = str(home)
    if version:
        from importlib.metadata import version as version_of

        say(f"godel {version_of('godel')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


def main() -> None:
    try:
        sys.exit(app(prog_name="godel", standalone_mode=False))
    except typer.Abort:
        sys.exit(130)
    except typer.TyperException as error:
        _refuse(f"{error.format_message().rstrip('.')}; see --help")
    except BadInput as error:
        _refuse(str(error))
    except OSError as error:
        _refuse(f"{error.filename or 'a file'} cannot be used: {error.strerror or error}")
    except sqlite3.DatabaseError as error:
        _refuse(f"the workspace's database cannot be used: {error}; see that its disk has room and can be written")


def _refuse(message: str) -> None:
    say(f"godel: {message}", err=True)
    sys.exit(2)
