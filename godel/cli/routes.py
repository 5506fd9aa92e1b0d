"""`godel routes`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from godel.cli.inputs import file_or_input
from godel.cli.intake import places_as_json, say_reasons
from godel.cli.options import Encoding, Home, Json, open_store
from godel.cli.output import count, progress_bars, say, say_json, say_table
from godel.errors import BadInput
from godel.formats.rows import UTF_8
from godel.runtime.arguments.schemas.validation import shown, types_of
from godel.service import edit, schemas
from godel.store import Store

app = typer.Typer(rich_markup_mode=None)
Name = Annotated[str, typer.Argument(metavar="ROUTE")]
Arguments = Annotated[list[str], typer.Argument(metavar="ARGUMENT...")]
_CHOICES_SHOWN = 6


@app.callback(invoke_without_command=True)
def routes(context: typer.Context, home: Home = None, json: Json = False) -> None:
    """List the routes, or show or edit one."""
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
def show(context: typer.Context, name: Name, home: Home = None, json: Json = False) -> None:
    """A route's arguments: what each takes, and whether it is required."""
    with _store(context, home) as store:
        _say_route(schemas.show_route(store, name), json)


@app.command()
def schema(
    context: typer.Context,
    name: Name,
    file: Annotated[Path | None, typer.Argument(metavar="FILE", help="JSON or YAML; - is standard input.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Take back all that you said of its arguments.")] = False,
    encoding: Encoding = UTF_8,
    home: Home = None,
    json: Json = False,
) -> None:
    """Declare a route's arguments as a JSON Schema, at once. The examples fill in what it leaves out."""
    if (file is None) != clear:
        raise BadInput("give either a FILE or --clear")
    with _store(context, home) as store:
        if not file:
            schemas.clear_schema(store, name)
        breaches = schemas.set_schema(store, name, *file_or_input(file, encoding)) if file else []
        found = schemas.show_route(store, name)
    if json:
        say_json(found.model_dump(mode="json") | {"breaches": places_as_json(breaches)})
    else:
        _say_route(found, json)
        say_reasons("These examples break it, so no call like them is ready:", breaches)


@app.command()
def require(context: typer.Context, name: Name, arguments: Arguments, home: Home = None, json: Json = False) -> None:
    """Say that no call is ready without these arguments."""
    with _store(context, home) as store:
        schemas.set_required(store, name, arguments, True)
        _say_route(schemas.show_route(store, name), json)


@app.command()
def optional(context: typer.Context, name: Name, arguments: Arguments, home: Home = None, json: Json = False) -> None:
    """Say that a call may lack these arguments."""
    with _store(context, home) as store:
        schemas.set_required(store, name, arguments, False)
        _say_route(schemas.show_route(store, name), json)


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


def _say_route(route: schemas.RouteArguments, json: bool) -> None:
    if json:
        say_json(route)
        return
    say(route.name + " (read-only)" * route.read_only + f": {route.description}" * bool(route.description), bold=True)
    rows = [
        (
            one.name,
            _in_words(one.takes),
            "yes" if one.required else "no",
            f"{one.rows:,}",
            "" if one.known_values is None else f"{one.known_values:,}",
        )
        for one in route.arguments
    ]
    if rows:
        say_table([("argument", "takes", "required", "examples", "known values"), *rows])
    else:
        say("It takes no arguments.")


def _in_words(own: Any) -> str:
    if not isinstance(own, dict):
        return "anything" if own else "nothing"
    if choices := own.get("enum"):
        return " | ".join(map(shown, choices[:_CHOICES_SHOWN])) + " | ..." * (len(choices) > _CHOICES_SHOWN)
    if options := own.get("anyOf") or own.get("oneOf"):
        return " or ".join(map(_in_words, options))
    if "array" in types_of(own):
        return f"list of {_in_words(own.get('items', True))}"
    if reads := own.get("x-reads"):
        return f"a {'date or time' if reads == 'moment' else reads}, or else the words"
    bounds = [f"{word} {own[key]}" for word, key in (("from", "minimum"), ("up to", "maximum")) if key in own]
    return " ".join([str(own.get("format") or " or ".join(sorted(types_of(own))) or "anything"), *bounds])


def _store(context: typer.Context, home: Path | None) -> Store:
    return open_store(home or context.obj)


def _done(json: bool, words: str, **facts: object) -> None:
    if json:
        say_json(facts)
    else:
        say(words)
