"""The `godel` command. Exit status: 0 done, 1 a check said no, 2 bad input."""

import os
import pkgutil
import sqlite3
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from godel.cli.options import Home
from godel.cli.output import say
from godel.errors import BadInput

# Where each command, or group of commands, is.
_COMMANDS = {
    "demo": "demo:demo",
    "init": "corpus:init",
    "route": "routing:route",
    "explain": "evaluate:explain",
    "eval": "evaluate:evaluate",
    "teach": "corpus:teach",
    "pin": "corpus:pin",
    "add": "corpus:add",
    "imports": "imports:list_imports",
    "accept": "imports:accept",
    "undo": "imports:undo",
    "forget": "erasure:forget",
    "export": "corpus:export",
    "observe": "review:observe",
    "review": "review:review",
    "night": "nights:night",
    "next": "nights:next_turn",
    "status": "history:status",
    "ledger": "history:ledger",
    "show": "history:show",
    "verify": "history:verify",
    "rollback": "history:rollback",
    "backup": "backup:backup",
    "approve": "programs:approve",
    "report": "serve:report",
    "serve": "serve:serve",
    "mcp": "gateway:mcp",
    "compare": "compare:compare",
    "routes": "routes:app",
    "values": "values:app",
    "skill": "programs:skill",
    "core": "programs:core",
    "app": "programs:app",
    "schedule": "schedule:app",
}


def app_for(arguments: Sequence[str]) -> typer.Typer:
    """With only the command that they name, since loading all takes a third of a quick command's time."""
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback(invoke_without_command=True)(_godel)
    named = arguments[2:3] if arguments[:1] == ["--home"] else arguments[:1]
    for name in [name for name in named if name in _COMMANDS] or _COMMANDS:
        command = pkgutil.resolve_name(f"godel.cli.{_COMMANDS[name]}")
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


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
        sys.exit(app_for(sys.argv[1:])(prog_name="godel", standalone_mode=False))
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
