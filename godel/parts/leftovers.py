"""Learning what each route's examples leave outside their marks, and what each argument's values hold."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TypeVar

import numpy as np

from godel.arrays import Arrays
from godel.parts.dataset import Rows, Source
from godel.parts.frames import commands_of
from godel.parts.part import RELEASE, Part
from godel.runtime.arguments.marks import Mark, mark_at, text_outside
from godel.runtime.phrasing.commands import FUNCTION_WORDS, LOOK_UPS, Form, form_of, from_its_verb, word_key
from godel.runtime.phrasing.qualifiers import Kind, qualifiers
from godel.runtime.phrasing.vouching import Frame
from godel.runtime.stages.leftovers import ANY_ROUTE, Care
from godel.sandbox.cues import words

_ROWS_READ, _ROWS_FOR_A_GLANCE = 1000, 40
_SHARE_FOR_A_CUE, _SHARE_FOR_A_KIND, _SHARE_OF_A_TOPIC = 0.005, 0.05, 0.25
_WORDS_OF_FREE_TEXT, _SHARE_OF_NEW_VALUES = 2.5, 0.6

_Item = TypeVar("_Item")
_Marked = tuple[str, Sequence[Mark]]


class Leftovers(Part):
    kind = "leftovers"

    @property
    def steady(self) -> str:
        return RELEASE

    def fit(self, rows: Rows) -> Arrays:
        care, seen, marked = [], set[int](), list[_Marked]()
        for column in range(rows.routes):
            own = _some(every := np.flatnonzero(rows.columns == column).tolist(), _ROWS_READ)
            texts, examples = [rows.texts[row] for row in _some(own, _ROWS_FOR_A_GLANCE)], _examples(rows, own)
            said = [one for row in own if rows.annotations and (one := rows.annotations[row])]
            acts, takes = _acts(texts), any(one.marks or one.arguments for one in said)
            care.append(Care.ACTS * acts | Care.TAKES_ARGUMENTS * takes | Care.IS_MARKED * bool(said))
            if takes:
                care[-1] |= Care.IS_WORDED
                seen |= {word_key(column, key) for key in _vouched(rows, every)}
            seen |= {word_key(ANY_ROUTE, word) for word in _topics(_some(examples, _ROWS_FOR_A_GLANCE), texts)}
            if acts or takes:
                outside = set(words(" ".join(text_outside(*example) for example in examples)))
                seen |= {word_key(column, one) for one in chain(outside, _kept_qualifiers(examples))}
            marked += examples * takes
        seen |= {word_key(ANY_ROUTE, one) for one in _held_by_arguments(marked)}
        return {"leftovers.care": np.array(care, dtype=np.uint8), "leftovers.seen": np.array(sorted(seen), np.uint32)}


def _some(items: list[_Item], most: int) -> list[_Item]:
    return items[:: -(-len(items) // most) or 1]


def _examples(rows: Rows, own: list[int]) -> list[_Marked]:
    """Where some have marks, one that says nothing of its arguments does not show which of its words are none."""
    said = {row: one for row in own if rows.annotations and (one := rows.annotations[row])}
    if not any(one.marks or one.arguments for one in said.values()):
        return [(rows.texts[row], ()) for row in own if rows.sources[row] != Source.HINT]
    return [(rows.texts[row], one.marks) for row, one in said.items()]


def _vouched(rows: Rows, own: list[int]) -> set[str]:
    """By all of a route's examples, since a rare verb is as good as a common one, and by its name and description."""
    hints = [(rows.texts[row], ()) for row in own if rows.sources[row] == Source.HINT]
    return {key for example in (*_examples(rows, own), *hints) for key in Frame(*example).vouched()}


def _acts(texts: Sequence[str]) -> bool:
    def only_talks(text: str) -> bool:
        first = [*words(text := from_its_verb(text)), ""][0]
        return form_of(text) in (Form.QUESTION, Form.STATEMENT) or first in LOOK_UPS or first in FUNCTION_WORDS

    return bool(commands_of(texts)) or 2 * sum(map(only_talks, texts)) < len(texts)


def _kept_qualifiers(examples: Sequence[_Marked]) -> Iterator[str]:
    """One example vouches for its like, and several for their whole kind."""
    cues: Counter[str] = Counter()
    kinds: Counter[Kind] = Counter()
    for text, marks in examples:
        found = {(kind, cue) for kind, cue, start, end in qualifiers(text) if not mark_at(marks, start, end)}
        cues.update(f"<{kind} {cue}>" for kind, cue in found)
        kinds.update({kind for kind, _ in found})
    yield from (cue for cue, count in cues.items() if count >= _SHARE_FOR_A_CUE * len(examples))
    usual = {kind for kind, count in kinds.items() if count >= max(2, _SHARE_FOR_A_KIND * len(examples))}
    yield from (f"<{kind}>" for kind in usual | ({Kind.QUANTITY} if Kind.TIME in usual else set()))


def _topics(examples: Sequence[_Marked], texts: Sequence[str]) -> set[str]:
    """What a route is about: words of many of its examples, but for their verbs."""
    bags = [set(words(text_outside(*example))) for example in examples]
    common = {word for word, count in Counter(chain(*bags)).items() if count >= max(2, _SHARE_OF_A_TOPIC * len(bags))}
    verbs = {word for text in texts if form_of(text) >= Form.VERB for word in words(from_its_verb(text))[:1]}
    return {word for word in common - verbs - FUNCTION_WORDS - {"me", "please", "some"} if len(word) > 2}


def _held_by_arguments(examples: Sequence[_Marked]) -> Iterator[str]:
    """An argument is *plain* unless its values are free text, as titles and messages are."""
    values = defaultdict(list)
    for text, marks in examples:
        for mark in marks:
            values[mark.name].append(tuple(words(text[mark.start : mark.end])))
        for kind, _, start, end in qualifiers(text):
            if holder := mark_at(marks, start, end):
                yield f"{holder.name} <{kind}>"
    for name, own in values.items():
        if sum(map(len, own)) < _WORDS_OF_FREE_TEXT * len(own) or len(set(own)) < _SHARE_OF_NEW_VALUES * len(own):
            yield from (f"{name} {what}" for what in {"<plain>", *chain(*own)})
