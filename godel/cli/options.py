"""Options that several commands share."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

from godel.errors import BadInput
from godel.formats.rows import read_text
from godel.settings import find_home
from godel.store import Store

Home = Annotated[
    Path | None,
    typer.Option("--home", metavar="DIR", help="The workspace. Default: GODEL_HOME, else ./.godel."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON; JSON Lines for a list.")]
Files = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...",
        help="Files or folders: tables, JSON, Rasa, LUIS, Snips, Dialogflow ES, Alexa, semantic-router, "
        "Home Assistant, tool definitions, chat logs.",
    ),
]
Encoding = Annotated[str, typer.Option(metavar="NAME", help="Of the text files, such as windows-1252 or utf-16.")]
TrustHints = Annotated[bool, typer.Option("--trust-hints", help="Believe tools that say they are read-only.")]
NoneLabel = Annotated[str | None, typer.Option(metavar="L", help="The label that means no route fits.")]
TextColumn = Annotated[str | None, typer.Option(metavar="NAME", help="If not text, sentence, utterance or query.")]
LabelColumn = Annotated[str | None, typer.Option(metavar="NAME", help="If not label, intent, route or category.")]
FamilyColumn = Annotated[str | None, typer.Option(metavar="NAME", help="If not family.")]
Values = Annotated[str | None, typer.Option(metavar="FILE|JSON", help='Known values for this run: {"room": ["hall"]}.')]
After = Annotated[
    str | None, typer.Option(metavar="FILE|JSON", help="The decision whose missing arguments the text may give.")
]
Moment = Annotated[str | None, typer.Option(metavar="TIME", help="Dates count from this, such as 2027-03-12T19:30.")]

_SECONDS_IN = {"s": 1, "m": 60, "h": 3600}


def open_store(home: Path | None) -> Store:
    return Store(find_home(home))


def object_in(given: str | None, option: str) -> dict[str, Any] | None:
    """A JSON object as it was typed, or from the file of that name."""
    if given is None:
        return None
    from godel.formats.json_file import load_json

    is_typed = given.lstrip().startswith(("{", "["))
    source = Path(option if is_typed else given)
    match load_json(source, given if is_typed else read_text(source), numbers_as_text=False):
        case [(_, dict() as found)]:
            return found
    raise BadInput(f"{source} must be one JSON object; `{option} '{{...}}'` or a file gives it")


def seconds_in(duration: str) -> float:
    part = r"(\d+(?:\.\d+)?)([smh])"
    seconds = sum(float(amount) * _SECONDS_IN[unit] for amount, unit in re.findall(part, duration))
    if not re.fullmatch(f"(?:{part})+", duration) or not seconds:
        raise BadInput(f"--for got {duration!r}; give a time such as 90s, 30m or 1h30m")
    return seconds
