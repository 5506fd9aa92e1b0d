"""`godel eval`: the router in force on a labelled file. Nothing is stored."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from godel.corpus.labels import Labels, note_if_unused, spelling
from godel.errors import BadInput
from godel.formats import read_examples
from godel.formats.columns import Columns
from godel.formats.rows import UTF_8
from godel.message import Message
from godel.runtime.decision import Decision
from godel.runtime.route import NO_ROUTE
from godel.service.router import Router
from godel.store import Store
from godel.store.tables.examples import taught_answers, training_examples
from godel.store.tables.routes import all_routes
from godel.store.tables.state import NONE_LABEL
from godel.texts import text_key

_CONFUSIONS_KEPT = 20


class Figures(Message):
    rows: int
    accuracy: float
    """Of `route`, *none* included."""
    coverage: float
    precision: float | None
    """The share that is `ready`, and the share of those that is right."""


class Confusion(Message):
    label: str
    route: str
    rows: int
    example: str


class Evaluation(Figures):
    variant: str
    top_accuracy: float | None
    """Of `best`, on the rows that have a route."""
    routes: dict[str, Figures]
    """By label."""
    confusions: list[Confusion]
    unknown_labels: dict[str, int]
    """Labels that name no route, with their rows. These count as wrong."""
    seen: int
    """Rows whose text the router was given a label for, which flatter it."""
    left_out: int
    notes: list[str]


class _Scored(NamedTuple):
    text: str
    label: str
    decision: Decision

    @property
    def route(self) -> str:
        return self.decision.route or NONE_LABEL


def evaluate(
    store: Store,
    files: Sequence[Path],
    columns: Columns | None = None,
    none_label: str | None = None,
    encoding: str = UTF_8,
) -> Evaluation:
    reading = read_examples(files, columns or Columns(), encoding=encoding)
    if definition := next((row for row in reading.rows if row.from_definition), None):
        reading.rows = [row for row in reading.rows if not row.from_definition]
        if not reading.rows:
            raise BadInput(f"{definition.place} is a tool's definition, which tests nothing; give labelled requests")
    with store.reading():
        labels, names = Labels(store.db), {id: route.name for id, route in all_routes(store.db).items()}
        known = {text_key(e.text) for e in training_examples(store.db)} | {one.key for one in taught_answers(store.db)}
    names[NO_ROUTE], nothing = NONE_LABEL, none_label and spelling(none_label)
    given = {row.label: None if row.label and spelling(row.label) == nothing else row.label for row in reading.rows}
    name_of = {
        label: names.get(route) if (route := labels.find(meant)) is not None else None for label, meant in given.items()
    }
    unknown = Counter(row.label or "" for row in reading.rows if name_of[row.label] is None)
    if unknown.total() == len(reading.rows):
        raise BadInput(
            f"no label of the file, such as {next(iter(unknown))[:80]!r}, names a route; "
            "if it means that no route fits, give it to --none-label"
        )
    with Router(store.home, log_requests=False) as router:
        decisions = router.route_many(row.text for row in reading.rows)
    rows = [_Scored(r.text, name_of[r.label] or r.label or "", d) for r, d in zip(reading.rows, decisions, strict=True)]
    by_label, confused = defaultdict(list), defaultdict(list)
    for row in rows:
        by_label[row.label].append(row)
        if row.route != row.label:
            confused[row.label, row.route].append(row.text)
    commonest = sorted(confused.items(), key=lambda pair: -len(pair[1]))[:_CONFUSIONS_KEPT]
    return Evaluation(
        **dict(_figures(rows)),
        variant=decisions[0].variant,
        top_accuracy=_share([row.decision.best == row.label for row in rows if row.label != NONE_LABEL]),
        routes={label: _figures(by_label[label]) for label in sorted(by_label)},
        confusions=[Confusion(label=a, route=b, rows=len(texts), example=texts[0]) for (a, b), texts in commonest],
        unknown_labels=unknown,
        seen=sum(text_key(row.text) in known for row in rows),
        left_out=len(reading.left_out),
        notes=note_if_unused(none_label, given),
    )


def _figures(rows: Sequence[_Scored]) -> Figures:
    return Figures(
        rows=len(rows),
        accuracy=_share([row.route == row.label for row in rows]) or 0,
        coverage=_share([row.decision.ready for row in rows]) or 0,
        precision=_share([row.route == row.label for row in rows if row.decision.ready]),
    )


def _share(marks: Sequence[bool]) -> float | None:
    return round(sum(marks) / len(marks), 4) if marks else None
