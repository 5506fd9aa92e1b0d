"""`godel eval`: the router in force on a labelled file. Nothing is stored."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from godel.corpus.labels import Labels, note_if_unused, spelling
from godel.errors import BadInput
from godel.formats import read_examples
from godel.formats.columns import Columns
from godel.formats.rows import UTF_8, Row
from godel.message import Message
from godel.parts.inference.language import corpus_language
from godel.runtime.route import NO_ROUTE
from godel.service.requests import Values
from godel.service.router import Router
from godel.service.scoring import (
    ArgumentFigures,
    Figures,
    Mistake,
    Scored,
    by_argument,
    commonest_mistakes,
    figures,
    share,
)
from godel.store import Store
from godel.store.tables.examples import taught_answers, training_examples
from godel.store.tables.routes import all_routes
from godel.store.tables.state import NONE_LABEL
from godel.texts import text_key

_CONFUSIONS_KEPT = 20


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
    arguments: dict[str, ArgumentFigures]
    argument_mistakes: list[Mistake]
    unknown_labels: dict[str, int]
    """Labels that name no route, with their rows. These count as wrong."""
    seen: int
    """Rows whose text the router was given a label for, which flatter it."""
    left_out: int
    notes: list[str]


def evaluate(
    store: Store,
    files: Sequence[Path],
    columns: Columns | None = None,
    none_label: str | None = None,
    encoding: str = UTF_8,
    values: Values | None = None,
    now: datetime | str | None = None,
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
        rows = score(router, [row._replace(label=name_of[row.label] or row.label) for row in reading.rows], values, now)
    has_arguments = any(row.expected for row in rows)
    by_label, confused = defaultdict(list), defaultdict(list)
    for row in rows:
        by_label[row.label].append(row)
        if row.route != row.label:
            confused[row.label, row.route].append(row.text)
    commonest = sorted(confused.items(), key=lambda pair: -len(pair[1]))[:_CONFUSIONS_KEPT]
    return Evaluation(
        **dict(figures(rows)),
        variant=rows[0].decision.variant,
        top_accuracy=share([row.decision.best == row.label for row in rows if row.label != NONE_LABEL]),
        routes={label: figures(by_label[label]) for label in sorted(by_label)},
        confusions=[Confusion(label=a, route=b, rows=len(texts), example=texts[0]) for (a, b), texts in commonest],
        arguments=by_argument(rows) if has_arguments else {},
        argument_mistakes=commonest_mistakes(rows) if has_arguments else [],
        unknown_labels=unknown,
        seen=sum(text_key(row.text) in known for row in rows),
        left_out=len(reading.left_out),
        notes=note_if_unused(none_label, given),
    )


def score(
    router: Router, rows: Sequence[Row], values: Values | None = None, now: datetime | str | None = None
) -> list[Scored]:
    """For `scoring.figures`. Each label is a route's name. A row that was `asked` for arguments comes as an answer."""
    after = [{"route": row.label, "missing": row.annotation.asked} if row.annotation else None for row in rows]
    decisions = router.route_many([row.text for row in rows], values=values, after=after, now=now)
    by_value = [row.text for row in rows if row.annotation and row.annotation.arguments]
    language = corpus_language(by_value) if by_value else None
    return [
        Scored(row.text, row.label or NONE_LABEL, row.annotation, decision, language)
        for row, decision in zip(rows, decisions, strict=True)
    ]
