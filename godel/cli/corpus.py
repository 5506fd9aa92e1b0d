"""Commands that make or edit the corpus."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from godel.cli.imports import Now, finish
from godel.cli.intake import intake_as_json, say_intake
from godel.cli.options import (
    Encoding,
    FamilyColumn,
    Files,
    Home,
    Json,
    LabelColumn,
    NoneLabel,
    TextColumn,
    TrustHints,
    object_in,
    open_store,
)
from godel.cli.output import progress_bars, say, say_json
from godel.cli.views import summary_in_words
from godel.errors import BadInput
from godel.formats.columns import Columns
from godel.formats.rows import UTF_8
from godel.message import short
from godel.service import edit, history
from godel.service.export import as_json_lines, as_table, write_file
from godel.settings import Profile, find_home

Text = Annotated[str, typer.Argument(metavar="TEXT")]
RouteName = Annotated[str | None, typer.Argument(metavar="ROUTE")]
NoRoute = Annotated[bool, typer.Option("--none", help="In place of ROUTE: no route fits this text.")]


def init(
    files: Files,
    test: Annotated[Path | None, typer.Option(metavar="FILE", help="Examples that are never trained on.")] = None,
    none_label: NoneLabel = None,
    profile: Annotated[Profile | None, typer.Option(help="What a router may cost. Default: fast.")] = None,
    encoder: Annotated[str | None, typer.Option(metavar="NAME|DIR", help="Default: to suit the language.")] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    family_column: FamilyColumn = None,
    encoding: Encoding = UTF_8,
    trust_hints: TrustHints = False,
    home: Home = None,
    json: Json = False,
) -> None:
    """Read examples and fit the day-0 router."""
    from godel.service.create import create

    with progress_bars() as progress:
        created = create(
            find_home(home),
            files,
            columns=Columns(text_column, label_column, family_column),
            encoding=encoding,
            test_file=test,
            trust_hints=trust_hints,
            none_label=none_label,
            profile=profile,
            encoder=encoder,
            progress=progress,
        )
    if json:
        test_report = created.test_intake and intake_as_json(created.test_intake)
        line = history.public(created.line)
        say_json(
            intake_as_json(created.intake)
            | {"test": test_report, "variant": line["variant"], "encoder": created.encoder, "line": line}
        )
        return
    say_intake(created.intake)
    if created.test_intake:
        say_intake(created.test_intake, "test example")
    if created.chose_multilingual:
        say(f"These examples are not all in English, so the encoder is a multilingual one: {created.encoder}.")
    say(f"Variant {short(created.line.variant)} is in force in {find_home(home)}.", colour="green")
    say(f"On your examples: {summary_in_words(created.line.summary)}.")


def add(
    files: Files,
    now: Now = False,
    sync: Annotated[bool, typer.Option("--sync", help="Also remove what the file no longer has.")] = False,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    family_column: FamilyColumn = None,
    encoding: Encoding = UTF_8,
    trust_hints: TrustHints = False,
    home: Home = None,
    json: Json = False,
) -> None:
    """Add examples. The next refit learns from them."""
    with open_store(home) as store:
        columns = Columns(text_column, label_column, family_column)
        intake = edit.add(store, files, columns, encoding=encoding, trust_hints=trust_hints, sync=sync)
        if not json:
            say_intake(intake)
        finish(store, intake_as_json(intake), intake.imports, now=now, json=json)


def teach(
    text: Text,
    route: RouteName = None,
    none: NoRoute = False,
    marks: Annotated[bool, typer.Option("--marks", help="TEXT marks its arguments: for [four](people).")] = False,
    arguments: Annotated[str | None, typer.Option(metavar="FILE|JSON", help="All of its arguments, by value.")] = None,
    home: Home = None,
    json: Json = False,
) -> None:
    """Correct the router: this answer from now on, and the next refit learns from it."""
    from godel.service.annotations import annotation_of, entities_in

    text, entities = entities_in(text) if marks else (text, None)
    annotation = annotation_of(text, entities, object_in(arguments, "--arguments"))
    with open_store(home) as store:
        _say_lesson("Taught", edit.teach(store, text, _label(route, none), annotation), json)


def pin(text: Text, route: RouteName = None, none: NoRoute = False, home: Home = None, json: Json = False) -> None:
    """Give this answer from now on, and refuse any change that unlearns it."""
    with open_store(home) as store:
        _say_lesson("Pinned", edit.pin(store, text, _label(route, none)), json)


def export(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A new .csv, .tsv, .xlsx, .jsonl, .json or .yml (Rasa).")
    ] = None,
    home: Home = None,
    json: Json = False,
) -> None:
    """Write the corpus out. Without FILE, to standard output."""
    with open_store(home) as store:
        if file:
            notes = write_file(store, file)
            if json:
                say_json({"file": str(file.absolute()), "notes": notes})
            else:
                say(f"Wrote {file.absolute()}. Only you can read it.")
                for note in notes:
                    say(note, colour="yellow")
            return
        content, notes = (as_json_lines(store), []) if json else as_table(store)
    for note in notes:
        say(note, colour="yellow", err=True)
    if sys.stdout.isatty():
        for line in content.splitlines():
            say(line)
    else:
        sys.stdout.buffer.write(content.encode())


def _label(route: str | None, none: bool) -> str | None:
    if (route is None) != none:
        raise BadInput("give either a ROUTE or --none")
    return route


def _say_lesson(verb: str, lesson: edit.Lesson, json: bool) -> None:
    if json:
        say_json(lesson)
        return
    say(f"{verb}: {lesson.route or 'no route'}{', a new route' if lesson.new_route else ''}.")
    if lesson.similar_route:
        say(f"If you meant {lesson.similar_route}, teach that, then `godel routes remove` this one.", colour="yellow")
