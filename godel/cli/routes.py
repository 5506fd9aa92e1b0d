"""`godel routes`."""

from pathlib import Path
from typing import Annotated

import typer

from godel.cli.options import Home, Json, open_store
from godel.cli.output import count, progress_bars, say, say_json, say_table
from godel.service import edit
from godel.store import Store

app = typer.Typer(rich_markup_mode=None)
Name = Annotated[str, typer.Argument(metavar="ROUTE")]


@app.callback(invoke_without_command=True)
def routes(context: typer.Context, home: Home = None, json: Json = False) -> None:
    """List the routes, or rename, merge, remove or describe one."""
    context.obj = home
    if context.invoked_subcommand:
        return
    with open_store(home) as store:
        found = edit.list_routes(store)
    if json:
        for route in found:
            say_json(route)
    else:
        rows = [(r.name, r.examples, "yes" if r.read_only else "no", r.description) for r in found]
        say_table([("route", "examples", "read-only", "description"), *rows])


@app.command()
def rename(
    context: typer.Context,
    old: Name,
    new: Annotated[str, typer.Argument(metavar="NEW")],
    home: Home = None,
    json: Json = False,
) -> None:
    """Give a route another name, at once."""
    with _store(context, home) as store:
        edit.rename_route(store, old, new)
    _done(json, f"{old} is now {new}.", route=new)


@app.command()
def merge(
    context: typer.Context,
    name: Name,
    into: Annotated[str, typer.Argument(metavar="INTO")],
    home: Home = None,
    json: Json = False,
) -> None:
    """Give a route's examples and answers to another, at once. Its name then means that one."""
    with _store(context, home) as store:
        edit.merge_routes(store, name, into)
    _done(json, f"{name} is now part of {into}.", route=into, merged=name)


@app.command()
def remove(context: typer.Context, name: Name, home: Home = None, json: Json = False) -> None:
    """Remove a route and erase its examples, and all that was fitted on them."""
    from godel.cli.erasure import account

    with _store(context, home) as store, progress_bars() as progress:
        removed, erased = edit.remove_route(store, name, progress)
    account(erased, f"Removed {name} and {count(removed, 'example')}.", {"route": name, "examples": removed}, json=json)


@app.command("read-only")
def read_only(
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="ROUTE...")],
    off: Annotated[bool, typer.Option("--off", help="Take the declaration back.")] = False,
    home: Home = None,
    json: Json = False,
) -> None:
    """Declare that routes change nothing."""
    with _store(context, home) as store:
        edit.declare_read_only(store, names, not off)
    _done(json, f"{'Not read-only' if off else 'Read-only'}: {', '.join(names)}.", routes=names, read_only=not off)


@app.command()
def describe(
    context: typer.Context,
    name: Name,
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    home: Home = None,
    json: Json = False,
) -> None:
    """Say what a route does. The next refit learns from it."""
    with _store(context, home) as store:
        edit.describe_route(store, name, text)
    _done(json, f"Described {name}.", route=name, description=text)


def _store(context: typer.Context, home: Path | None) -> Store:
    return open_store(home or context.obj)


def _done(json: bool, words: str, **facts: object) -> None:
    if json:
        say_json(facts)
    else:
        say(words)
