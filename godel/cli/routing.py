"""`godel route`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from godel.cli.options import Home, Json
from godel.cli.output import say, say_json
from godel.cli.views import decision_in_words
from godel.errors import BadInput
from godel.formats.rows import decode, lines_of, read_stream, read_text


def route(
    text: Annotated[str | None, typer.Argument(metavar="[TEXT]", help="The request.")] = None,
    file: Annotated[Path | None, typer.Option(metavar="F", help="One request a line; - for standard input.")] = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="Offer only read-only routes.")] = False,
    home: Home = None,
    json: Json = False,
) -> None:
    """Pick the route for a request."""
    if (text is None) == (file is None):
        raise BadInput("give either a request or --file")
    texts = [text or ""] if file is None else _lines(file)
    from godel.service.router import Router

    with Router.open(home) as router:
        for decision in router.route_many(texts, read_only=read_only):
            if json:
                say_json(decision)
            else:
                say(decision_in_words(decision))


def _lines(file: Path) -> list[str]:
    """Blank lines count, so that answer N is for line N."""
    if str(file) != "-":
        return lines_of(read_text(file), file)
    name = "standard input"
    return lines_of(decode(read_stream(sys.stdin.buffer, name), name), name)
