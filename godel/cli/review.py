"""`godel observe` and `godel review`."""

import sys
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from godel.cli.options import Encoding, Home, Json, TextColumn, open_store
from godel.cli.output import count, printable, say, say_json
from godel.corpus.routes import existing_route
from godel.errors import BadInput
from godel.formats.rows import UTF_8
from godel.runtime.arguments.marks import Annotation
from godel.service import edit
from godel.service.in_words import call_in_words
from godel.store import Store

if TYPE_CHECKING:
    from godel.service.guesses import Guess
    from godel.service.review import PossibleRoute, Question


def observe(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="One request a line; or CSV, TSV or JSON Lines.")],
    text_column: TextColumn = None,
    encoding: Encoding = UTF_8,
    home: Home = None,
    json: Json = False,
) -> None:
    """Take requests that have no label, to learn from and to ask about."""
    with open_store(home) as store:
        observed = edit.observe(store, file, text_column, encoding)
    if json:
        say_json(observed)
        return
    say(f"Observed {count(observed.read, 'request')}, {observed.new:,} of them new.")
    if observed.read > observed.kept_at_most:
        say(f"Only the last {observed.kept_at_most:,} are kept; see most_requests in godel.toml.", colour="yellow")


def review(
    limit: Annotated[int, typer.Option("--count", "--limit", "-n", min=1, max=10**6, help="How many questions.")] = 20,
    clusters: Annotated[bool, typer.Option("--clusters", help="Only list possible new routes.")] = False,
    home: Home = None,
    json: Json = False,
) -> None:
    """Answer the most useful questions, one key each. Away from a terminal, list them."""
    from godel.service.review import Review

    with open_store(home) as store:
        session = Review(store)
        questions = [] if clusters else session.questions(limit)
        if json:
            for record in session.possible_routes() if clusters else questions:
                say_json(record)
            return
        if not questions and not clusters:
            say("Nothing to ask. Give requests to `godel observe`, or set log_requests in godel.toml.")
        elif sys.stdin.isatty() and sys.stdout.isatty():
            _ask_all(store, questions)
        else:
            for question in questions:
                say(f"{question.text}  [{', '.join(_choices_in_words(question))}]")
        _say_possible_routes(session.possible_routes(), asked_for=clusters)


def _choices_in_words(question: "Question") -> list[str]:
    return [call_in_words(one, question.found[one].values if one in question.found else {}) for one in question.choices]


def _ask_all(store: Store, questions: list["Question"]) -> None:
    from godel.service.review import skip

    for number, question in enumerate(questions, 1):
        say()
        say(f"{number}/{len(questions)}  {question.text}", bold=True)
        if question.label:
            say(f"  labelled {question.label}, which the router doubts")
        choices = {str(key): choice for key, choice in enumerate(question.choices, 1)}
        say("  " + "   ".join(f"[{key}] {choice}" for key, choice in choices.items()))
        say("  [n] no route   [o] other route   [s] skip   [q] quit")
        if (key := _key([*choices, *"nosq"])) == "q":
            break
        route = _typed_route(store) if key == "o" else choices.get(key)
        if route is None and key != "n":
            skip(store, question.text)
            say("  skipped")
        elif route is None or route not in question.found:
            _teach(store, question.text, route)
        elif _teach_with_arguments(store, question.text, route, question.found[route]) == "q":
            break


def _teach(store: Store, text: str, route: str | None, annotation: Annotation | None = None) -> None:
    taught = edit.teach(store, text, route, annotation).route or "no route"
    say(f"  -> {taught}{', with its arguments' if annotation else ''}", colour="green")


def _teach_with_arguments(store: Store, text: str, route: str, guess: "Guess") -> str:
    """Returns the last key. The route is taught whichever it is, and the arguments only if they were confirmed."""
    from godel.service.annotations import annotation_of, entities_of

    say(f"  {guess.marked or text}")
    say(f"  {call_in_words(route, guess.values)}{'' if guess.values or guess.entities else ', with no arguments'}")
    # Marks alone would lose an argument that stands nowhere in the text.
    editing, keys = ("[e] edit the marks   ", "yesq") if guess.arguments is None else ("", "ysq")
    while True:
        say(f"  [y] these are all its arguments   {editing}[s] teach the route alone   [q] quit")
        key, annotation = _key(keys), None
        try:
            if key == "y":
                annotation = annotation_of(text, guess.entities, guess.arguments)
            elif key == "e":
                annotation = annotation_of(text, entities_of(text, _edited(guess.marked or text)), None)
            _teach(store, text, route, annotation)
        except BadInput as error:
            say(f"  {error}", colour="yellow")
        else:
            return key


def _key(keys: Collection[str]) -> str:
    while (key := typer.getchar().lower()) not in set(keys):
        pass
    return key


def _edited(line: str) -> str:
    import readline

    readline.set_startup_hook(lambda: readline.insert_text(line if printable(line) == line else ""))
    try:
        return input("  ").strip()
    except EOFError:
        return ""
    finally:
        readline.set_startup_hook()


def _typed_route(store: Store) -> str | None:
    while name := str(typer.prompt("  route (empty to skip)", default="", show_default=False)).strip():
        try:
            existing_route(store.db, name)
        except BadInput as unknown:
            say(f"  {unknown}", colour="yellow")
            if not typer.confirm("  Make it a new route?"):
                continue
        return name
    return None


def _say_possible_routes(found: list["PossibleRoute"], *, asked_for: bool) -> None:
    if asked_for and not found:
        say("No cluster of unrouted requests is large enough to suggest a route.")
    for cluster in found:
        say()
        say(f"A possible new route, with {count(cluster.requests, 'unrouted request')}:", bold=True)
        for text in cluster.examples:
            say(f"  {text}")
