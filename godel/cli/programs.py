"""`godel skill`, `godel core`, `godel app` and `godel approve`."""

import json as json_module
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from godel.cli.options import After, Encoding, Home, Json, Moment, Values, object_in, open_store
from godel.cli.output import count, progress_bars, say, say_json, say_table
from godel.cli.views import say_line
from godel.errors import BadInput
from godel.formats.rows import UTF_8
from godel.sandbox.program import ProgramKind
from godel.service import history, submissions
from godel.settings import find_home
from godel.store import Store
from godel.store.lines import LedgerLine

File = Annotated[Path, typer.Argument(metavar="FILE")]
Name = Annotated[str, typer.Argument(metavar="NAME")]
Id = Annotated[str, typer.Argument(metavar="ID", help="A name, or the ledger line of its trial.")]
NewName = Annotated[str | None, typer.Option("--name", metavar="NAME", help="Default: the file's.")]
Vouch = Annotated[bool, typer.Option("--vouch", help="Let it run even on a machine with no kernel filter.")]
Arguments = Annotated[list[str] | None, typer.Argument(metavar="[NAME=TEXT | NAME:=JSON]...", help="city=Oslo days:=3")]


def _remark(info: submissions.ProgramInfo) -> str:
    return f"not offered: {info.not_offered}" if info.not_offered else info.approve or ""


def _group(kind: ProgramKind, about: str) -> typer.Typer:
    group = typer.Typer(help=about, rich_markup_mode=None, no_args_is_help=False)

    @group.command("list")
    def list_them(home: Home = None, json: Json = False) -> None:
        """Those in force, then the latest trials of others."""
        with open_store(home) as store:
            found = submissions.list_programs(store, kind)
        if json:
            for info in found:
                say_json(info)
        elif found:
            rows = [(i.id or "", i.name, i.state, i.author, ", ".join(i.grants), _remark(i)) for i in found]
            say_table([("id", "name", "state", "by", "granted", ""), *rows])
        else:
            say("None yet.")

    @group.command()
    def show(id: Id, home: Home = None, json: Json = False) -> None:
        """Its source and its state."""
        with open_store(home) as store:
            info, program = submissions.describe(store, id, kind)
        if json:
            say_json(info.model_dump(mode="json") | {"description": program.description, "source": program.source})
            return
        say(f"# {info.name}: {info.state}" + (f"; `{info.approve}` adopts it" if info.approve else ""), bold=True)
        for line in program.source.expandtabs(4).rstrip("\n").split("\n"):
            say(line)

    @group.command()
    def remove(id: Id, home: Home = None, json: Json = False) -> None:
        """Take it out of force, or dismiss its draft. Nights do not bring it back."""
        with open_store(home) as store, progress_bars() as progress:
            line = submissions.remove(store, id, kind, progress)
        if json:
            say_json(history.public(line))
            return
        say_line(line)
        say(("Its store is kept. " if kind == "app" else "") + "`godel rollback` undoes this.")

    return group


skill = _group("skill", "Programs that call tools.")
core = _group("core", "Written voters.")
app = _group("app", "Commands over a store of their own, written to a contract.")


@skill.command()
def record(file: File, encoding: Encoding = UTF_8, home: Home = None, json: Json = False) -> None:
    """Take episodes from JSON Lines. A night compiles the successful ones into skills."""
    from godel.service.skills import record_file

    with open_store(home) as store:
        recorded = record_file(store, file, encoding)
    if json:
        say_json(recorded)
    else:
        say(f"Recorded {count(recorded.new, 'new episode')} of {recorded.read:,}.")
        if recorded.read > recorded.kept_at_most:
            say(f"Only the last {recorded.kept_at_most:,} are kept.")


@skill.command("submit")
def submit_skill(
    file: File,
    arguments: Arguments = None,
    name: NewName = None,
    vouch: Vouch = False,
    encoding: Encoding = UTF_8,
    home: Home = None,
    json: Json = False,
) -> None:
    """Judge a file that defines run(...), with these arguments, and adopt it if it passes."""
    given = _parsed(arguments)
    _try(
        home,
        json,
        lambda store: submissions.submit(
            store, "skill", file, name=name, arguments=given, vouched=vouch, encoding=encoding
        ),
    )


@skill.command("run")
def run_skill(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]")] = None,
    arguments: Arguments = None,
    request: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Take the skill and its arguments from a sentence.")
    ] = None,
    values: Values = None,
    after: After = None,
    now: Moment = None,
    home: Home = None,
    json: Json = False,
) -> None:
    """Run an adopted skill: with these arguments, or as a request asks, if its call is ready."""
    if request is None and name and not (values or after or now):
        _run(home, "skill", name, "run", arguments, json)
        return
    if request is None or arguments:
        raise BadInput("give either a NAME and its arguments, or --request; --values, --after and --now go with that")
    from godel.service.skills import NotReady, Skills

    with Skills(find_home(home)) as skills:
        try:
            name, decision = skills.asked_for(
                request, name, values=object_in(values, "--values"), after=object_in(after, "--after"), now=now
            )
        except NotReady as refusal:
            if json:
                say_json({"failure": str(refusal), "decision": refusal.decision.model_dump(mode="json")})
            say(f"godel: {refusal}", err=True)
            raise typer.Exit(1) from None
        with redirect_stdout(sys.stderr):
            outcome = skills.outcome("skill", name, "run", decision.arguments)
    _say_outcome(outcome.model_dump(mode="json") | {"decision": decision.model_dump(mode="json")}, json)


