"""Snips NLU's data sets: one JSON object, or YAML documents that each hold an intent or an entity."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from godel.formats.arguments.value_lists import known_value, merged, spellings_in
from godel.formats.assistants.parameters import declare
from godel.formats.assistants.slots import Slot, Slots, Utterance, split_at_slots
from godel.formats.json_values import Fields, Item, fields, has, is_true, items, objects, place_of, string, strings
from godel.formats.rows import Place, Reading
from godel.runtime.arguments.known.lists import ValueList

# [slot:entity](text), where the entity and the text may each be left out.
_SLOT = re.compile(r"\[(?P<name>[^][:]+)(?::(?P<entity>[^][]*))?\](?:\((?P<text>[^()]*)\))?")


def is_snips_json(value: object) -> bool:
    intents = value.get("intents") if isinstance(value, dict) else None
    return isinstance(intents, dict) and any(has(intent, "utterances") for intent in intents.values())


def read_snips_json(documents: Sequence[Item]) -> Reading:
    reading = Reading()
    for place, value in documents:
        data_set, utterances = fields(value, place, "the data set"), []
        for name, intent in fields(data_set.get("intents"), place, "`intents`").items():
            at = place.within(f"intent {name[:80]!r}")
            if not (given := objects(fields(intent, at, "the intent").get("utterances"), at, "utterance")):
                reading.leave_out(at, "the intent has no utterances")
            utterances += [Utterance(inner, name, list(_chunks(one, inner))) for inner, one in given]
        language = string(data_set.get("language"), place, "the language")
        entities = _entities(data_set, place)
        values = {name: spellings_in(one) for name, one in entities.items()}
        Slots(values, utterances, language).add_examples(reading, utterances)
        declare(reading, place, entities, utterances)
    return reading


def _chunks(utterance: Fields, place: Place) -> Iterator[str | Slot]:
    for at, chunk in objects(utterance.get("data"), place, "chunk"):
        text, name, entity = (string(chunk.get(key), at, f"`{key}`") for key in ("text", "slot_name", "entity"))
        yield Slot(name or entity, entity or name, text) if entity or name else text


def _entities(data_set: Fields, place: Place) -> dict[str, ValueList]:
    found = {}
    for name, given in fields(data_set.get("entities"), place, "`entities`").items():
        entity = fields(given, place, "an entity")
        values = [
            Item(at, [text for key in ("value", "synonyms") for _, text in strings(one.get(key), at, "text")])
            for at, one in objects(entity.get("data"), place, "value")
        ]
        found[name] = _value_list(entity, values)
    return found


def _value_list(entity: Fields, values: Sequence[Item]) -> ValueList:
    """Each value is given with its synonyms after it."""
    if not is_true(entity.get("use_synonyms"), default=True):
        values = [Item(at, [text]) for at, texts in values for text in texts]
    known = tuple(one for at, texts in values for one in known_value(texts, at))
    return ValueList(known, closed=not is_true(entity.get("automatically_extensible"), default=True))


def is_snips_yaml(value: object) -> bool:
    """An intent whose `type` is left out differs from a route of semantic-router only in its slots."""
    if not isinstance(value, dict) or "name" not in value:
        return False
    if not isinstance(texts := value.get("utterances"), list):
        return str(value.get("type")).lower() == "entity"
    marks = (mark for text in texts if isinstance(text, str) for mark in _SLOT.finditer(text))
    return has(value, "type", "slots") or any(mark["entity"] and mark["text"] for mark in marks)


def read_snips_yaml(documents: Sequence[Item]) -> Reading:
    """Of all the files at once, since an intent's entities may be in another."""
    given = [Item(place, fields(value, place, "the document")) for place, value in documents]
    lists: dict[str, list[ValueList]] = defaultdict(list)
    files = {place.file: (Reading(), list[Utterance]()) for place, _ in given}
    for place, document in given:
        name = string(document.get("name"), place, "the name")
        reading, utterances = files[place.file]
        if "utterances" not in document and document.get("type") != "intent":
            values = [
                Item(at, [text for _, text in strings(synonyms, at, "synonym")])
                for at, synonyms in items(document.get("values"), place, "value")
            ]
            lists[name].append(_value_list(document, values))
        else:
            utterances += _utterances(reading, name, document, place)
    entities = {name: merged(of_name) for name, of_name in lists.items()}
    of_all = [one for _, of_file in files.values() for one in of_file]
    slots = Slots({name: spellings_in(one) for name, one in entities.items()}, of_all, language="")
    everything = Reading()
    for file, (reading, utterances) in files.items():
        slots.add_examples(reading, utterances)
        everything.extend(reading.of_file(file, "Snips"))
    declare(everything, given[0].place, entities, of_all)
    return everything


def _utterances(reading: Reading, name: str, intent: Fields, place: Place) -> Iterator[Utterance]:
    texts = []
    if not intent.get("utterances"):
        reading.leave_out(place_of(name, place), "the intent has no utterances")
    for at, text in items(intent.get("utterances"), place, "utterance"):
        if isinstance(text, list | dict):
            reading.leave_out(at, "it is not a text; put one that holds a colon or starts with a slot in quotes")
        else:
            texts.append(Item(at, string(text, at, "the utterance")))
    # A slot's entity need be given only once in its intent.
    entities = {mark["name"]: mark["entity"] for _, text in texts for mark in _SLOT.finditer(text) if mark["entity"]}
    for at, declared in objects(intent.get("slots"), place, "slot"):
        entities[string(declared.get("name"), at, "the name")] = string(declared.get("entity"), at, "the entity")

    def slot(mark: re.Match[str]) -> Slot:
        return Slot(mark["name"], mark["entity"] or entities.get(mark["name"]) or mark["name"], mark["text"] or "")

    return (Utterance(at, name, split_at_slots(text, _SLOT, slot, at)) for at, text in texts)
