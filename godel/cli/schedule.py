"""`godel schedule`."""

from typing import TYPE_CHECKING, Annotated

import typer

from godel.cli.nights import night
from godel.cli.options import Home, Json, open_store
from godel.cli.output import say, say_json, say_table
from godel.clock import now
from godel.settings import find_home

if TYPE_CHECKING:
    from godel.night.schedule import Schedule

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def show(context: typer.Context, home: Home = None, json: Json = False) -> None:
    """Show, install or remove the job that runs this workspace's nights."""
    context.obj = home
    if context.invoked_subcommand:
        return
    from godel.night import schedule

    with open_store(home) as store:
        state = schedule.show(store)
    if json:
        say_json(state)
    else:
        _say_schedule(state)


@app.command()
def install(
    context: typer.Context,
    scheduler: Annotated[
        str | None, typer.Option(metavar="NAME", help="launchd, systemd or cron. Default: the first that is here.")
    ] = None,
    only_print: Annotated[bool, typer.Option("--print", help="Print the job and install nothing.")] = False,
    home: Home = None,
    json: Json = False,
) -> None:
    """Have the machine try a night every 15 minutes. The gate decides whether it works."""
    from godel.night import schedule

    with open_store(home or context.obj) as store:
        if only_print:
            _say_definition(*schedule.preview(store, scheduler), json)
            return
        changed = schedule.install(store, scheduler)
        state = schedule.show(store)
    if json:
        say_json(state.model_dump() | {"changed": changed})
    else:
        say("Installed the night job." if changed else "The night job was installed already.")
        _say_schedule(state)


@app.command()
def remove(context: typer.Context, home: Home = None, json: Json = False) -> None:
    """Remove the job, even if its workspace is gone."""
    from godel.night import schedule

    folder = find_home(home or context.obj)
    removed = schedule.remove(folder)
    if json:
        say_json({"home": str(folder), "removed": removed})
    else:
        say(f"Removed the night job from {' and '.join(removed)}." if removed else f"{folder} has no night job.")


@app.command()
def run(context: typer.Context, home: Home = None) -> None:
    """What the job runs: inside the quiet window, `godel night`, printing to the workspace's night.log."""
    from godel.night.schedule.tries import begin_try

    with open_store(home or context.obj) as store:
        if not begin_try(store):
            return
    say(now())
    night(home=store.home)


def _say_schedule(state: "Schedule") -> None:
    rows: list[tuple[str, str | None]] = [("workspace", state.home)]
    if state.installed:
        rows += [
            ("scheduler", state.scheduler),
            *(("kept in", place) for place in state.definition),
            ("tries", f"every {state.every_minutes} minutes; the quiet window is {state.window}"),
            ("last try", state.last_try or "none yet"),
            ("log", state.log),
        ]
    else:
        rows.append(("scheduler", "none; `godel schedule install` installs the night job"))
    say_table(rows + [("note", note) for note in state.notes])


def _say_definition(scheduler: str, definition: dict[str, str], json: bool) -> None:
    if json:
        say_json({"scheduler": scheduler, "definition": definition})
        return
    for place, text in definition.items():
        say(f"# {place}", err=len(definition) == 1)  # So that a lone file can be redirected as it is.
        for line in text.removesuffix("\n").split("\n"):
            say(line.expandtabs(2))
