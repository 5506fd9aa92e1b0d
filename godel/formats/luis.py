"""A LUIS application, exported as JSON: its utterances, and sentences drawn from its patterns."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from godel.errors import BadInput
from godel.formats.limits import NESTING, TEMPLATE
from godel.formats.rows import Place, Reading
from godel.formats.slots import Slot, Slots, Utterance, split_at_slots
from godel.formats.values import Fields, Item, fields, has, objects, string, strings

_NONE = "None"
_DRAWS = 4
_SLOT = re.compile(r"\{@?(?P<entity>[^{}:]+)(?::++(?P<role>[^{}]*+))?\}")
_INSIDE = r"(?:\\.|[^][()\\])*+"
_INNERMOST_GROUP = re.compile(rf"(?<!\\)(?:\[(?P<optional>{_INSIDE})\]|\((?P<required>{_INSIDE})\))")


def is_luis(value: object) -> bool:
    return has(value, "luis_schema_version") or (has(value, "intents") and has(value, "utterances"))


def read_luis(documents: Sequence[Item]) -> Reading:
    reading = Reading()
    for place, value in documents:
        app = fields(value, place, "the application")
        utterances = [
            Utterance(at, _label(one, at), _marked(one, at))
            for at, one in objects(app.get("utterances"), place, "utterance")
        ]
        for at, pattern in objects(app.get("patterns"), place, "pattern"):
            utterances += _drawn(pattern, at)
        labels = {utterance.label or _NONE for utterance in utterances} | {_NONE}
        for at, intent in objects(app.get("intents"), place, "intent"):
            if (name := string(intent.get("name"), at, "the name")) not in labels:
                reading.leave_out(at, f"{name[:80]} has no utterances in the export")
        language = string(app.get("culture"), place, "the culture")
        Slots(_values(app, place), utterances, language).add_examples(reading, utterances)
    return reading


def _label(example: Fields, place: Place) -> str | None:
    intent = string(example.get("intent"), place, "the intent")
    return None if intent == _NONE else intent


def _marked(utterance: Fields, place: Place) -> list[str | Slot]:
    """Of entities that overlap, the first and longest counts. One with no place in the text does not."""
    text, spans = string(utterance.get("text"), place, "the text"), []
    for at, mark in objects(utterance.get("entities"), place, "entity"):
        start, last = (string(mark.get(key), at, key).removesuffix(".0") for key in ("startPos", "endPos"))
        entity, role = (string(mark.get(key), at, key) for key in ("entity", "role"))
        if re.fullmatch(r"\d{1,9} \d{1,9}", f"{start} {last}") and int(start) <= int(last) < len(text):
            spans.append((int(start), int(last) + 1, role or entity, entity))
    parts: list[str | Slot] = []
    done = 0
    for first, end, name, entity in sorted(spans, key=lambda span: (span[0], -span[1])):
        if first >= done:
            parts += text[done:first], Slot(name, entity, text[first:end])
            done = end
    return [*parts, text[done:]]


def _drawn(pattern: Fields, place: Place) -> Iterator[Utterance]:
    template = string(pattern.get("pattern", pattern.get("text")), place, "the pattern")
    TEMPLATE.check(len(template), place)
    for sentence in dict.fromkeys(
        _draw(template, random.Random(ascii((draw, template))), place) for draw in range(_DRAWS)
    ):
        parts = split_at_slots(
            sentence, _SLOT, lambda mark: Slot(mark["role"] or mark["entity"], mark["entity"]), place
        )
        yield Utterance(place, _label(pattern, place), parts, family=template)


def _draw(template: str, chance: random.Random, place: Place) -> str:
    """One way through the pattern's `[optional]` and `(this|that)`."""

    def choose(group: re.Match[str]) -> str:
        options = re.split(r"(?<!\\)\|", group[0][1:-1])
        is_dropped = group["optional"] is not None and chance.random() < 0.5
        return " " if is_dropped else options[int(chance.random() * len(options))]

    sentence, depth = f"({template.strip().strip('^')})", 0
    while _INNERMOST_GROUP.search(sentence):
        NESTING.check(depth := depth + 1, place)
        sentence = _INNERMOST_GROUP.sub(choose, sentence)
    if re.search(r"(?<!\\)[][()]", sentence):
        raise BadInput(f"{place}: {template[:80]!r} has a bracket with no partner; close it, or put \\ before it")
    return re.sub(r"\\(.)", r"\1", sentence)


def _values(app: Fields, place: Place) -> dict[str, list[str]]:
    values: dict[str, list[str]] = defaultdict(list)
    for at, entity in objects(app.get("closedLists"), place, "list"):
        for inner, value in objects(entity.get("subLists"), at, "value"):
            texts = [*strings(value.get("canonicalForm"), inner, "form"), *strings(value.get("list"), inner, "synonym")]
            values[string(entity.get("name"), at, "the name")] += [text for _, text in texts]
    for at, entity in objects(app.get("patternAnyEntities"), place, "entity"):
        texts = strings(entity.get("explicitList"), at, "value")
        values[string(entity.get("name"), at, "the name")] += [text for _, text in texts]
    return values
