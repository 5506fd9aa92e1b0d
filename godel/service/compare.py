"""`godel compare`: the judges, on any two models' predictions for the same rows. It needs no workspace."""

import json
import re
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Literal, NamedTuple

from pydantic import JsonValue

from godel.errors import BadInput
from godel.formats.predictions import Prediction, PredictionColumns, Source, read_predictions
from godel.formats.rows import UTF_8
from godel.judges import judge
from godel.judges.evidence import Evidence, Pairs
from godel.message import Message
from godel.store.lines import Verdict
from godel.texts import masked, text_key

DEFAULT_LEVEL = 0.016
"""What the error budget grants a first paired trial. Six fixed and none broken just passes."""

_NAMES_SHOWN = 5
_SAME_ROWS = "run both models on the same rows"
_WORDS_FOR_NOTHING = ("none", "null", "nil", "nan", "na", "n/a", "nlufallback")

PairedBy = Literal["id", "text", "order"]


class Change(Message):
    row: int
    """Its position among the rows of `before`, from 1."""
    id: str | None
    text: str | None
    label: str | None
    before: str | None
    after: str | None
    pinned: bool
    arguments_before: JsonValue = None
    arguments_after: JsonValue = None
    """What each model gave, if the row was compared as a whole call."""


class Comparison(Message):
    """True if every judge passed."""

    passed: bool
    verdicts: list[Verdict]
    rows: int
    families: int
    whole_calls: int
    """The rows that are right only if their arguments are too."""
    paired_by: PairedBy
    accuracy_before: float
    accuracy_after: float
    fixed: list[Change]
    broken: list[Change]
    """Pinned rows come first."""
    notes: list[str]

    def __bool__(self) -> bool:
        return self.passed


class _Pair(NamedTuple):
    before: Prediction
    after: Prediction

    @property
    def text(self) -> str | None:
        return self.before.text or self.after.text

    @property
    def pinned(self) -> bool:
        return self.before.pinned or self.after.pinned


def compare(
    before: Source,
    after: Source,
    *,
    level: float = DEFAULT_LEVEL,
    no_harm_only: bool = False,
    none_label: str | None = None,
    label_column: str | None = None,
    prediction_column: str | None = None,
    text_column: str | None = None,
    family_column: str | None = None,
    encoding: str = UTF_8,
) -> Comparison:
    """Is `after` provably better than `before`, with no harm and no pinned row broken?

    Each side is a file's path or an iterable of mappings, with `label` and `prediction`, and optionally `id`, `text`,
    `family` and `pinned`. Rows with `arguments` and `predicted_arguments` count as whole calls.
    With `no_harm_only`, it need not be better. Rows that do not pair raise `BadInput`.

    >>> rows = lambda answer: [{"label": "on", "prediction": answer}] * 6
    >>> compare(rows("off"), rows("on")).passed
    True
    """
    if not 0 < level < 1:
        raise BadInput(f"the level is {level}; give a chance above 0 and below 1, such as {DEFAULT_LEVEL}")
    columns = PredictionColumns(text_column, label_column, family_column, prediction=prediction_column)
    earlier = read_predictions(before, "before", columns, none_label, encoding)
    later = read_predictions(after, "after", columns, none_label, encoding)
    left_out = [f"{place} was left out: {reason}" for place, reason in earlier.left_out + later.left_out]
    if len(earlier.rows) != len(later.rows):
        cause = f" ({left_out[0]})" if left_out else ""
        raise BadInput(
            f"the rows number {len(earlier.rows):,} before and {len(later.rows):,} after{cause}; {_SAME_ROWS}"
        )
    paired_by, pairs = _pair(earlier.rows, later.rows)
    if paired_by == "order" and none_label == "":
        raise BadInput("with blank labels, a row cannot be told from a blank line; add an id or a text column")
    unknown = [*_unknown_answers("before", earlier.rows), *_unknown_answers("after", later.rows)]
    if none_label and not (earlier.has_none_label or later.has_none_label):
        unknown.append(f"--none-label {_shown(none_label)} matches no row")
    if earlier.lacks_arguments and later.lacks_arguments:
        unknown.append("only routes are compared; for whole calls, add predicted_arguments or predicted_entities")
    evidence = _evidence(pairs)
    panel = ["no_harm"] if no_harm_only else ["paired", "no_harm"]
    verdicts = [*(judge(name, Evidence(pairs=evidence, level=level)) for name in panel), _pins_hold(pairs)]
    return Comparison(
        passed=all(verdict.passed for verdict in verdicts),
        verdicts=verdicts,
        rows=len(pairs),
        families=len(set(evidence.family)),
        whole_calls=sum(pair.before.expected is not None for pair in pairs),
        paired_by=paired_by,
        accuracy_before=sum(evidence.right_before) / len(pairs),
        accuracy_after=sum(evidence.right_after) / len(pairs),
        fixed=list(_changes(pairs, now_right=True)),
        broken=sorted(_changes(pairs, now_right=False), key=lambda change: not change.pinned),
        notes=unknown + left_out,
    )