@core.command("submit")
def submit_core(
    file: File,
    name: NewName = None,
    vouch: Vouch = False,
    encoding: Encoding = UTF_8,
    home: Home = None,
    json: Json = False,
) -> None:
    """Judge a file that defines vote(text, allowed), and adopt it if it provably helps."""
    with open_store(home) as store:
        with progress_bars() as progress:
            line = submissions.submit(
                store, "core", file, name=name, vouched=vouch, encoding=encoding, progress=progress
            )
        _say_trial(store, line, json)


@core.command("run")
def run_core(
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    id: Annotated[str | None, typer.Option("--id", metavar="ID", help="Default: the core in force.")] = None,
    home: Home = None,
    json: Json = False,
) -> None:
    """How a core votes on a text."""
    with open_store(home) as store:
        outcome = submissions.vote(store, text, id)
    _say_outcome(outcome.model_dump(mode="json"), json)


@app.command()
def draft(
    contract: Annotated[Path, typer.Argument(metavar="CONTRACT")],
    encoding: Encoding = UTF_8,
    home: Home = None,
    json: Json = False,
) -> None:
    """Have the configured model write an application. It is judged, and left a draft."""
    _try(home, json, lambda store: submissions.draft_application(store, contract, encoding))


@app.command("submit")
def submit_app(
    file: File,
    contract: Annotated[Path, typer.Option("--contract", metavar="CONTRACT", help="JSON or TOML.")],
    vouch: Vouch = False,
    encoding: Encoding = UTF_8,
    home: Home = None,
    json: Json = False,
) -> None:
    """Judge an application against its contract. It is left a draft."""
    _try(
        home,
        json,
        lambda store: submissions.submit(store, "app", file, contract=contract, vouched=vouch, encoding=encoding),
    )


@app.command("run")
def run_app(
    name: Name,
    command: Annotated[str, typer.Argument(metavar="COMMAND")],
    arguments: Arguments = None,
    home: Home = None,
    json: Json = False,
) -> None:
    """Run a command of an approved application."""
    _run(home, "app", name, command, arguments, json)


def approve(
    id: Id,
    allow: Annotated[list[str] | None, typer.Option(metavar="TOOL", help="Grant a tool that is not read-only.")] = None,
    home: Home = None,
    json: Json = False,
) -> None:
    """Run a draft's panel again, with the named tools granted, and adopt it if it passes."""
    _try(home, json, lambda store: submissions.approve(store, id, allow or ()))


def _parsed(arguments: list[str] | None) -> dict[str, Any]:
    parsed = {}
    for argument in arguments or ():
        marked, equals, value = argument.partition("=")
        name = marked.removesuffix(":")
        if not equals or not name:
            raise BadInput(f"{argument!r} is no argument; write NAME=TEXT, or NAME:=JSON for a number or a list")
        if name in parsed:
            raise BadInput(f"{name} is given twice; give it once, or as a list with {name}:=JSON")
        try:
            argument.encode()
            parsed[name] = json_module.loads(value) if marked != name else value
        except (ValueError, RecursionError) as error:
            raise BadInput(f"the value of {name} cannot be read: {error}") from None
    return parsed


def _try(home: Path | None, json: bool, trial: Callable[[Store], LedgerLine]) -> None:
    with open_store(home) as store:
        with redirect_stdout(sys.stderr):  # What a tool prints is no part of the report.
            line = trial(store)
        _say_trial(store, line, json)


def _run(home: Path | None, kind: ProgramKind, name: str, command: str, given: list[str] | None, json: bool) -> None:
    from godel.service.skills import Skills

    with Skills(find_home(home)) as skills, redirect_stdout(sys.stderr):
        outcome = skills.outcome(kind, name, command, _parsed(given))
    _say_outcome(outcome.model_dump(mode="json"), json)


def _say_outcome(outcome: dict[str, Any], json: bool) -> None:
    if json:
        say_json(outcome)
    else:
        value = outcome["value"]
        shown = value if isinstance(value, str) else json_module.dumps(value, ensure_ascii=False)
        for line in (outcome["printed"] + ("" if outcome["failure"] else shown)).splitlines():
            say(line)
    if outcome["failure"]:
        say(f"godel: it failed: {outcome['failure']}", err=True)
        raise typer.Exit(1)


def _say_trial(store: Store, line: LedgerLine, json: bool) -> None:
    info = next((info for info in submissions.list_programs(store) if info.id == line.number), None)
    command = info and info.approve
    if json:
        say_json(history.public(line) | {"approve": command})
    else:
        say_line(line, every_verdict=True)
        if command:
            say(f"Read it with `godel {line.axis} show {line.number}`. `{command}` adopts it.")
        elif info and info.needs:
            say(f"In a trial, {info.needs[0]} gives its last recorded result, or None. `godel skill record` takes one.")
        elif line.outcome == "adopted" and line.axis == "skill":
            say("It can be run now. The next refit learns its route: `godel night --now --axis refit`.")
    if line.outcome == "refused":
        raise typer.Exit(1)
