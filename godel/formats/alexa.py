"""An Alexa skill's interaction model. Its dialog, and the samples that answer a slot's prompt, are not read."""

import re
from collections.abc import Iterator, Sequence

from godel.formats.rows import Place, Reading
from godel.formats.slots import Slot, Slots, Utterance, split_at_slots
from godel.formats.values import Fields, Item, fields, has, items, objects, string, strings

_FALLBACK = "AMAZON.FallbackIntent"
_SLOT = re.compile(r"\{(?:(?P<text>[^{}|]*)\|)?(?P<name>[^{}|]*)\}")  # {city}, or in older skills {Oslo|city}
_LOCALE = re.compile(r"[a-z]{2}-[A-Z]{2}")


def is_alexa(value: object) -> bool:
    return has(value, "interactionModel", "languageModel")


def read_alexa(documents: Sequence[Item]) -> Reading:
    reading = Reading()
    for place, value in documents:
        outer = fields(value, place, "the document")
        outer = fields(outer.get("interactionModel", outer), place, "`interactionModel`")
        model = fields(outer.get("languageModel"), place, "`languageModel`")
        values = {
            string(kind.get("name"), at, "the name"): list(_values(kind, at))
            for at, kind in objects(model.get("types"), place, "type")
        }
        intents = objects(model.get("intents"), place, "intent")
        utterances = [utterance for at, intent in intents for utterance in _samples(reading, intent, at)]
        # Only the file's name gives a model's language.
        language = place.file.stem if _LOCALE.fullmatch(place.file.stem) else ""
        Slots(values, utterances, language).add_examples(reading, utterances)
    return reading


def _samples(reading: Reading, intent: Fields, place: Place) -> Iterator[Utterance]:
    name = string(intent.get("name"), place, "the name")
    types = {
        string(slot.get("name"), at, "the name"): string(slot.get("type"), at, "the type")
        for at, slot in objects(intent.get("slots"), place, "slot")
    }

    def slot(mark: re.Match[str]) -> Slot:
        name = mark["name"].strip()
        return Slot(name, types.get(name) or name, mark["text"] or "")

    if not intent.get("samples") and name != _FALLBACK:
        reading.leave_out(place, f"{name[:80]} has no samples in the export")
    for at, sample in strings(intent.get("samples"), place, "sample"):
        yield Utterance(at, None if name == _FALLBACK else name, split_at_slots(sample, _SLOT, slot, at))


def _values(kind: Fields, place: Place) -> Iterator[str]:
    for at, value in items(kind.get("values"), place, "value"):
        name = fields(value.get("name"), at, "the name") if isinstance(value, dict) else {"value": value}
        yield string(name.get("value"), at, "the value")
        yield from (synonym for _, synonym in strings(name.get("synonyms"), at, "synonym"))
