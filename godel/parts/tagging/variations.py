"""Further texts for the tagger, made from the examples' own words."""

import random
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from godel.arrays import Array
from godel.runtime.arguments.marks import Annotation, Mark
from godel.runtime.tagging.clues import kind_of

_ENOUGH_TEXTS, _MOST_SWAPS_OF_A_TEXT, _SHARE_SWAPPED = 2000, 4, 0.8
_ANSWERS_FOR_A_NAME, _MOST_ANSWERS, _SHARE_WITH_A_WORD = 12, 1000, 0.35
_SHARE_WITH_MORE = 0.2
_OPENINGS = ("hello, ", "hi ", "hey, ", "ok ", "um ", "oh and ", "hallo, ", "yes, ", "please ", "👋 ")
_CLOSINGS = (".", ".", "!", "?", "...", " please", ", thanks", " thank you", " bitte", " 🎉", " 👍", "😊", " :)")


class Marked(NamedTuple):
    text: str
    column: int
    annotation: Annotation


class Variation(NamedTuple):
    marked: Marked
    sources: frozenset[str]
    """The texts that it has words of. Only a fit that has them all may learn from it."""


Places = Mapping[tuple[int, str], Sequence[tuple[Marked, Mark]]]
"""Where each kind of value is marked in each route."""


def marked_examples(
    texts: Sequence[str], columns: Array, annotations: Sequence[Annotation | None]
) -> dict[int, Marked]:
    """By row: those that say where their arguments stand, of the routes that have any."""
    rows = enumerate(zip(texts, columns.tolist(), annotations, strict=True))
    said = {row: Marked(text, column, annotation) for row, (text, column, annotation) in rows if annotation and text}
    tagged = {one.column for one in said.values() if one.annotation.marks}
    return {row: one for row, one in said.items() if one.column in tagged}


def is_swappable(example: Marked) -> bool:
    return bool(example.annotation.marks) and not example.annotation.asked


def places_of(examples: Iterable[Marked]) -> Places:
    places = defaultdict[tuple[int, str], list[tuple[Marked, Mark]]](list)
    for example in filter(is_swappable, examples):
        for mark in example.annotation.marks:
            places[example.column, kind_of(mark.name)].append((example, mark))
    return places


def variations(examples: Sequence[Marked]) -> list[Variation]:
    chance = random.Random(0)
    sentences, places = list(filter(is_swappable, examples)), places_of(examples)
    count = min(_ENOUGH_TEXTS - len(examples), _MOST_SWAPS_OF_A_TEXT * len(sentences))
    swaps = [swapped(sentences[at % len(sentences)], places, chance) for at in range(count)]
    answers = _answers(places, {name for one in examples for name in one.annotation.asked}, chance)
    written = [*swaps, *answers]
    return [one._replace(marked=_as_typed(one.marked, chance)) for one in written]


def swapped(example: Marked, places: Places, chance: random.Random) -> Variation:
    """With other examples' values, so that a few examples teach places and not only words."""
    text, marks, sources, done = "", [], {example.text}, 0
    for own in example.annotation.marks:
        source, mark = (
            chance.choice(places[example.column, kind_of(own.name)])
            if chance.random() < _SHARE_SWAPPED
            else (example, own)
        )
        text, done = text + example.text[done : own.start] + source.text[mark.start : mark.end], own.end
        marks.append(Mark(own.name, len(text) - (mark.end - mark.start), len(text)))
        sources.add(source.text)
    return Variation(Marked(text + example.text[done:], example.column, Annotation(tuple(marks))), frozenset(sources))


def _answers(places: Places, were_asked: Container[str], chance: random.Random) -> Iterator[Variation]:
    """For the arguments that no example answers. Asked where from, "Rome" is where from, whatever role it had."""
    for found in places.values():
        count = min(len(found), _ANSWERS_FOR_A_NAME, _MOST_ANSWERS // len(places) + 1)
        for name in sorted({mark.name for _, mark in found if mark.name not in were_asked}):
            for example, mark in chance.sample(found, count):
                yield Variation(_answer(example, mark, name, chance), frozenset([example.text]))


def _answer(example: Marked, mark: Mark, name: str, chance: random.Random) -> Marked:
    """What someone says who is asked for an argument: its value, alone or with the unmarked word on either side."""
    text, start, end = example.text, mark.start, mark.end
    share = _SHARE_WITH_A_WORD * (name == mark.name)
    others = [other for other in example.annotation.marks if other != mark]
    earlier, later = text.rfind(" ", 0, max(start - 1, 0)) + 1, f"{text}  ".find(" ", end + 1)
    if chance.random() < share and not any(earlier < other.end <= start for other in others):
        start = earlier
    if chance.random() < share and not any(end <= other.start < later for other in others):
        end = later
    moved = Mark(name, mark.start - start, mark.end - start)
    return Marked(text[start:end], example.column, Annotation((moved,), asked=(name,)))


def _as_typed(one: Marked, chance: random.Random) -> Marked:
    """Now and then with what people put around a request, and examples seldom have."""
    opening, closing = (
        chance.choice(some) if chance.random() < _SHARE_WITH_MORE else "" for some in (_OPENINGS, _CLOSINGS)
    )
    marks = tuple(Mark(name, start + len(opening), end + len(opening)) for name, start, end, _ in one.annotation.marks)
    return Marked(opening + one.text + closing, one.column, one.annotation._replace(marks=marks))
