"""`godel report`: what a person needs in the morning. All of it is read from disk, and nothing is scored."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice

from godel.axes import rotation
from godel.clock import now
from godel.corpus.terms import terms_of
from godel.errors import BadInput
from godel.message import Message, short
from godel.parts.decisions import Decisions
from godel.runtime.route import NO_ROUTE
from godel.service.history import BrokenGoal, details
from godel.service.status import Status, status
from godel.service.summary import summary_now
from godel.settings import Settings, load_settings
from godel.store import Store
from godel.store.lines import LedgerLine, Outcome, Summary, Verdict
from godel.store.tables.nights import Night, recent_nights
from godel.store.tables.routes import all_routes
from godel.store.tables.state import NONE_LABEL
from godel.store.tables.texts import text_of
from godel.trials.budget import WHOLE_BUDGET, Budget

_NIGHTS_SHOWN, _NIGHTS_SEARCHED = 30, 400
_LINES_SHOWN, _LINES_SEARCHED, _LINES_WITHOUT_A_NIGHT = 40, 400, 10
_ANCESTORS_SHOWN = 8
_CONFUSIONS_SHOWN = 6
_TEXTS_SHOWN, _CHARACTERS_SHOWN = 6, 200


class Texts(Message):
    count: int = 0
    first: tuple[str, ...] = ()


class Entry(Message):
    """A ledger line, with the first few of the texts that `godel show` lists."""

    number: int
    time: str
    axis: str
    proposal: str
    outcome: Outcome
    verdicts: tuple[Verdict, ...]
    fixed: Texts = Texts()
    broken: Texts = Texts()
    broken_goals: tuple[BrokenGoal, ...] = ()
    problem: str | None = None
    """Why its evidence cannot be read."""


class Point(Message):
    night: str | None
    """When it started. The figures are those of the router that it, and the day after it, left in force."""
    variant: str
    summary: Summary | None


class Ancestor(Message):
    number: int
    time: str
    axis: str
    proposal: str
    variant: str
    summary: Summary | None


class Confusion(Message):
    route: str
    went_to: str
    count: int
    of: int
    example: str | None


class BudgetLeft(Message):
    body: int
    whole: float
    left: float
    next_levels: dict[str, float]


class Report(Message):
    made: str
    status: Status
    last_night: Night | None
    """The last that was not missed."""
    missed_since: int
    since_last_night: bool
    """Whether `entries` are the lines since it began. If there are none, they are the last few."""
    entries: list[Entry]
    entries_left_out: int
    by_night: list[Point]
    """Oldest first. The first is the router before the first of these nights, and the last is the one in force."""
    lineage: list[Ancestor]
    older_ancestors: bool
    confusions: list[Confusion]
    budget: BudgetLeft


def report(store: Store) -> Report:
    with store.reading():
        state, recorded = status(store), recent_nights(store.db, _NIGHTS_SEARCHED)
        nights = [night for night in recorded if not night.missed][:_NIGHTS_SHOWN]
        lines = store.ledger.lines(_LINES_SEARCHED)
        since = [line for line in lines if nights and not _is_before(line, nights[0])]
        latest = since or lines[-_LINES_WITHOUT_A_NIGHT:]
        shown = sorted(latest, key=_interest, reverse=True)[:_LINES_SHOWN]
        lineage = list(islice(_lineage(store), _ANCESTORS_SHOWN + 1))
        return Report(
            made=now(),
            status=state,
            last_night=nights[0] if nights else None,
            missed_since=recorded.index(nights[0]) if nights else len(recorded),
            since_last_night=bool(since),
            entries=[_entry(store, line) for line in shown],
            entries_left_out=len(latest) - len(shown),
            by_night=_by_night(store, nights),
            lineage=lineage[:_ANCESTORS_SHOWN],
            older_ancestors=len(lineage) > _ANCESTORS_SHOWN,
            confusions=_confusions(store),
            budget=_budget(store),
        )


def _interest(line: LedgerLine) -> tuple[bool, bool, int]:
    """What changed something comes first, so that a long night loses only refusals."""
    return line.moves_head, line.outcome == "pending", line.number


def _is_before(line: LedgerLine, night: Night) -> bool:
    return line.parent is None or datetime.fromisoformat(line.time) < datetime.fromisoformat(night.started)


def _entry(store: Store, line: LedgerLine) -> Entry:
    entry = Entry(**{name: value for name, value in line if name in Entry.model_fields}).but(proposal=line.subject)
    try:
        found = details(store, line)
    except BadInput as damage:
        return entry.but(problem=str(damage))
    goals = tuple(goal.but(text=goal.text and _cut(goal.text)) for goal in found.broken_goals[:_TEXTS_SHOWN])
    return entry.but(fixed=_texts(found.fixed), broken=_texts(found.broken), broken_goals=goals)


def _texts(texts: Sequence[str]) -> Texts:
    return Texts(count=len(texts), first=tuple(map(_cut, texts[:_TEXTS_SHOWN])))


def _cut(text: str) -> str:
    return text if len(text) <= _CHARACTERS_SHOWN else text[:_CHARACTERS_SHOWN] + "…"


def _by_night(store: Store, nights: Sequence[Night]) -> list[Point]:
    moves, points, settings = store.ledger.head_moves(), [], load_settings(store.home)
    line = next(moves)
    for night in nights:
        points.append(Point(night=night.started, variant=short(line.variant), summary=_summary(store, settings, line)))
        while not _is_before(line, night):
            line = next(moves)
    return [Point(night=None, variant=short(line.variant), summary=_summary(store, settings, line)), *reversed(points)]


def _summary(store: Store, settings: Settings, line: LedgerLine) -> Summary | None:
    try:
        return summary_now(store, settings, line)
    except BadInput:  # A damaged variant is for `verify` to name.
        return None


def _lineage(store: Store) -> Iterator[Ancestor]:
    wanted, settings = store.ledger.head(), load_settings(store.home)
    for line in store.ledger.head_moves():
        if line.outcome != "rolled_back" and line.variant == wanted:
            fields = {name: value for name, value in line if name in Ancestor.model_fields}
            yield Ancestor(**fields).but(
                variant=short(line.variant), proposal=line.subject, summary=_summary(store, settings, line)
            )
            wanted = line.parent


def _confusions(store: Store) -> list[Confusion]:
    """Out of fold, so the test slice has no part in it."""
    names = {id: route.name for id, route in all_routes(store.db).items()} | {NO_ROUTE: NONE_LABEL}
    fitted = Decisions.decode(store.artefacts.get(store.in_force().decisions))
    terms = terms_of(store.db, load_settings(store.home))
    labels, answers = fitted.labels(terms), fitted.answers(terms)
    # A *none* example always has a `best`, which is a mistake only if it was given as the answer.
    wrong = fitted.scored & (answers.best != labels) & ((labels != NO_ROUTE) | (answers.route != NO_ROUTE))
    sizes = Counter(labels[fitted.scored].tolist())
    texts: dict[tuple[int, int], list[int]] = {}
    for label, best, text in zip(*(c[wrong].tolist() for c in (labels, answers.best, fitted.text)), strict=True):
        if label in names and best in names:
            texts.setdefault((label, best), []).append(text)
    return [
        Confusion(
            route=names[label],
            went_to=names[best],
            count=len(ids),
            of=sizes[label],
            example=next((_cut(text) for id in ids if (text := text_of(store.db, id))), None),
        )
        for (label, best), ids in sorted(texts.items(), key=lambda pair: -len(pair[1]))[:_CONFUSIONS_SHOWN]
    ]


def _budget(store: Store) -> BudgetLeft:
    body = store.in_force().body
    budget, left = Budget.of(store.ledger, body), WHOLE_BUDGET - store.ledger.levels_granted(body.number)
    levels = {axis.name: level for axis in rotation() if (level := budget.level_for(axis.name, axis.panel))}
    return BudgetLeft(body=body.number, whole=WHOLE_BUDGET, left=round(left, 6), next_levels=levels)
