"""Rasa's NLU training data. Entity marks are taken out of the text, and give its family."""

import re
from collections.abc import Iterator, Sequence

from godel.formats.columns import APART, EXACT, ORIGIN, Columns, add_record
from godel.formats.records import read_records
from godel.formats.rows import Place, Reading
from godel.formats.values import Item, fields, has, items, place_of, string
from godel.texts import check_text, masked

OLD_RASA = "is in an old format of Rasa; make it YAML with `rasa data convert nlu` of Rasa 2"
# What `export` adds, where Rasa ignores it: by role, the names in an intent's metadata, and a list of records.
METADATA = {role: f"godel_{role}" for role in ("label", "family", "read_only", "description")} | {
    role: role for role in (ORIGIN, EXACT, APART)
}
OWN_ROWS = "godel_rows"
_NOT_INTENTS = ("synonym", "regex", "lookup")
_OTHER_SECTIONS = ("stories", "rules", "responses", "pipeline", "policies", "session_config", "forms", "flows")
_ENTITY_MARK = re.compile(
    r"""\[(?P<text>[^][]+)\]
    (?: \( (?P<entity>[^:()]+) (?::[^)]*)? \)      # [text](entity) and [text](entity:value)
      | (?P<details> \{[^{}]*\}                    # [text]{"entity": ..., "role": ...}
                   | \[(?:[\s,]*\{[^{}]*\})+\s*\]  # [text][{"entity": ...}, {"entity": ...}]
    ))""",
    re.VERBOSE,
)
_ENTITY_IN_DETAILS = re.compile(r'"entity"\s*:\s*"([^"]*)"')


def is_rasa(value: object) -> bool:
    """NLU data, or one of the files that lie beside it."""
    return has(value, "nlu", *_OTHER_SECTIONS)


def has_entity_mark(text: str) -> bool:
    return _ENTITY_MARK.search(text) is not None


def read_rasa(documents: Sequence[Item]) -> Reading:
    reading = Reading()
    for place, value in documents:
        document = fields(value, place, "the document")
        if "nlu" not in document:
            reading.pass_over(place, "it has no `nlu` section")
            continue
        for section in document:
            if section in _OTHER_SECTIONS:
                reading.pass_over(place_of(section, place), f"`{section}` holds no intents")
        for entry in items(document["nlu"], place, "entry"):
            _read_entry(reading, entry)
        reading.extend(read_records(list(items(document.get(OWN_ROWS), place, "row")), Columns()))
    return reading


def _read_entry(reading: Reading, entry: Item) -> None:
    place, block = entry.place, fields(entry.value, entry.place, "an entry of `nlu`")
    if "intent" not in block:
        if kind := next((kind for kind in _NOT_INTENTS if kind in block), None):
            reading.pass_over(place, f"a {kind} is not an intent")
        else:
            reading.leave_out(place, "it has no `intent`")
        return
    intent, examples = string(block["intent"], place, "the intent"), list(_examples(block.get("examples"), place))
    if not examples:
        reading.leave_out(place, "the intent has no examples")
    metadata = block.get("metadata")
    own = {role: string(block["metadata"][key], place, key) for role, key in METADATA.items() if has(metadata, key)}
    for at, marked in examples:
        if marked is None:
            reading.leave_out(at, "an example must start with a dash")
            continue
        check_text(marked, f"{at}: the text")
        text, marks = _ENTITY_MARK.subn(r"\g<text>", marked)
        family = masked(_ENTITY_MARK.sub(_entity, marked)) if marks else None
        add_record(reading, at, {"text": text, "label": intent, "family": family, **own})


def _examples(examples: object, place: Place) -> Iterator[tuple[Place, str | None]]:
    """A block with one a line, or a list whose members may carry metadata."""
    if isinstance(examples, str):
        start = place_of(examples, place)
        for offset, line in enumerate(map(str.strip, examples.splitlines())):
            if line:
                at = start._replace(line=start.line + offset) if start.line else start.within(f"example {offset + 1}")
                yield at, line[1:] if line.startswith("-") else None
    else:
        for at, example in items(examples, place, "example"):
            text = example["text"] if has(example, "text") else example
            yield place_of(text, at), string(text, at, "the example")


def _entity(mark: re.Match[str]) -> str:
    names = [mark["entity"]] if mark["entity"] else _ENTITY_IN_DETAILS.findall(mark["details"])
    return f"<{'+'.join(names)}>"
