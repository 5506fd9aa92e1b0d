"""`godel route`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from godel.cli.options import After, Encoding, Home, Json, Moment, TextColumn, Values, object_in
from godel.cli.output import say, say_json
from godel.errors import BadInput
from godel.service.in_words import decision_in_words


def route(
    text: Annotated[str | None, typer.Argument(metavar="[TEXT]", help="The request.")] = None,
    file: Annotated[
        Path | None,
        typer.Option(metavar="F", help="One request a line, or a table or JSON Lines; - for standard input."),
    ] = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="Offer only read-only routes.")] = False,
    values: Values = None,
    after: After = None,
    now: Moment = None,
    text_column: TextColumn = None,
    encoding: Encoding = "UTF-8",
    home: Home = None,
    json: Json = False,
) -> None:
    """Pick the route for a request, and find its arguments."""
    if (text is None) == (file is None):
        raise BadInput("give either a request or --file")
    texts = [text or ""] if file is None else _requests(file, text_column, encoding)
    known, earlier = object_in(values, "--values"), object_in(after, "--after")
    from godel.service.router import Router

    with Router.open(home) as router:
        for decision in router.route_many(texts, read_only=read_only, values=known, after=earlier, now=now):
            if json:
                say_json(decision)
            else:
                say(decision_in_words(decision))


def _requests(file: Path, text_column: str | None, encoding: str) -> list[str]:
    from godel.formats.requests import read_requests, requests_in
    from godel.formats.rows import decode, read_stream

    if str(file) == "-":
        name = "standard input"
        reading = requests_in(decode(read_stream(sys.stdin.buffer, name), name, encoding), Path(name), text_column)
    else:
        reading = read_requests(file, text_column, encoding)
    for place, reason in reading.left_out:
        say(f"No answer for {place}: {reason}", colour="yellow", err=True)
    return [row.text for row in reading.rows]
