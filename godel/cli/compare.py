"""`godel compare`."""

from json import dumps
from pathlib import Path
from typing import Annotated

import typer

from godel.cli.options import Encoding, FamilyColumn, Json, LabelColumn, NoneLabel, TextColumn
from godel.cli.output import count, say, say_json
from godel.formats.rows import UTF_8
from godel.service import compare as comparing

_ROWS_SHOWN = 15
_TEXT_SHOWN = 200


def compare(
    before: Annotated[Path, typer.Argument(metavar="BEFORE", help="A table or JSON Lines: label and prediction.")],
    after: Annotated[Path, typer.Argument(metavar="AFTER", help="The same rows, answered by the other model.")],
    no_harm_only: Annotated[
        bool, typer.Option("--no-harm-only", help="Ask for no harm and the pinned rows, but for no gain.")
    ] = False,
    level: Annotated[
        float, typer.Option(metavar="P", help="The chance allowed of passing a model that is no better.")
    ] = comparing.DEFAULT_LEVEL,
    none_label: NoneLabel = None,
    label_column: LabelColumn = None,
    prediction_column: Annotated[str | None, typer.Option(metavar="NAME", help="If not prediction.")] = None,
    text_column: TextColumn = None,
    family_column: FamilyColumn = None,
    encoding: Encoding = UTF_8,
    json: Json = False,
) -> None:
    """Judge two models' predictions on the same rows. Exits 0 only if AFTER is provably better."""
    result = comparing.compare(
        before,
        after,
        level=level,
        no_harm_only=no_harm_only,
        none_label=none_label,
        label_column=label_column,
        prediction_column=prediction_column,
        text_column=text_column,
        family_column=family_column,
        encoding=encoding,
    )
    if json:
        say_json(result)
    else:
        _say_comparison(result)
    if not result.passed:
        raise typer.Exit(1)


def _say_comparison(result: comparing.Comparison) -> None:
    families = "1 family" if result.families == 1 else f"{result.families:,} families"
    say(
        f"{count(result.rows, 'row')} in {families}, paired by {result.paired_by}: "
        f"{result.accuracy_before:.1%} right before, {result.accuracy_after:.1%} after"
    )
    if result.whole_calls:
        say(f"{count(result.whole_calls, 'row')} counted as whole calls: the route and every argument")
    for title, changes in (("Fixed", result.fixed), ("Broken", result.broken)):
        if changes:
            say(f"{title} {len(changes):,}:", bold=True)
        _say_some([f"  {_change_in_words(change)}" for change in changes])
    _say_some([f"Note: {note}" for note in result.notes], colour="yellow")
    say("Passed" if result.passed else "Not passed", colour="green" if result.passed else "red", bold=True)
    for verdict in result.verdicts:
        say(f"  {'yes' if verdict.passed else 'NO '}  {verdict.judge}: {verdict.reason}")


def _say_some(lines: list[str], colour: str | None = None) -> None:
    for line in lines[:_ROWS_SHOWN]:
        say(line, colour=colour)
    if len(lines) > _ROWS_SHOWN:
        say(f"  and {len(lines) - _ROWS_SHOWN:,} more, which --json lists")


def _change_in_words(change: comparing.Change) -> str:
    name = f"id {change.id}" if change.id else f"row {change.row}"
    if change.text:
        name += f' "{change.text[:_TEXT_SHOWN]}{"..." if len(change.text) > _TEXT_SHOWN else ""}"'
    answers = " -> ".join(answer or "(no answer)" for answer in (change.before, change.after))
    if change.before == change.after:
        found = change.arguments_before, change.arguments_after
        answers = f"{change.after} " + " -> ".join(dumps(one, ensure_ascii=False)[:_TEXT_SHOWN] for one in found)
    return f"{'PINNED ' if change.pinned else ''}{name}: {answers}"
