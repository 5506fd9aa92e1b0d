"""Home Assistant's sentence templates, in one file or in a folder for each intent. A template is a family."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from godel.formats.columns import add_record
from godel.formats.grammar import Grammar, UnknownRule
from godel.formats.limits import EXPANSION, TEMPLATES
from godel.formats.rows import Place, Reading, read_text
from godel.formats.values import Fields, Item, fields, has, items, place_of, string
from godel.formats.yaml_file import load_yaml


class _Template(NamedTuple):
    place: Place
    text: str
    intent: str
    grammar: Grammar
    domains: list[str]
    size: int


def read_templates(documents: Sequence[Item]) -> Reading:
    given = [Item(place, fields(value, place, "the document")) for place, value in documents]
    blocks = [list(_blocks(document)) for document in given]
    count = sum(len(list(items(block.get("sentences"), at, ""))) for of_file in blocks for _, (at, block) in of_file)
    TEMPLATES.check(count, "what was given")
    known = _neighbours(given) + given
    descriptions = {
        name: string(intent.get("description"), place, "the description")
        for place, document in known
        for name, intent in document.items()
        if has(intent, "slot_combinations")
    }
    shared = {language: _shared_grammar(known, language) for language in dict.fromkeys(map(_language, given))}
    files, size = [(Reading(), list[_Template]()) for _ in given], 0
    # All are measured before any is drawn, so that a refusal is quick.
    for document, of_file, (reading, templates) in zip(given, blocks, files, strict=True):
        grammar = shared[_language(document)].plus(document.value, document.place)
        for intent, block in of_file:
            for template in _templates(reading, intent, block, grammar):
                templates.append(template)
                EXPANSION.check(size := size + template.size, "what was given")
    everything = Reading()
    for document, of_file, (reading, templates) in zip(given, blocks, files, strict=True):
        for place, text, intent, grammar, domains, _ in templates:
            about = {"label": intent, "family": text, "description": descriptions.get(intent)}
            for sentence in grammar.sentences(text, domains) or [""]:
                add_record(reading, place, {"text": sentence, **about})
        format = "Home Assistant templates" if of_file else "Home Assistant definitions"
        everything.extend(reading.of_file(document.place.file, format))
    return everything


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


def _templates(reading: Reading, intent: str, block: Item, grammar: Grammar) -> Iterator[_Template]:
    """Those that cannot be drawn are noted in `reading` as left out."""
    grammar, domains = grammar.plus(block.value, block.place), _domains(block.value, block.place)
    if not block.value.get("sentences"):
        reading.leave_out(block.place, "it has no sentences")
    for place, value in items(block.value.get("sentences"), block.place, "sentence"):
        if not (text := string(value, place, "the template")).strip():
            reading.leave_out(place, "it has no text")
            continue
        try:
            yield _Template(place, text, intent, grammar, domains, grammar.size(text, place))
        except UnknownRule as rule:
            reading.leave_out(place, f"no file defines the rule <{rule}>; give the file that does too")


def _domains(block: Fields, place: Place) -> list[str]:
    """The kinds of device that `{name}` can be."""
    contexts = [fields(block.get(key), place, f"`{key}`").get("domain") for key in ("requires_context", "slots")]
    named = next(filter(None, (block.get("name_domains"), block.get("inferred_domain"), *contexts)), None)
    return [domain for _, domain in items(named, place, "domain") if isinstance(domain, str)]


def _language(document: Item) -> str:
    return string(document.value.get("language"), document.place, "the language")


def _shared_grammar(documents: Sequence[Item], language: str) -> Grammar:
    grammar = Grammar(language)
    # A language's own definitions come last, and so take the place of those for every language.
    for wanted in dict.fromkeys(("", language)):
        for document in documents:
            if _language(document) == wanted or not language:
                grammar = grammar.plus(document.value, document.place)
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
