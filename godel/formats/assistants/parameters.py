"""What an assistant's export declares of its slots, as routes' schemas and lists of known values."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from godel.formats.arguments.schemas import add_schema
from godel.formats.arguments.value_lists import distinct
from godel.formats.assistants.built_in_types import schema_of
from godel.formats.assistants.slots import Slot, Utterance
from godel.formats.rows import Place, Reading
from godel.runtime.arguments.known.lists import KnownValue, ValueList
from godel.runtime.arguments.marks import entity_of
from godel.texts import tidy


class Parameter(NamedTuple):
    entity: str
    required: bool | None = None
    """None where the export has no word on it."""
    is_list: bool = False
    limits: Mapping[str, Any] | None = None
    """Keywords of JSON Schema."""
    closed: bool = False
    """Whether it takes only its entity's values, even if that is open."""


Parameters = dict[str, dict[str, Parameter]]
"""By the intent, then by their names."""


def declare(
    reading: Reading,
    place: Place,
    entities: Mapping[str, ValueList],
    utterances: Sequence[Utterance],
    declared: Parameters | None = None,
) -> None:
    parameters, lists = _used(utterances, declared or {}), _with_marked_texts(entities, utterances)
    kinds: dict[str, dict[tuple[str, bool], None]] = defaultdict(dict)
    for name, one in (pair for of_intent in parameters.values() for pair in of_intent.items()):
        kinds[name][one.entity, one.entity in lists and (one.closed or lists[one.entity].closed)] = None
    for name, of_name in kinds.items():
        for entity, closed in of_name:
            if entity in lists:
                own = entity if entity_of(name) == entity else name
                reading.add_values(own, replace(lists[entity], closed=closed and len(of_name) == 1))
    used = {entity for of_name in kinds.values() for entity, _ in of_name}
    for entity in lists:
        if entity not in used:
            reading.leave_out_arguments(place.within(f"entity {entity[:80]!r}"), "no intent that is read has it")
    for label, of_intent in parameters.items():
        properties = {name: _property(one, lists, len(kinds[name]) > 1) for name, one in of_intent.items()}
        schema: dict[str, Any] = {"type": "object", "properties": properties}
        if any(one.required is not None for one in of_intent.values()):
            schema["required"] = [name for name, one in of_intent.items() if one.required]
        if properties:
            add_schema(reading, place, label, schema)


def _used(utterances: Iterable[Utterance], declared: Parameters) -> Parameters:
    """Of the intents that have utterances. A slot that stands twice in one is a list."""
    found: Parameters = {}
    for utterance in utterances:
        if not (label := tidy(utterance.label or "")):
            continue
        if label not in found:
            found[label] = {name: one for name, one in declared.get(utterance.label or "", {}).items() if name}
        slots = [part for part in utterance.parts if isinstance(part, Slot) and part.name]
        counts = Counter(slot.name for slot in slots)
        for name, entity, _ in slots:
            one = found[label].get(name) or Parameter(entity)
            found[label][name] = one._replace(is_list=one.is_list or counts[name] > 1)
    return found


def _with_marked_texts(entities: Mapping[str, ValueList], utterances: Iterable[Utterance]) -> dict[str, ValueList]:
    """What an utterance marks as an entity is one of its values, even if the closed list lacks it."""
    more: dict[str, list[KnownValue]] = defaultdict(list)
    for slot in (part for utterance in utterances for part in utterance.parts if isinstance(part, Slot)):
        if (text := tidy(slot.text)) and (known := entities.get(slot.entity)) and known.closed:
            is_known = any(place.end - place.start == len(text) for place in known.find(text))
            more[slot.entity] += [] if is_known else [KnownValue(text)]
    lists = {name: replace(one, values=distinct([*one.values, *more[name]])) for name, one in entities.items()}
    return {name: one for name, one in lists.items() if one.values or one.patterns}


def _property(parameter: Parameter, lists: Mapping[str, ValueList], shares_its_name: bool) -> dict[str, Any]:
    known = lists.get(parameter.entity)
    own: dict[str, Any] = dict((None if known else schema_of(parameter.entity)) or {"type": "string"})
    # Known values go by the argument's name, so only the schema can tell one intent's from another's.
    if known and shares_its_name and (known.closed or parameter.closed) and not known.patterns:
        own["enum"] = [one.value for one in known.values]
    own |= parameter.limits or {}
    return {"type": "array", "items": own} if parameter.is_list else own