def _pair(before: list[Prediction], after: list[Prediction]) -> tuple[PairedBy, list[_Pair]]:
    """In the order of `before`."""
    paired_by: PairedBy = "order"
    if all(any(row.id for row in rows) for rows in (before, after)):
        paired_by = "id"
    elif all(any(row.text for row in rows) for rows in (before, after)):
        paired_by = "text"
    partners = dict(zip(_keys(after, paired_by), after, strict=True))
    pairs = []
    for key, row in zip(_keys(before, paired_by), before, strict=True):
        if key not in partners:
            raise BadInput(
                f"{row.place} has the {paired_by} {_shown(getattr(row, paired_by))}, "
                f"and no row of after is left to pair with it; {_SAME_ROWS}"
            )
        pairs.append(_checked(_Pair(row, partners[key]), paired_by))
        if row.expected != partners[key].expected:
            raise BadInput(
                f"{row.place} and {partners[key].place} are not held to the same arguments; give both sides the same "
                "arguments or entities, and both a column of predicted ones"
            )
    return paired_by, pairs


def _keys(rows: list[Prediction], paired_by: PairedBy) -> list[Hashable]:
    if paired_by != "text":
        return [row.id if paired_by == "id" else at for at, row in enumerate(rows)]
    # Rows with the same text pair by label, and then in order.
    keys: dict[int, Hashable] = {}
    seen = Counter[str]()
    for at in sorted(
        range(len(rows)), key=lambda at: (rows[at].label or "", json.dumps(rows[at].expected, sort_keys=True))
    ):
        text = text_key(rows[at].text or "")
        seen[text] += 1
        keys[at] = text, seen[text]
    return [keys[at] for at in range(len(rows))]


def _checked(pair: _Pair, paired_by: PairedBy) -> _Pair:
    before, after = pair
    if (before.text, before.label, before.family) == (after.text, after.label, after.family):
        return pair
    differs = {
        "text": before.text and after.text and text_key(before.text) != text_key(after.text),
        "label": before.label != after.label,
        "family": before.family and after.family and before.family != after.family,
    }
    for role in filter(differs.get, differs):
        fix = "keep the rows in one order, or add an id column" if paired_by == "order" else _SAME_ROWS
        raise BadInput(
            f"{before.place} and {after.place} pair by {paired_by}, but the {role} is "
            f"{_shown(getattr(before, role))} in one and {_shown(getattr(after, role))} in the other; {fix}"
        )
    return pair


def _evidence(pairs: list[_Pair]) -> Pairs:
    numbers: dict[Hashable, int] = {}
    return Pairs(
        text=list(range(len(pairs))),
        family=[numbers.setdefault(_family(pair, at), len(numbers)) for at, pair in enumerate(pairs)],
        right_before=[pair.before.is_right for pair in pairs],
        right_after=[pair.after.is_right for pair in pairs],
        confident_before=[pair.before.prediction is not None for pair in pairs],
        confident_after=[pair.after.prediction is not None for pair in pairs],
    )


def _family(pair: _Pair, position: int) -> Hashable:
    if name := pair.before.family or pair.after.family:
        return "named", name
    return masked(text) if (text := pair.text) else position


def _pins_hold(pairs: list[_Pair]) -> Verdict:
    """The goals judge, for models that give no confidence: a pin is protected once `before` gets it right."""
    pins = [pair for pair in pairs if pair.pinned]
    wrong = [pin for pin in pins if not pin.after.is_right]
    broken = sum(pin.before.is_right for pin in wrong)
    reason = f"{len(pins):,} pinned: {broken} broken (needs 0)"
    if len(wrong) > broken:
        reason += f"; {len(wrong) - broken} wrong both before and after"
    return Verdict(judge="pinned", passed=not broken, reason=reason)


def _changes(pairs: list[_Pair], *, now_right: bool) -> Iterator[Change]:
    for row, pair in enumerate(pairs, 1):
        before, after = pair
        if before.is_right != after.is_right == now_right:
            yield Change(
                row=row,
                id=before.id or after.id,
                text=pair.text,
                label=before.label,
                before=before.prediction,
                after=after.prediction,
                pinned=pair.pinned,
                arguments_before=before.found,
                arguments_after=after.found,
            )


def _unknown_answers(side: str, rows: list[Prediction]) -> Iterator[str]:
    """Another spelling of a label, or of an abstention, is refused: as a mistake, it would let the other model pass."""
    labels, answers = {row.label for row in rows}, Counter([row.prediction for row in rows])
    unknown = Counter({answer: times for answer, times in answers.items() if answer and answer not in labels})
    if not unknown:
        return
    spellings = {_bare(label): label for label in labels if label}
    for answer in unknown:
        if (bare := _bare(answer)) in spellings:
            fix = f"the label is spelled {_shown(spellings[bare])}; spell them alike"
        elif bare in _WORDS_FOR_NOTHING and None in labels:
            fix = "that is no row's label; leave it empty if the model abstained"
        else:
            continue
        place = next(row.place for row in rows if row.prediction == answer)
        raise BadInput(f"{place} predicts {_shown(answer)}, but {fix}")
    names = ", ".join(f"{_shown(name)} ({times:,})" for name, times in unknown.most_common(_NAMES_SHOWN))
    if len(spellings) > 1 and not any(answer in labels for answer in answers if answer):
        raise BadInput(f"no prediction of {side} is a label: {names}; give the labels' own names")
    yield f"{side} has predictions that are no row's label, and count as wrong: {names}"


def _bare(name: str) -> str:
    """Without case, or what parts its words."""
    return re.sub(r"[\s_]|(?<=[^\W\d])-", "", name.casefold())


def _shown(value: str | None) -> str:
    return "null" if value is None else repr(value if len(value) <= 80 else f"{value[:77]}...")
