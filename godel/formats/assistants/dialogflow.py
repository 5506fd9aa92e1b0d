"""A Dialogflow ES agent, as its zip file or unpacked. An intent is a file, and so are its phrases in each language."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from godel.formats.archives import unzipped
from godel.formats.arguments.value_lists import known_value
from godel.formats.assistants.parameters import Parameter, Parameters, declare
from godel.formats.assistants.slots import Slot, Slots, Utterance, split_at_slots
from godel.formats.json_file import load_json
from godel.formats.json_values import Fields, Item, fields, has, is_true, objects, string, strings
from godel.formats.limits import BYTES, ENTRIES
from godel.formats.rows import NotExamples, Place, Reading, decode, read_bytes
from godel.runtime.arguments.known.lists import KnownValue, ValueList

_MEMBER = re.compile(r"(?:^|/)(?:intents|entities)/(?!\._)[^/]+\.json$")
_IN_A_LANGUAGE = re.compile(r"(?P<owner>.+)_(?:usersays|entries)_(?P<language>[A-Za-z0-9-]+)")
_TEMPLATE_SLOT = re.compile(r"(?<!\w)@(?P<entity>[\w-]+(?:\.[\w-]+)*)(?::(?P<alias>[\w-]+))?")
_NO_ENTITY = ("", "sys.ignore")


def is_agent(folder: Path) -> bool:
    return any(folder.glob("intents/*.json" if (folder / "agent.json").is_file() else "intents/*_usersays_*.json"))


def is_part_of_agent(value: object) -> bool:
    return (has(value, "isTemplate") and has(value, "data")) or has(
        value, "fallbackIntent", "userSays", "mlMinConfidence"
    )


def read_agent(path: Path, encoding: str) -> Reading:
    reading, contextual = Reading(), 0
    documents = _documents(path, encoding)
    beside: dict[Path, dict[str, Item]] = defaultdict(dict)
    for file in list(documents):
        if found := _IN_A_LANGUAGE.fullmatch(file.stem):
            beside[file.with_name(f"{found['owner']}.json")][found["language"]] = documents.pop(file)
    values: dict[str, dict[str, list[str]]] = defaultdict(dict)
    utterances: dict[str, list[Utterance]] = defaultdict(list)
    entities: dict[str, ValueList] = {}
    parameters: Parameters = {}
    for file in documents | beside:
        # Without its own file, an intent's name and whether it is a fallback are unknown.
        if file not in documents:
            for place, _ in beside[file].values():
                reading.leave_out(place, f"{file.name} is not beside it")
            continue
        place, own = Place(file), fields(documents[file].value, Place(file), "the document")
        name = string(own.get("name"), place, "the name")
        # Older exports have one language, in the file itself.
        inside = own.get("userSays") or own.get("entries")
        languages = beside.get(file, {"": Item(place, inside)} if inside else {})
        if file.parent.name == "entities":
            for language, entries in languages.items():
                values[language][name] = [] if own.get("isRegexp") else list(_synonyms(entries))
            entities[name] = _value_list(reading, Item(place, own), list(languages.values()))
        elif reason := _reason_to_skip(own, bool(languages), place):
            (reading.pass_over if own.get("fallbackIntent") else reading.leave_out)(place, reason)
        else:
            contextual += bool(own.get("contexts"))
            parameters[name] = dict(_parameters(reading, own, place))
            for language, phrases in languages.items():
                utterances[language] += _phrases(phrases, None if own.get("fallbackIntent") else name)
    for language, of_language in utterances.items():
        Slots(values[language], of_language, language).add_examples(reading, of_language)
    declare(reading, Place(path), entities, [one for each in utterances.values() for one in each], parameters)
    note = f"the input contexts of {contextual:,} of its intents are not used" if contextual else None
    return reading.of_file(path, "Dialogflow ES", note)


def _documents(path: Path, encoding: str) -> dict[Path, Item]:
    if path.is_dir():
        files = sorted(file for file in path.glob("*/*.json") if _MEMBER.search(file.as_posix()))
        ENTRIES.check(len(files), path)
        BYTES.check(sum(file.stat().st_size for file in files), path)
        contents: Mapping[Path, bytes] = {file: read_bytes(file) for file in files}
    else:
        contents = unzipped(path, _MEMBER)
    if not any(file.parent.name == "intents" for file in contents):
        raise NotExamples(f"{path} is no Dialogflow ES agent, the one kind of zip file that godel reads; unpack it")
    found = {file: load_json(file, decode(data, str(file), encoding)) for file, data in contents.items()}
    return {file: values[0] for file, values in found.items() if values}


def _reason_to_skip(intent: Fields, has_phrases: bool, place: Place) -> str | None:
    contexts = [name for _, name in strings(intent.get("contexts"), place, "context")]
    if not has_phrases:
        return "the intent has no training phrases"
    if string(intent.get("priority"), place, "the priority").startswith("-"):
        return "the intent's priority is Ignore"
    if intent.get("parentId") or any(name.endswith("-followup") for name in contexts):
        return "it is a follow-up intent, whose phrases may mean nothing without what they follow"
    return "it is a fallback only within its contexts" if contexts and intent.get("fallbackIntent") else None


def _phrases(phrases: Item, label: str | None) -> Iterator[Utterance]:
    for place, phrase in objects(phrases.value, phrases.place, "phrase"):
        parts: list[str | Slot] = []
        for at, chunk in objects(phrase.get("data"), place, "part"):
            text, alias, meta = (string(chunk.get(key), at, f"`{key}`") for key in ("text", "alias", "meta"))
            if phrase.get("isTemplate"):
                parts += split_at_slots(text, _TEMPLATE_SLOT, lambda mark: _slot(mark["alias"], mark["entity"]), at)
            else:
                entity = meta.removeprefix("@")
                parts.append(text if entity in _NO_ENTITY else _slot(alias, entity, text))
        yield Utterance(place, label, parts)


def _slot(alias: str | None, entity: str, text: str = "") -> Slot:
    return Slot(alias or entity.removeprefix("sys."), entity, text)


def _parameters(reading: Reading, intent: Fields, place: Place) -> Iterator[tuple[str, Parameter]]:
    for inner, response in objects(intent.get("responses"), place, "response"):
        for at, one in objects(response.get("parameters"), inner, "parameter"):
            name, entity, value = (string(one.get(key), at, f"`{key}`") for key in ("name", "dataType", "value"))
            if value in ("", f"${name}", f"${name}.original"):
                entity = "sys.any" if value.endswith(".original") else entity.removeprefix("@")
                yield name, Parameter(entity, is_true(one.get("required")), is_true(one.get("isList")))
            else:
                reason = f"{name[:80]} is set to {value[:80]!r}, which is not in the request; set it in your program"
                reading.leave_out_arguments(at, reason)


def _value_list(reading: Reading, entity: Item, languages: list[Item]) -> ValueList:
    entries = [entry for one in languages for entry in objects(one.value, one.place, "entry")]
    references = [(at, string(entry.get("value"), at, "the value")) for at, entry in entries]
    if is_true(entity.value.get("isRegexp")):
        return ValueList(patterns=reading.usable_patterns(references))
    values: list[KnownValue] = []
    is_composite = False
    for (at, entry), (_, reference) in zip(entries, references, strict=True):
        if _TEMPLATE_SLOT.search(reference):
            is_composite = True
        else:
            values += known_value([reference, *(text for _, text in strings(entry.get("synonyms"), at, "synonym"))], at)
    if is_composite:
        reading.leave_out_arguments(entity.place, "the entity is made of others; it is read as one text, without parts")
    return ValueList(tuple(values), closed=not (is_composite or is_true(entity.value.get("automatedExpansion"))))


def _synonyms(entries: Item) -> Iterator[str]:
    """A reference value need not be anything that people say, and a composite entity's names other entities."""
    for at, entry in objects(entries.value, entries.place, "entry"):
        texts = strings(entry.get("synonyms") or entry.get("value"), at, "synonym")
        yield from (text for _, text in texts if not _TEMPLATE_SLOT.search(text))
