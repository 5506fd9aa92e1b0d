"""Home Assistant's sentence templates, in one file or in a folder for each intent. A template is a family."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from godel.corpus.readers.columns import add_record
from godel.corpus.readers.grammar import Grammar, UnknownRule
from godel.corpus.readers.rows import Place, Reading, read_text
from godel.corpus.readers.values import Fields, Item, fields, has, items, place_of, string
from godel.corpus.readers.yaml_file import load_yaml
from godel.errors import BadInput

MAX_TEMPLATES = 20_000


def read_templates(documents: Sequence[Item]) -> Reading:
    given = [Item(place, fields(value, place, "the document")) for place, value in documents]
    blocks = [list(_blocks(document)) for document in given]
    count = sum(len(list(items(block.get("sentences"), at, ""))) for of_file in blocks for _, (at, block) in of_file)
    if count > MAX_TEMPLATES:
        raise BadInput(f"there are {count:,} templates and the limit is {MAX_TEMPLATES:,}; give one language's folder")
    known = _neighbours(given) + given
    descriptions = {
        name: string(intent.get("description"), place, "the description")
        for place, document in known
        for name, intent in document.items()
        if has(intent, "slot_combinations")
    }
    everything = Reading()
    shared: dict[str, Grammar] = {}
    for (place, document), of_file in zip(given, blocks, strict=True):
        if (language := _language(Item(place, document))) not in shared:
            shared[language] = _shared_grammar(known, language)
        reading, grammar = Reading(), shared[language].plus(document, place)
        for intent, block in of_file:
            _read_block(reading, block, grammar, {"label": intent, "description": descriptions.get(intent)})
        everything.extend(
            reading.of_file(place.file, "Home Assistant templates" if of_file else "Home Assistant definitions")
        )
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


def _read_block(reading: Reading, block: Item, grammar: Grammar, about: dict[str, str | None]) -> None:
    grammar, domains = grammar.plus(block.value, block.place), _domains(block.value, block.place)
    if not block.value.get("sentences"):
        reading.leave_out(block.place, "it has no sentences")
    for place, value in items(block.value.get("sentences"), block.place, "sentence"):
        template = string(value, place, "the template")
        try:
            sentences = grammar.sentences(template, domains, place) if template.strip() else []
        except UnknownRule as rule:
            reading.leave_out(place, f"no file defines the rule <{rule}>; give the file that does too")
            continue
        for sentence in sentences or [""]:
            add_record(reading, place, {"text": sentence, "family": template, **about})


def _domains(block: Fields, place: Place) -> list[str]:
    """The kinds of device that `{name}` can be."""
    contexts = [fields(block.get(key), place, f"`{key}`").get("domain") for key in ("requires_context", "slots")]
    named = next(filter(None, (block.get("name_domains"), block.get("inferred_domain"), *contexts)), None)
    return [domain for _, domain in items(named, place, "domain") if isinstance(domain, str)]


def _language(document: Item) -> str:
    return string(document.value.get("language"), document.place, "the language")


def _shared_grammar(documents: Sequence[Item], language: str) -> Grammar:
    grammar = Grammar()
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
