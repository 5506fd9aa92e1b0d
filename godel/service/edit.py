"""Edits of the corpus. Each is one transaction, and applies to a running Router at once."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from godel.corpus import lessons, routes
from godel.corpus.accounting import Intake
from godel.corpus.intake import add_rows
from godel.errors import BadInput
from godel.formats import read_examples
from godel.formats.columns import Columns
from godel.formats.requests import read_requests
from godel.formats.rows import UTF_8
from godel.message import Message
from godel.runtime.arguments.marks import Annotation
from godel.settings import load_settings
from godel.store import Store
from godel.store.tables import traffic
from godel.store.tables.examples import training_counts
from godel.store.tables.routes import all_routes
from godel.texts import check_text
from godel.tools.secrets import secrets_of

if TYPE_CHECKING:
    from godel.parts.runner import Progress
    from godel.service.erasure import Erased


class Lesson(Message):
    route: str | None
    new_route: bool = False
    similar_route: str | None = None
    """An older route of which the new name may be a misspelling."""


class Observed(Message):
    read: int
    new: int
    kept_at_most: int


class RouteInfo(Message):
    name: str
    examples: int
    read_only: bool
    description: str


def add(
    store: Store,
    files: Sequence[Path],
    columns: Columns | None = None,
    *,
    encoding: str = UTF_8,
    trust_hints: bool = False,
    sync: bool = False,
) -> Intake:
    reading = read_examples(files, columns or Columns(), trust_hints=trust_hints, encoding=encoding, needs_rows=False)
    with store.writing():
        return add_rows(store.db, reading, files, secrets_of(store.home), sync=sync)


def observe(store: Store, file: Path, text_column: str | None = None, encoding: str = UTF_8) -> Observed:
    texts = [row.text for row in read_requests(file, text_column, encoding).rows if row.text.strip()]
    if not texts:
        raise BadInput(f"{file} is empty of requests; give one a line, or a table with a text column")
    most = load_settings(store.home).traffic.most_requests
    texts = list(map(secrets_of(store.home).mask, texts))
    with store.writing():
        new = traffic.observe(store.db, texts, most)
    store.erase_traces()
    return Observed(read=len(texts), new=new, kept_at_most=most)


def teach(store: Store, text: str, label: str | None, annotation: Annotation | None = None) -> Lesson:
    from godel.service.lessons import teach_checked  # Here, or every command would load the parsers.

    with store.writing():
        before = all_routes(store.db)
        route = teach_checked(store, text, label, annotation, secrets_of(store.home))
        name = _name(store, route)
    if name and route not in before:
        return Lesson(route=name, new_route=True, similar_route=routes.similar_name(store.db, name))
    return Lesson(route=name)


def pin(store: Store, text: str, label: str | None) -> Lesson:
    with store.writing():
        return Lesson(route=_name(store, lessons.pin(store.db, _masked(store, text), label)))


def list_routes(store: Store) -> list[RouteInfo]:
    with store.reading():
        counts, found = training_counts(store.db), all_routes(store.db)
    return [
        RouteInfo(name=r.name, examples=counts.get(r.id, 0), read_only=r.read_only, description=r.description)
        for r in sorted(found.values(), key=lambda route: route.name)
    ]


def rename_route(store: Store, old: str, new: str) -> None:
    with store.writing():
        routes.rename_route(store.db, old, new)


def merge_routes(store: Store, name: str, into: str) -> None:
    with store.writing():
        routes.merge_routes(store.db, name, into)


def remove_route(store: Store, name: str, progress: "Progress | None" = None) -> tuple[int, "Erased"]:
    """How many examples went with it, and what became of all that was fitted on them."""
    from godel.service import erasure

    with store.writing():
        removed = routes.remove_route(store.db, name)
        erasure.disown_what_lost_rows(store)
    return removed, erasure.finish(store, erasure.Erased(), progress)


def declare_read_only(store: Store, names: Sequence[str], read_only: bool) -> None:
    with store.writing():
        for name in names:
            routes.set_read_only(store.db, routes.existing_route(store.db, name), read_only)


def describe_route(store: Store, name: str, description: str) -> None:
    with store.writing():
        routes.set_description(
            store.db, routes.existing_route(store.db, name), _masked(store, description, "the description")
        )


def _masked(store: Store, text: str, what: str = "the text") -> str:
    check_text(text, what)
    return secrets_of(store.home).mask(text)


def _name(store: Store, route: int) -> str | None:
    return all_routes(store.db)[route].name if route else None
