"""`godel eval` and `godel explain`."""

from typing import TYPE_CHECKING, Annotated

import typer

from godel.cli.options import (
    After,
    Encoding,
    Files,
    Home,
    Json,
    LabelColumn,
    Moment,
    NoneLabel,
    TextColumn,
    Values,
    object_in,
    open_store,
)
from godel.cli.output import count, say, say_json, say_table
from godel.formats.columns import Columns
from godel.formats.rows import UTF_8
from godel.service.in_words import argument_in_words, decision_in_words

if TYPE_CHECKING:
    from godel.service.evaluate import Evaluation
    from godel.service.scoring import Mistake

_SHOWN = 8


def evaluate(
    files: Files,
    none_label: NoneLabel = None,
    values: Values = None,
    now: Moment = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    encoding: Encoding = UTF_8,
    home: Home = None,
    json: Json = False,
) -> None:
    """Score the router in force on a labelled file. Stores nothing."""
    from godel.service import evaluate

    with open_store(home) as store:
        columns = Columns(text_column, label_column)
        result = evaluate.evaluate(store, files, columns, none_label, encoding, object_in(values, "--values"), now)
    if json:
        say_json(result)
        return
    say(f"Variant {result.variant} on {count(result.rows, 'row')}:", bold=True)
    figures = [
        ("accuracy", result.accuracy, "get the right route, or rightly none"),
        ("whole call", result.whole_call, "get the route and every argument right"),
        ("argument F1", result.argument_f1, "over exact spans"),
        ("coverage", result.coverage, "are ready to act on"),
        (
            "precision",
            result.precision,
            "of those are right" if result.whole_call is None else "of those are wholly right",
        ),
        ("top route", result.top_accuracy, "of the rows with a route have it as `best`"),
    ]
    say_table([("", name, f"{share:6.1%}", words) for name, share, words in figures if share is not None])
    weakest = sorted(result.routes.items(), key=lambda pair: pair[1].accuracy)[:_SHOWN]
    if rows := [("", label, f"{one.accuracy:6.1%} of {one.rows:,}") for label, one in weakest if one.accuracy < 1]:
        say("Weakest routes (--json lists all):", bold=True)
        say_table(rows)
        say("Commonest confusions:", bold=True)
        say_table(
            [("", one.rows, f"{one.label} -> {one.route}", one.example[:80]) for one in result.confusions[:_SHOWN]]
        )
    _say_arguments(result)
    if unknown := result.unknown_labels:
        names = ", ".join(list(unknown)[:_SHOWN])
        say(
            f"Counted as wrong: {count(sum(unknown.values()), 'row')} whose label is no route ({names}).",
            colour="yellow",
        )
        say("If such a label means that no route fits, give it to --none-label.", colour="yellow")
    if result.seen:
        say(f"The corpus has the text of {count(result.seen, 'row')}, which flatters the router.", colour="yellow")
    if result.left_out:
        say(f"Left out {count(result.left_out, 'row')} that could not be read as a text and a label.", colour="yellow")
    for note in result.notes:
        say(note, colour="yellow")


def _say_arguments(result: "Evaluation") -> None:
    if not result.argument_mistakes:
        return
    say("Weakest arguments:", bold=True)
    weakest = sorted(result.arguments.items(), key=lambda pair: pair[1].f1)[:_SHOWN]
    say_table([("", name, f"F1 {one.f1:6.1%} on {one.expected:,}") for name, one in weakest if one.f1 < 1])
    say("Commonest mistakes in arguments:", bold=True)
    say_table([("", one.rows, _mistake_in_words(one), one.example[:80]) for one in result.argument_mistakes[:_SHOWN]])


def _mistake_in_words(mistake: "Mistake") -> str:
    sides = (mistake.expected, mistake.expected_as), (mistake.found, mistake.found_as)
    return " -> ".join(argument_in_words(name, shown)[:50] if name else "nothing" for name, shown in sides)


def explain(
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    values: Values = None,
    after: After = None,
    now: Moment = None,
    home: Home = None,
    json: Json = False,
) -> None:
    """Why a request gets its answer, and what would change it. Stores nothing."""
    from godel.service import explain

    with open_store(home) as store:
        found = explain.explain(store, text, object_in(values, "--values"), object_in(after, "--after"), now)
    if json:
        say_json(found)
        return
    say(decision_in_words(found.decision), bold=True)
    say(f"Because {found.why}.")
    if found.marked:
        say(f"Marks: {found.marked}")
    for flaw in found.flaws:
        say(f"Flaw: {flaw}", colour="yellow")
    say("Nearest examples:", bold=True)
    say_table([("", f"{one.similarity:.2f}", one.route or "(none)", one.text[:100]) for one in found.nearest])
    say("Opinions:", bold=True)
    say_table(
        [
            ("", name, ", ".join(f"{one.route} {one.probability:.0%}" for one in leaders))
            for name, leaders in found.opinions.items()
        ]
    )
    if found.commands:
        say("To change the answer:", bold=True)
        say_table([("", command) for command in found.commands])
