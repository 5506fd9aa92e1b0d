"""Commands that inspect the workspace, re-derive its history, or go back."""

from typing import Annotated

import typer

from godel.cli.options import Home, Json, open_store
from godel.cli.output import count, progress_bars, say, say_json, say_table
from godel.cli.views import minute, program_in_words, say_line, summary_in_words, test_in_words
from godel.message import short
from godel.service import history
from godel.service.live import FEWEST_AUDIT_ROWS
from godel.service.status import Status
from godel.service.status import status as workspace_status
from godel.service.verify import verify as verify_workspace
from godel.store.lines import LedgerLine
from godel.trials.slice_reads import FRESH_READS

_TEXTS_SHOWN = 15


def status(home: Home = None, json: Json = False) -> None:
    """The router in force, its corpus, its figures and the last nights."""
    with open_store(home) as store:
        state = workspace_status(store)
    if json:
        say_json(state)
        return
    held = f", {state.held_for_review} held for review" if state.held_for_review else ""
    unread = "not read yet; it is read after a change wins a paired test" if state.test_examples else "none"
    nights = [
        f"{minute(n.started)}  {'missed' if n.missed else f'{n.adoptions} of {n.trials} adopted'}: {n.reason}"
        for n in state.nights
    ]
    sections = {
        "live": _live_in_words(state),
        "on your examples": [summary_in_words(state.out_of_fold)],
        "left out": [f"import {one.number} is {one.state}; `godel imports` says why" for one in state.left_out],
        "variant": [f"{state.variant}, adopted at ledger line {state.adopted_at_line}"],
        "recipe": [f"{state.recipe}; profile {state.profile}"],
        "corpus": [f"{count(state.routes, 'route')}, {count(state.examples, 'example')}{held}"],
        "traffic": [count(state.unlabelled_requests, "unlabelled request") + f", {count(state.episodes, 'episode')}"],
        "programs": [program_in_words(info) for info in state.programs],
        "pending": [f"line {p.line}, {p.axis}: {p.proposal}", p.standing] if (p := state.pending) else [],
        "test slice": [test_in_words(state.test) if state.test else unread],
        "test reads": [f"{state.test_reads} (the figure is stale past {FRESH_READS})"],
        "axes": [f"{axis}: {note}" for axis, note in state.axes.items()],
        "nights": nights or ["none yet; `godel night --now` runs one"],
        "note": state.notes,
    }
    say_table([("" if row else name, text) for name, texts in sections.items() for row, text in enumerate(texts)])


def ledger(
    last: Annotated[int | None, typer.Option(metavar="N", min=1, max=10**9, help="Only the last N lines.")] = None,
    home: Home = None,
    json: Json = False,
) -> None:
    """Every trial and rollback, oldest first."""
    with open_store(home) as store:
        lines = store.ledger.lines(last)
    if json:
        for line in lines:
            say_json(history.public(line))
        return
    rows = [
        (
            line.number,
            minute(line.time),
            line.axis,
            line.outcome.replace("_", " "),
            short(line.variant) if line.moves_head else _refusers(line),
            line.subject + (" (core inert)" if line.leaves_core_inert else ""),
        )
        for line in lines
    ]
    say_table([("line", "time", "axis", "outcome", "", "proposal"), *rows])


def show(number: Annotated[int, typer.Argument(metavar="N")], home: Home = None, json: Json = False) -> None:
    """One ledger line: each judge's reason, and the texts that were fixed and broken."""
    with open_store(home) as store:
        line = store.ledger.line(number)
        details = history.details(store, line)
    if json:
        say_json(history.public(line) | details.model_dump(mode="json"))
        return
    say_line(line, every_verdict=True)
    say(f"{line.time}; variant {short(line.variant)}" + (f", against {short(line.parent)}" if line.parent else ""))
    if line.retired:
        say(f"Retired: {', '.join(map(short, line.retired))}.")
    else:
        say(f"On your examples: {summary_in_words(line.summary)}.")
    goals = [f"{g.text or 'a curiosity goal'}: wanted {g.route}, went to {g.went_to}" for g in details.broken_goals]
    lists = {
        "Goals broken": goals,
        "Fixed": details.fixed,
        "Broken": details.broken,
        "Held for review (`godel teach` confirms or corrects one, `godel forget` drops it)": details.held_texts,
    }
    for title, texts in lists.items():
        if texts:
            say(f"{title}:", bold=True)
            for text in texts[:_TEXTS_SHOWN]:
                say(f"  {text}")
            if len(texts) > _TEXTS_SHOWN:
                say(f"  and {len(texts) - _TEXTS_SHOWN:,} more, which --json lists")


def verify(home: Home = None, json: Json = False) -> None:
    """Check the ledger's chain and the artefacts, and re-derive every verdict."""
    with open_store(home) as store:
        result = verify_workspace(store)
    if json:
        say_json(result)
    elif result.ok:
        say(
            f"The chain of {count(result.lines, 'line')} is whole, "
            f"and {count(result.verdicts, 'verdict')} follow from their evidence."
        )
        if older := result.not_rederived:
            say(f"On {count(len(older), 'line')} a judge has changed since, and its verdict was not re-derived.")
    else:
        for problem in result.problems:
            say(problem, colour="red")
    if not result.ok:
        raise typer.Exit(1)


def rollback(
    number: Annotated[
        int | None, typer.Argument(metavar="[N]", help="Go back to the router in force after line N.")
    ] = None,
    home: Home = None,
    json: Json = False,
) -> None:
    """Undo the last adoption, or all since a ledger line. The corpus stays as it is."""
    from godel.service.rollback import roll_back

    with open_store(home) as store, progress_bars() as progress:
        line, refit = roll_back(store, number, progress)
    if json:
        say_json(history.public(line) | {"refit": refit and history.public(refit)})
    else:
        say_line(line)
        if refit:
            say("That variant was retired, so its recipe was fitted again on the rows that are left.")
            say_line(refit)
        say("The corpus is unchanged: after your next edit, a refit learns from every example still in it.")


def _live_in_words(state: Status) -> list[str]:
    if (live := state.live) is None:
        way = (
            "answer `godel review`"
            if state.unlabelled_requests
            else "give requests to `godel observe`, then `godel review`"
        )
        return [f"no live figure yet: it takes {FEWEST_AUDIT_ROWS} audit rows and has {state.audit_rows}; {way}"]
    shares = {"accuracy": live.accuracy, "whole calls": live.whole_call}
    shares |= {"coverage": live.coverage, "precision": live.precision}
    figures = [f"{name} {one.value:.0%} ({one.low:.0%} to {one.high:.0%})" for name, one in shares.items() if one]
    return [", ".join(figures), f"on your labels for {live.rows:,} requests drawn at random; 95% intervals"]


def _refusers(line: LedgerLine) -> str:
    judges = ", ".join(verdict.judge for verdict in line.verdicts if not verdict.passed)
    return f"by {judges}" if judges else "a draft" if line.verdicts else ""
