"""An Alexa skill's interaction model. The samples that answer a slot's prompt are not read."""

import re
from collections.abc import Iterator, Sequence

from godel.formats.arguments.value_lists import known_value, spellings_in
from godel.formats.assistants.parameters import Parameter, Parameters, declare
from godel.formats.assistants.slots import Slot, Slots, Utterance, split_at_slots
from godel.formats.json_values import Fields, Item, Unquoted, fields, has, is_true, items, objects, string, strings
from godel.formats.rows import Place, Reading
from godel.runtime.arguments.known.lists import KnownValue, ValueList

_FALLBACK = "AMAZON.FallbackIntent"
_SLOT = re.compile(r"\{(?:(?P<text>[^{}|]*)\|)?(?P<name>[^{}|]*)\}")  # {city}, or in older skills {Oslo|city}
_BOUNDS = {
    "isGreaterThan": "exclusiveMinimum",
    "isGreaterThanOrEqualTo": "minimum",
    "isLessThan": "exclusiveMaximum",
    "isLessThanOrEqualTo": "maximum",
}
_LOCALE = re.compile(r"[a-z]{2}-[A-Z]{2}")


def is_alexa(value: object) -> bool:
    return has(value, "interactionModel", "languageModel")


def read_alexa(documents: Sequence[Item]) -> Reading:
    reading = Reading()
    for place, value in documents:
        outer = fields(value, place, "the document")
        outer = fields(outer.get("interactionModel", outer), place, "`interactionModel`")
        model = fields(outer.get("languageModel"), place, "`languageModel`")
        types = {  # Alexa takes a value that its type does not list.
            string(kind.get("name"), at, "the name"): ValueList(tuple(_values(kind, at)), closed=False)
            for at, kind in objects(model.get("types"), place, "type")
        }
        intents = objects(model.get("intents"), place, "intent")
        utterances = [utterance for at, intent in intents for utterance in _samples(reading, intent, at)]
        # Only the file's name gives a model's language.
        language = place.file.stem if _LOCALE.fullmatch(place.file.stem) else ""
        values = {name: spellings_in(one) for name, one in types.items()}
        Slots(values, utterances, language).add_examples(reading, utterances)
        dialog = objects(fields(outer.get("dialog"), place, "`dialog`").get("intents"), place, "dialog intent")
        declare(reading, place, types, utterances, _parameters(intents, dialog))
    return reading


def _parameters(intents: Sequence[Item], dialog: Sequence[Item]) -> Parameters:
    rules = {(intent, name): Item(at, slot) for intent, name, at, slot in _slots(dialog)}
    found: Parameters = {}
    for intent, name, at, slot in _slots(intents):
        is_list = is_true(fields(slot.get("multipleValues"), at, "`multipleValues`").get("enabled"))
        parameter = Parameter(string(slot.get("type"), at, "the type") or name, is_list=is_list)
        rule = rules.get((intent, name))
        found.setdefault(intent, {})[name] = _with_rules(parameter, rule) if rule else parameter
    return found


def _slots(intents: Sequence[Item]) -> Iterator[tuple[str, str, Place, Fields]]:
    for place, intent in intents:
        for at, slot in objects(intent.get("slots"), place, "slot"):
            yield string(intent.get("name"), place, "the name"), string(slot.get("name"), at, "the name"), at, slot


def _with_rules(parameter: Parameter, slot: Item) -> Parameter:
    """What the dialog model asks for, and which answers it takes."""
    limits: Fields = {}
    closed, is_number = False, parameter.entity == "AMAZON.NUMBER"
    for at, rule in objects(slot.value.get("validations"), slot.place, "validation"):
        kind = string(rule.get("type"), at, "the type")
        closed |= kind == "hasEntityResolutionMatch"
        if kind in _BOUNDS and is_number:
            limits[_BOUNDS[kind]] = Unquoted(string(rule.get("value"), at, "the value"))
        elif kind in ("isInSet", "isNotInSet"):
            texts = [Unquoted(text) if is_number else str(text) for _, text in strings(rule.get("values"), at, "value")]
            limits |= {"enum": texts} if kind == "isInSet" else {"not": {"enum": texts}}
    return parameter._replace(required=is_true(slot.value.get("elicitationRequired")), limits=limits, closed=closed)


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


def _values(kind: Fields, place: Place) -> Iterator[KnownValue]:
    for at, value in items(kind.get("values"), place, "value"):
        name = fields(value.get("name"), at, "the name") if isinstance(value, dict) else {"value": value}
        synonyms = [synonym for _, synonym in strings(name.get("synonyms"), at, "synonym")]
        yield from known_value([string(name.get("value"), at, "the value"), *synonyms], at)
