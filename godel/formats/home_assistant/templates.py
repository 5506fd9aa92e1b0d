"""Home Assistant's sentence templates, in one file or in a folder for each intent. A template is a family."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from godel.formats.columns import add_record
from godel.formats.home_assistant.grammar import Grammar, UnknownRule, Uses
from godel.formats.home_assistant.lists import typed
from godel.formats.home_assistant.schemas import Slots, value_list
from godel.formats.json_values import Item, fields, has, items, place_of, string, strings
from godel.formats.limits import CHARACTERS, EXPANSION, TEMPLATES
from godel.formats.rows import Place, Reading, read_text
from godel.formats.yaml_file import load_yaml
from godel.runtime.arguments.marks import Annotation
from godel.runtime.templates.block import Block, arguments_of
from godel.texts import tidy


class _Entry(NamedTuple):
    """One of an intent's `data`."""

    place: Place
    block: Block
    grammar: Grammar
    uses: Uses
    domains: list[str]
    templates: list[Item]


def read_templates(documents: Sequence[Item]) -> Reading:
    given = [Item(place, fields(value, place, "the document")) for place, value in documents]
    blocks = [list(_blocks(document)) for document in given]
    count = sum(len(list(items(block.get("sentences"), at, ""))) for of_file in blocks for _, (at, block) in of_file)
    TEMPLATES.check(count, "what was given")
    known = _neighbours(given) + given
    intents = {
        name: Item(place, intent)
        for place, document in known
        for name, intent in document.items()
        if has(intent, "slot_combinations")
    }
    shared = {language: _shared_grammar(known, language) for language in dict.fromkeys(map(_language, given))}
    files, size, stored = [(Reading(), list[_Entry]()) for _ in given], 0, 0
    # All are measured before any is drawn, so that a refusal is quick.
    for document, of_file, (reading, entries) in zip(given, blocks, files, strict=True):
        for intent, (place, block) in of_file:
            grammar, templates = shared[_language(document)].plus(block, place), []
            for template, own_size in _templates(reading, Item(place, block), grammar):
                templates.append(template)
                EXPANSION.check(size := size + own_size, "what was given")
            about = intents.get(intent, Item(place, {}))
            entries.append(entry := _entry(intent, Item(place, block), about, document, grammar, templates))
            CHARACTERS.check(stored := stored + len(repr(entry.block)), "what was given")
    everything = Reading()
    for document, of_file, (reading, entries) in zip(given, blocks, files, strict=True):
        for entry in entries:
            about = intents.get(entry.block["intent"], Item(entry.place, {}))
            _add_sentences(reading, entry, string(about.value.get("description"), about.place, "the description"))
        format = "Home Assistant templates" if of_file else "Home Assistant definitions"
        everything.extend(reading.of_file(document.place.file, format))
    _add_definitions(everything, [entry for _, entries in files for entry in entries if entry.templates], intents)
    return everything


def _entry(intent: str, given: Item, about: Item, document: Item, grammar: Grammar, templates: list[Item]) -> _Entry:
    """The folder layout says in `intents.yaml`, and by two short names, what hassil takes as slots and context."""
    place, content = given
    combinations = fields(about.value.get("slot_combinations"), about.place, "`slot_combinations`")
    is_custom = "data" not in document.value
    combination = {} if is_custom else fields(combinations.get(place.file.stem), about.place, "a slot combination")
    slots, required, excluded = (
        typed(fields(content.get(key), place, f"`{key}`")) for key in ("slots", "requires_context", "excludes_context")
    )
    if inferred := string(content.get("inferred_domain"), place, "`inferred_domain`"):
        slots = {"domain": inferred} | slots
    if named := content.get("name_domains"):
        groups = fields(combination.get("name_domain_groups"), about.place, "`name_domain_groups`")
        names = strings(groups.get(named, named) if isinstance(named, str) else named, place, "domain")
        required = {"domain": [name for _, name in names]} | required
    uses = grammar.uses(text for _, text in templates)
    block = {
        "intent": tidy(intent),
        "language": grammar.language or "en",
        "sentences": [text for _, text in templates],
        "slots": slots,
        "requires_context": required,
        "excludes_context": excluded,
        "required_keywords": [word for _, word in strings(content.get("required_keywords"), place, "keyword")],
        "expansion_rules": uses.rules,
        "lists": uses.lists,
        "skip_words": list(dict.fromkeys(grammar.skip_words)),
        "ignore_whitespace": grammar.ignore_whitespace,
        "context_area": typed(combination.get("context_area")) is True,
        "custom": is_custom,
    }
    domains = [
        one for _, one in items(required.get("domain") or slots.get("domain"), place, "") if isinstance(one, str)
    ]
    return _Entry(place, block, grammar, uses, domains, templates)


