"""Utterances with slots, as assistants' exports have them, and the examples that they give."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from godel.formats.arguments.annotations import Unusable
from godel.formats.assistants.built_in_types import schema_of
from godel.formats.columns import add_record
from godel.formats.limits import Limit
from godel.formats.rows import Place, Reading
from godel.runtime.arguments.marks import Annotation, Mark
from godel.texts import MAX_TEXT_LENGTH, check_text, masked

_DRAWS = 3
_FILLED = Limit(MAX_TEXT_LENGTH, "characters", "shorten it, or its slots' values")

# Model-written, for the built-in types that an export gives no values of. The first whose words a type's name has.
_STAND_INS = {
    "duration": ("ten minutes", "an hour", "30 seconds", "two days"),
    "date|datetime": ("tomorrow", "next Friday", "today", "June 3rd"),
    "day of week": ("Monday", "Thursday", "Saturday"),
    "month": ("March", "July", "October"),
    "time": ("7 am", "noon", "6:30", "nine pm"),
    "ordinal": ("first", "second", "third"),
    "percentage": ("20 percent", "50%", "75 percent"),
    "money|currency": ("20 dollars", "five euros", "$100"),
    "temperature": ("20 degrees", "68 degrees"),
    "phone number": ("555 0100", "555 0142"),
    "email": ("sam@example.com", "maria@example.org"),
    "city|geography|location": ("London", "Chicago", "Sydney", "Denver"),
    "country": ("France", "Japan", "Canada"),
    "person|first name|given name": ("Alex", "Maria", "Sam"),
    "color": ("red", "blue", "green"),
    "room": ("kitchen", "bedroom", "living room"),
}
_NUMBERS = ("2", "5", "12", "30")


class Slot(NamedTuple):
    name: str
    entity: str
    text: str = ""
    """Empty where the export leaves it to be filled."""


class Utterance(NamedTuple):
    place: Place
    label: str | None
    parts: Sequence[str | Slot]
    family: str | None = None
    """Given where several utterances come from one pattern."""
    fault: str | None = None
    """Why its entities cannot be used."""
    is_marked: bool = True
    """False where it may hold slots that the export does not mark."""


def split_at_slots(
    text: str, mark: re.Pattern[str], slot: Callable[[re.Match[str]], Slot], place: Place
) -> list[str | Slot]:
    check_text(text, f"{place}: the text")
    parts: list[str | Slot] = []
    start = 0
    for found in mark.finditer(text):
        parts += text[start : found.start()], slot(found)
        start = found.end()
    return [*parts, text[start:]]


class Slots:
    """An open slot takes the `values` of its entity, and the texts that the entity has in the export's utterances."""

    def __init__(self, values: Mapping[str, Iterable[str]], utterances: Iterable[Utterance], language: str) -> None:
        known = defaultdict(list, {entity: list(texts) for entity, texts in values.items()})
        slots = [part for utterance in utterances for part in utterance.parts if isinstance(part, Slot)]
        self._has_slots = bool(slots)  # Where nobody marks them, a bare text says nothing.
        for slot in slots:
            known[slot.entity].append(slot.text)
        self._values = {entity: list(dict.fromkeys(filter(str.strip, texts))) for entity, texts in known.items()}
        self._is_english = language.lower()[:2] in ("en", "")  # Not every export states it.

    def add_examples(self, reading: Reading, utterances: Iterable[Utterance]) -> None:
        for utterance in utterances:
            place, label, parts, family, *_ = utterance
            shape = "".join(part if isinstance(part, str) else f"<{_words(part.entity)}>" for part in parts)
            check_text(shape, f"{place}: the text")
            if any(isinstance(part, Slot) for part in parts):
                if not any(part.strip() if isinstance(part, str) else self._values[part.entity] for part in parts):
                    reading.leave_out(place, "it is only a slot, and the export has no values for it")
                    continue
                family = family or masked(shape)
            drawn = [self._sentence(parts, shape, draw, place) for draw in range(_DRAWS)]
            for text, words in {"".join(words): words for words in drawn}.items():
                record = {"text": text, "label": label, "family": family}
                add_record(reading, place, record, partial(self._annotation, utterance, words))

    def _annotation(self, utterance: Utterance, words: Sequence[str]) -> Annotation | None:
        if utterance.fault:
            raise Unusable(utterance.fault)
        if not (self._has_slots and utterance.is_marked):
            return None
        marks, start = [], 0
        for part, word in zip(utterance.parts, words, strict=True):
            if isinstance(part, Slot):
                if not part.text and schema_of(part.entity) and word == _own_name(part):
                    raise Unusable(f"the export has no text for {part.entity} in its language; add examples with one")
                marks.append(Mark(part.name, start, start + len(word)))
            start += len(word)
        return Annotation(tuple(marks))

    def _sentence(self, parts: Sequence[str | Slot], seed: str, step: int, place: Place) -> list[str]:
        """Its slots take values that follow each other, so that a trip does not end where it began."""
        words, step = [], step + zlib.crc32(seed.encode())
        for part in parts:
            if isinstance(part, str) or part.text:
                words.append(part if isinstance(part, str) else part.text)
            else:
                texts = self._values[part.entity] or _stand_ins(part, self._is_english)
                words.append(texts[(step := step + 1) % len(texts)])
        _FILLED.check(sum(map(len, words)), place)
        return words


@lru_cache
def _stand_ins(slot: Slot, is_english: bool) -> Sequence[str]:
    """Where there are none, a slot stands for itself."""
    kind = _words(slot.entity)
    for words, texts in _STAND_INS.items():
        if is_english and re.search(rf"\b(?:{words})\b", kind):
            return texts
    return _NUMBERS if re.search(r"\b(?:number|cardinal|age)\b", kind) else [_own_name(slot)]


def _own_name(slot: Slot) -> str:
    return _words(slot.name.rpartition(".")[2])


def _words(name: str) -> str:
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name[:200]).lower()
