"""A LUIS application, exported as JSON: its utterances, and sentences drawn from its patterns."""

import random
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from godel.errors import BadInput
from godel.formats.arguments.annotations import Unusable, in_order
from godel.formats.arguments.foreign_offsets import in_characters
from godel.formats.arguments.value_lists import known_value, spellings_in
from godel.formats.assistants.parameters import declare
from godel.formats.assistants.slots import Slot, Slots, Utterance, split_at_slots
from godel.formats.json_values import Fields, Item, fields, has, items, objects, string, strings
from godel.formats.limits import NESTING, TEMPLATE
from godel.formats.rows import Place, Reading
from godel.runtime.arguments.known.lists import ValueList
from godel.runtime.arguments.marks import Mark, entity_of
from godel.texts import check_text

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
        entities = _entities(reading, app, place)
        patterns = [
            one for at, pattern in objects(app.get("patterns"), place, "pattern") for one in _drawn(pattern, at)
        ]
        utterances = [*_utterances(reading, app, place, entities, patterns), *patterns]
        labels = {utterance.label or _NONE for utterance in utterances} | {_NONE}
        for at, intent in objects(app.get("intents"), place, "intent"):
            if (name := string(intent.get("name"), at, "the name")) not in labels:
                reading.leave_out(at, f"{name[:80]} has no utterances in the export")
        language = string(app.get("culture"), place, "the culture")
        values = {name: spellings_in(one) for name, one in entities.items()}
        Slots(values, utterances, language).add_examples(reading, utterances)
        declare(reading, place, entities, utterances)
    return reading


def _label(example: Fields, place: Place) -> str | None:
    intent = string(example.get("intent"), place, "the intent")
    return None if intent == _NONE else intent


def _utterances(
    reading: Reading, app: Fields, place: Place, entities: Mapping[str, ValueList], patterns: Sequence[Utterance]
) -> Iterator[Utterance]:
    """LUIS finds some kinds of entity by itself, so that no utterance marks them."""
    prebuilt = _named(app, place, "prebuiltEntities", "bing_entities")
    for name, (at, _) in prebuilt.items():
        reason = f"the export does not mark the prebuilt {name[:80]}, but in patterns and roles; add examples that do"
        reading.leave_out_arguments(at, reason)
    unmarked, composites = prebuilt | _named(app, place, "patternAnyEntities"), _named(app, place, "composites")
    may_hold_them = {
        one.label for one in patterns for part in one.parts if isinstance(part, Slot) and part.name in unmarked
    }
    for at, one in objects(app.get("utterances"), place, "utterance"):
        label, text = _label(one, at), string(one.get("text"), at, "the text")
        check_text(text, f"{at}: the text")
        try:
            marks = _marks(list(_leaves(one.get("entities"), at)), text, composites)
        except Unusable as error:
            yield Utterance(at, label, [text], fault=str(error))
            continue
        is_marked = bool(marks) or label not in may_hold_them
        matched = _matched(text, marks, entities) if label else []
        yield Utterance(at, label, _parts(text, in_order(marks + matched, text)), is_marked=is_marked)


def _leaves(entities: object, place: Place) -> Iterator[Item]:
    """An entity that has parts is given as those."""
    for at, one in objects(entities, place, "entity"):
        yield from _leaves(one["children"], at) if one.get("children") else [Item(at, one)]


def _marks(entities: Sequence[Item], text: str, composites: Collection[str]) -> list[Mark]:
    """`endPos` is the last character itself, and .NET counts in UTF-16."""
    marks, said = [], []
    for at, one in entities:
        start, last = (string(one.get(key), at, key).removesuffix(".0") for key in ("startPos", "endPos"))
        entity, role, own = (string(one.get(key), at, key) for key in ("entity", "role", "text"))
        if not re.fullmatch(r"\d{1,9} \d{1,9}", f"{start} {last}"):
            raise Unusable(f"{entity[:80]} has no place in the text; give its `startPos` and `endPos`")
        marks.append(Mark(_slot(entity, role).name, int(start), int(last) + 1))
        said.append(own or None)
    marks = in_characters(marks, said, text, utf_16=True)
    parts = [mark for mark in marks if mark.name not in composites]
    wholes = [m for m in marks if m.name in composites and not any(m.start <= p.start < m.end for p in parts)]
    return in_order(parts + wholes, text)


def _matched(text: str, marks: Sequence[Mark], entities: Mapping[str, ValueList]) -> list[Mark]:
    """The values of list and regex entities, where nothing else is marked."""
    found = [Mark(name, *at[:2]) for name, one in entities.items() if one.closed for at in one.find(text)]
    taken, kept = {at for mark in marks for at in range(mark.start, mark.end)}, []
    for mark in sorted(found, key=lambda mark: mark.start - mark.end):
        if taken.isdisjoint(places := range(mark.start, mark.end)):
            taken.update(places)
            kept.append(mark)
    return kept


def _parts(text: str, marks: Sequence[Mark]) -> list[str | Slot]:
    parts: list[str | Slot] = []
    done = 0
    for name, start, end, _ in marks:
        parts += text[done:start], Slot(name, entity_of(name), text[start:end])
        done = end
    return [*parts, text[done:]]


def _slot(entity: str, role: str | None) -> Slot:
    """Older applications write a role as `entity::role`."""
    entity, _, child = entity.partition("::")
    return Slot(f"{entity}.{role or child}" if role or child else entity, entity)


def _drawn(pattern: Fields, place: Place) -> Iterator[Utterance]:
    template = string(pattern.get("pattern", pattern.get("text")), place, "the pattern")
    TEMPLATE.check(len(template), place)
    for sentence in dict.fromkeys(
        _draw(template, random.Random(ascii((draw, template))), place) for draw in range(_DRAWS)
    ):
        parts = split_at_slots(sentence, _SLOT, lambda mark: _slot(mark["entity"], mark["role"]), place)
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


def _entities(reading: Reading, app: Fields, place: Place) -> dict[str, ValueList]:
    found = {}
    for name, (at, entity) in _named(app, place, "closedLists").items():
        values = [
            [text for key in ("canonicalForm", "list") for _, text in strings(value.get(key), inner, "text")]
            for inner, value in objects(entity.get("subLists"), at, "value")
        ]
        found[name] = ValueList(tuple(one for texts in values for one in known_value(texts, at)))
    for name, (at, entity) in _named(app, place, "patternAnyEntities").items():
        texts = strings(entity.get("explicitList"), at, "value")
        found[name] = ValueList(tuple(one for _, text in texts for one in known_value([text], at)), closed=False)
    for name, (at, entity) in _named(app, place, "regex_entities", "regexEntities").items():
        found[name] = ValueList(patterns=reading.usable_patterns(strings(entity.get("regexPattern"), at, "pattern")))
    return {name: one for name, one in found.items() if name}


def _named(app: Fields, place: Place, *keys: str) -> dict[str, Item]:
    """The entities of one kind."""
    given = [one for key in keys for one in items(app.get(key), place.within(key), "entity")]
    entities = [Item(at, one if isinstance(one, dict) else {"name": one}) for at, one in given]
    return {string(one.value.get("name"), one.place, "the name"): one for one in entities}
