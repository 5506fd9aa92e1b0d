"""Decisions against labelled examples: whole calls, and argument F1."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic import JsonValue

from godel.message import Message
from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.locating import located
from godel.runtime.arguments.marks import Annotation, Arguments, Mark
from godel.runtime.arguments.offsets import as_tidy
from godel.runtime.arguments.parsers.languages import Language, language_of
from godel.runtime.arguments.wholeness import is_whole
from godel.runtime.decision import Decision
from godel.runtime.route import NO_ROUTE, Route
from godel.store.tables.state import NONE_LABEL
from godel.texts import tidy

_MISTAKES_KEPT = 20
_ANY_ROUTE = Route(NO_ROUTE, "", "", False)


class Figures(Message):
    rows: int
    accuracy: float
    """Of `route`, *none* included."""
    coverage: float
    precision: float | None
    """The share that is `ready`, and the share of those whose whole call is right."""
    whole_call: float | None = None
    """Of the rows that say what their arguments are. Like the next, it is null if no row has an argument."""
    argument_f1: float | None = None


class ArgumentFigures(Message):
    expected: int
    found: int
    right: int
    f1: float


class Mistake(Message):
    """One of the names is null for an argument that was missed, or that is not there."""

    expected: str | None
    found: str | None
    rows: int
    example: str
    expected_as: JsonValue
    found_as: JsonValue
    """In the example: its letters, or its value if it stands nowhere."""


class _Argument(NamedTuple):
    name: str
    place: tuple[int, int] | None
    shown: JsonValue


class Scored:
    """One example and its decision."""

    def __init__(
        self, text: str, label: str, annotation: Annotation | None, decision: Decision, language: Language | None = None
    ) -> None:
        """`label` is a route's name, or `NONE_LABEL`. Marks count in `text`, which is what was routed."""
        self.text, self.label, self.decision = text, label, decision
        self.route = " + ".join(call.route for call in decision.calls) or NONE_LABEL
        self.is_annotated, self.is_right = annotation is not None, self.route == label
        self.expected: list[_Argument] = []
        self.found: list[_Argument] = []
        if annotation is None:
            return
        truth = annotation._replace(marks=as_tidy(annotation.marks, text))
        draft = as_draft(tidy(text), marks_of(decision, text), decision.arguments)
        draft = _in_the_examples_values(draft, truth, language or language_of("en"))
        self.is_right &= label == NONE_LABEL or is_whole(draft, truth)
        self.expected, self.found = _arguments(draft, truth)

    def mistakes(self) -> Iterator[tuple[_Argument | None, _Argument | None]]:
        """What was expected beside what was found in its stead: in the same place, or else under the same name."""
        spare = [one for one in self.found if one not in self.expected]
        for wanted in [one for one in self.expected if one not in self.found]:
            near = [one for one in spare if _overlap(one, wanted)] or [one for one in spare if one.name == wanted.name]
            yield wanted, spare.pop(spare.index(near[0])) if near else None
        yield from ((None, one) for one in spare)


def marks_of(decision: Decision, text: str) -> tuple[Mark, ...]:
    """They count in the tidy text."""
    return as_tidy([Mark(one.entity, one.start, one.end, one.value) for one in decision.entities], text)


def as_draft(text: str, marks: tuple[Mark, ...], arguments: Arguments) -> Draft:
    """As much of one as `is_whole` reads."""
    return Draft(text, _ANY_ROUTE, None, {}, marks=marks, arguments=arguments)


def figures(rows: Sequence[Scored]) -> Figures:
    has_arguments = any(row.expected for row in rows)
    return Figures(
        rows=len(rows),
        accuracy=share([row.route == row.label for row in rows]) or 0,
        coverage=share([row.decision.ready for row in rows]) or 0,
        precision=share([row.is_right for row in rows if row.decision.ready]),
        whole_call=share([row.is_right for row in rows if row.is_annotated]) if has_arguments else None,
        argument_f1=_of_arguments(*(counts.total() for counts in _counts(rows))).f1 if has_arguments else None,
    )


def by_argument(rows: Sequence[Scored]) -> dict[str, ArgumentFigures]:
    expected, found, right = _counts(rows)
    return {name: _of_arguments(expected[name], found[name], right[name]) for name in sorted(expected | found)}


def commonest_mistakes(rows: Sequence[Scored]) -> list[Mistake]:
    alike = defaultdict(list)
    for row in rows:
        for pair in row.mistakes():
            alike[tuple(one.name if one else None for one in pair)].append((row.text, pair))
    found = []
    for (expected, given), cases in sorted(alike.items(), key=lambda kind: -len(kind[1]))[:_MISTAKES_KEPT]:
        text, pair = cases[0]
        wanted, got = (one.shown if one else None for one in pair)
        found.append(
            Mistake(expected=expected, found=given, rows=len(cases), example=text, expected_as=wanted, found_as=got)
        )
    return found


def share(marks: Sequence[bool]) -> float | None:
    return round(sum(marks) / len(marks), 4) if marks else None


def _in_the_examples_values(draft: Draft, truth: Annotation, language: Language) -> Draft:
    """Each argument that counts as right takes the example's value: its "Lyon" for the user's "lyon"."""
    if not truth.arguments:
        return draft
    marks, arguments = truth.marks or located(draft.text, truth, {}, language).marks, dict(draft.arguments)
    for name, value in truth.arguments.items():
        if name in arguments and is_whole(
            draft._replace(arguments={name: arguments[name]}), Annotation(marks, {name: value})
        ):
            arguments[name] = value
    return draft._replace(arguments=arguments)


def _arguments(draft: Draft, truth: Annotation) -> tuple[list[_Argument], list[_Argument]]:
    """Those expected and those found: by their places, or by value where the example gives a value and no place."""

    def placed(marks: Sequence[Mark]) -> list[_Argument]:
        return [_Argument(mark.name, (mark.start, mark.end), draft.text[mark.start : mark.end]) for mark in marks]

    if truth.arguments is None:
        return placed(truth.marks), placed(draft.marks)
    marks = [mark for mark in draft.marks if mark.name not in truth.implied or mark.name not in draft.arguments]
    unplaced = Annotation(tuple(marks), draft.arguments).implied
    return (
        placed(truth.marks) + [_Argument(name, None, value) for name, value in truth.implied.items()],
        placed(marks) + [_Argument(name, None, value) for name, value in unplaced.items()],
    )


def _overlap(one: _Argument, other: _Argument) -> bool:
    return bool(one.place and other.place and one.place[0] < other.place[1] and other.place[0] < one.place[1])


def _counts(rows: Sequence[Scored]) -> tuple[Counter[str], Counter[str], Counter[str]]:
    """Expected, found and right, by name."""
    return (
        Counter(one.name for row in rows for one in row.expected),
        Counter(one.name for row in rows for one in row.found),
        Counter(one.name for row in rows for one in row.found if one in row.expected),
    )


def _of_arguments(expected: int, found: int, right: int) -> ArgumentFigures:
    return ArgumentFigures(expected=expected, found=found, right=right, f1=round(2 * right / (expected + found), 4))
