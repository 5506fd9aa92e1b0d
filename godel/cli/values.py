"""`godel values`."""

from json import dumps
from pathlib import Path
from typing import Annotated

import typer

from godel.cli.inputs import file_or_input
from godel.cli.options import Encoding, Home, Json, open_store
from godel.cli.output import count, say, say_json, say_table
from godel.formats.rows import UTF_8
from godel.service import values

app = typer.Typer(rich_markup_mode=None)
Name = Annotated[str, typer.Argument(metavar="NAME", help="Of the argument, such as room.")]
_ROUTES_SHOWN = 3


@app.callback(invoke_without_command=True)
def list_values(context: typer.Context, home: Home = None, json: Json = False) -> None:
    """List the known values, such as rooms or contacts, or show, set or clear one list."""
    context.obj = home
    if context.invoked_subcommand:
        return
    with open_store(home) as store:
        found = values.list_values(store)
    if json:
        for info in found:
            say_json(info)
    elif found:
        rows = [
            (one.name, f"{one.values:,}", "unknown" if one.closed else "allowed", _source(one), _routes(one))
            for one in found
        ]
        say_table([("name", "values", "others are", "from", "routes"), *rows])
    else:
        say("There are no known values. `godel values set NAME FILE` gives some.")


@app.command()
def show(context: typer.Context, name: Name, home: Home = None, json: Json = False) -> None:
    """The values of one list, with their synonyms."""
    with open_store(home or context.obj) as store:
        info, found = values.show_values(store, name)
    if json:
        for one in found:
            say_json(one)
        return
    rows = [(_shown(one.value), ", ".join(one.synonyms), _shown(one.context or "")) for one in found]
    say_table([("value", "synonyms", "context"), *rows])
    for pattern in info.patterns:
        say(f"Also what matches {pattern}")


@app.command("set")
def set_values(
    context: typer.Context,
    name: Name,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Lines, CSV, JSON or YAML; - is standard input.")],
    encoding: Encoding = UTF_8,
    home: Home = None,
    json: Json = False,
) -> None:
    """Say which values an argument may have, at once. A call with any other is never ready."""
    with open_store(home or context.obj) as store:
        edited = values.set_values(store, name, *file_or_input(file, encoding))
    if json:
        say_json(edited)
    elif now := edited.now:
        say(f"{now.name} has {count(now.values, 'known value')}.")
        if not now.routes:
            say(f"No route takes an argument {now.name} yet; `godel routes show` lists a route's.", colour="yellow")
        if edited.had_secrets:
            say("Keys, tokens and passwords in it were left out.", colour="yellow")


@app.command()
def clear(context: typer.Context, name: Name, home: Home = None, json: Json = False) -> None:
    """Take back the list that you set, at once."""
    with open_store(home or context.obj) as store:
        edited = values.clear_values(store, name)
    if json:
        say_json(edited)
    else:
        say(f"Cleared {name}." + (f" It has {count(edited.now.values, 'value')} from files." if edited.now else ""))


def _source(info: values.ListInfo) -> str:
    files = [Path(info.files[0]).name] if len(info.files) == 1 else [count(len(info.files), "file")] * bool(info.files)
    return ", ".join(["you"] * info.set_by_you + files)


def _routes(info: values.ListInfo) -> str:
    more = len(info.routes) - _ROUTES_SHOWN
    return ", ".join(info.routes[:_ROUTES_SHOWN]) + f" and {more:,} more" * (more > 0)


def _shown(value: object) -> str:
    return value if isinstance(value, str) else dumps(value, ensure_ascii=False)