def _add_sentences(reading: Reading, entry: _Entry, description: str) -> None:
    for place, template in entry.templates:
        for sentence, marks in entry.grammar.sentences(template, entry.domains) or [("", ())]:
            record = {"text": sentence, "label": entry.block["intent"], "family": template, "description": description}
            add_record(reading, place, record, partial(Annotation, marks, arguments_of(marks, entry.block["slots"])))


def _add_definitions(reading: Reading, entries: list[_Entry], intents: dict[str, Item]) -> None:
    """The templates themselves, each intent's schema, and the lists' values."""
    slots, listed = defaultdict[str, Slots](Slots), set[tuple[str, int]]()
    for place, block, grammar, uses, *_ in entries:
        reading.templates.setdefault((place.file, block["intent"]), []).append(block)
        slots[block["intent"]].add(block, uses)
        for name, list_name in uses.slots:
            if (body := uses.lists[list_name]).get("values") and (name, id(body)) not in listed:
                listed.add((name, id(body)))
                reading.add_values(name, value_list(grammar, name, list_name, body))
    for intent, found in slots.items():
        place, about = intents.get(intent, Item(entries[0].place, {}))
        declared = typed(fields(about.get("slots"), place, "`slots`"))
        required = (name for name, one in declared.items() if has(one, "required") and one["required"] is True)
        reading.schemas[intent] = found.schema(required)


def _blocks(document: Item) -> Iterator[tuple[str, Item]]:
    """Each intent's lists of sentences. An intent that has none gives one empty block."""
    place, content = document
    intents = fields(content.get("intents"), place, "`intents`")
    if "data" in content:
        intents = {**intents, place.file.absolute().parent.name: content}
    for name, intent in intents.items():
        at = place_of(name, place)
        for block_at, block in items(fields(intent, at, f"the intent {name}").get("data") or {}, at, "block"):
            yield name, Item(block_at, fields(block, block_at, "an entry of `data`"))


def _templates(reading: Reading, block: Item, grammar: Grammar) -> Iterator[tuple[Item, int]]:
    """Each with its size. Those that cannot be drawn are noted in `reading` as left out."""
    if not block.value.get("sentences"):
        reading.leave_out(block.place, "it has no sentences")
    for place, value in items(block.value.get("sentences"), block.place, "sentence"):
        if not (text := string(value, place, "the template")).strip():
            reading.leave_out(place, "it has no text")
            continue
        try:
            yield Item(place, text), grammar.size(text, place)
        except UnknownRule as rule:
            reading.leave_out(place, f"no file defines the rule <{rule}>; give the file that does too")


def _language(document: Item) -> str:
    return string(document.value.get("language"), document.place, "the language")


def _shared_grammar(documents: Sequence[Item], language: str) -> Grammar:
    grammar = Grammar(language)
    # A language's own definitions come last, and so add to those for every language, or take their place.
    for wanted in dict.fromkeys(("", language)):
        for document in documents:
            if _language(document) == wanted or not language:
                grammar = grammar.plus(document.value, document.place, merging=True)
    return grammar


def _neighbours(documents: Sequence[Item]) -> list[Item]:
    """The definitions that Home Assistant's layout keeps beside these files, where they were not given too."""
    given = {place.file.resolve() for place, _ in documents}
    found: set[Path] = set()
    for folder in {file.parent if file.parent.parent.name == "sentences" else file.parent.parent for file in given}:
        if folder.parent.name == "sentences":
            root, language = folder.parent.parent, folder.name
            found |= {folder / "_common.yaml", root / "intents.yaml"}
            for beside in (root / "lists", root / "lists" / language, root / "rules" / language):
                found |= set(beside.glob("[!.]*.yaml"))
    files = sorted(file for file in found - given if file.is_file())
    return [item for file in files for item in load_yaml(file, read_text(file)) if isinstance(item.value, dict)]
