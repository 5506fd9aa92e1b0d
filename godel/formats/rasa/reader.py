"""Rasa's NLU training data. Entity marks are taken out of the text, and give its arguments and its family."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from godel.formats.arguments.columns import annotation_in
from godel.formats.arguments.schemas import add_schema
from godel.formats.columns import APART, EXACT, ORIGIN, SCHEMA, VALUES, Columns, add_list, add_record
from godel.formats.json_values import Fields, Item, fields, has, is_true, items, place_of, string
from godel.formats.rasa.entity_marks import family_of, has_groups, marks_in, without_marks
from godel.formats.rasa.values import KINDS, RasaValues
from godel.formats.records import as_text, read_records
from godel.formats.rows import Place, Reading
from godel.runtime.arguments.marks import Annotation
from godel.texts import check_text, tidy

OLD_RASA = "is in an old format of Rasa; make it YAML with `rasa data convert nlu` of Rasa 2"
# What `export` adds, where Rasa ignores it: by role, the names in an intent's metadata, and a list of records.
METADATA = {role: f"godel_{role}" for role in ("label", "family", "read_only", "description", "arguments", "asked")} | {
    role: role for role in (ORIGIN, EXACT, APART)
}
ANNOTATED = "godel_annotated"
"""Whether a text without marks says that it has no entities."""
OWN_ROWS = "godel_rows"
_OTHER_SECTIONS = ("stories", "rules", "responses", "pipeline", "policies", "session_config", "forms", "flows")


def is_rasa(value: object) -> bool:
    """NLU data, or one of the files that lie beside it."""
    return has(value, "nlu", *_OTHER_SECTIONS)


def read_rasa(documents: Sequence[Item]) -> Reading:
    """Of all the files at once, since their entities and synonyms go together."""
    files: dict[Path, _File] = defaultdict(_File)
    everything, values = Reading(), RasaValues()
    for place, value in documents:
        files[place.file].read(fields(value, place, "the document"), place, values)
    has_marks = any(file.has_marks for file in files.values())
    for path, file in files.items():
        rows = file.reading.rows
        for number in file.unmarked if has_marks else ():  # Where nobody marks any, a bare text says nothing.
            rows[number] = rows[number]._replace(annotation=Annotation())
        note = f"the entities of {file.grouped:,} of them are read without their groups" if file.grouped else None
        everything.extend(file.reading.of_file(path, "Rasa NLU", note) if file.has_nlu else file.reading)
    values.add_lists(everything)
    return everything


class _File:
    def __init__(self) -> None:
        self.reading = Reading()
        self.has_nlu = self.has_marks = False
        self.grouped = 0
        self.unmarked: list[int] = []

    def read(self, document: Fields, place: Place, values: RasaValues) -> None:
        if "nlu" not in document:
            self.reading.pass_over(place, "it has no `nlu` section")
            return
        self.has_nlu = True
        for section in document:
            if section in _OTHER_SECTIONS:
                self.reading.pass_over(place_of(section, place), f"`{section}` holds no intents")
        for at, entry in items(document["nlu"], place, "entry"):
            block = fields(entry, at, "an entry of `nlu`")
            if "intent" in block:
                self._read_intent(block, at)
            elif kind := next((kind for kind in KINDS if kind in block), None):
                lines = [line for line in self._lines(block, at) if line[1].strip()]
                values.add(self.reading, at, kind, tidy(string(block[kind], at, f"the {kind}")), lines)
            else:
                self.reading.leave_out(at, "it has no `intent`")
        for at, one in items(document.get(VALUES), place, "list"):
            add_list(self.reading, at, as_text(one, VALUES, at) or "")
        self.reading.extend(read_records(list(items(document.get(OWN_ROWS), place, "row")), Columns()))

    def _read_intent(self, block: Fields, place: Place) -> None:
        intent = string(block["intent"], place, "the intent")
        metadata = block["metadata"] if isinstance(block.get("metadata"), dict) else {}
        own = {role: as_text(metadata[key], role, place) or "" for role, key in METADATA.items() if key in metadata}
        if next(_examples(block.get("examples"), place), None) is None:
            self.reading.leave_out(place, "the intent has no examples")
        if metadata.get(SCHEMA):
            add_schema(self.reading, place, tidy(intent), metadata[SCHEMA])
        is_annotated = is_true(metadata[ANNOTATED]) if ANNOTATED in metadata else None
        for at, marked in self._lines(block, place):
            self._add(at, marked, {"label": intent, **own}, is_annotated)

    def _add(self, place: Place, marked: str, own: dict[str, str], is_annotated: bool | None) -> None:
        record = {"text": without_marks(marked), **own}
        if record["text"] != marked:
            self.has_marks = True
            self.grouped += has_groups(marked)
            record = {"family": family_of(marked), **record}
            add_record(self.reading, place, record, lambda: annotation_in(record, tuple(marks_in(marked))))
        elif is_annotated:
            add_record(self.reading, place, record, lambda: annotation_in(record, ()))
        else:
            number = len(self.reading.rows)
            add_record(self.reading, place, record)
            if is_annotated is None and "arguments" not in own:
                self.unmarked += range(number, len(self.reading.rows))

    def _lines(self, block: Fields, place: Place) -> Iterator[tuple[Place, str]]:
        for at, line in _examples(block.get("examples"), place):
            if line is None:
                self.reading.leave_out(at, "an example must start with a dash")
            else:
                check_text(line, f"{at}: the text")
                yield at, line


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
