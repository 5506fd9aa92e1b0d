"""Files of examples, in and out. One reader a format; those with a heavy library are imported when they are needed."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from godel.errors import BadInput
from godel.formats.arguments.foreign_offsets import with_sound_ends
from godel.formats.assistants.dialogflow import read_agent
from godel.formats.assistants.snips import is_snips_yaml, read_snips_yaml
from godel.formats.columns import Columns
from godel.formats.documents import Together, is_home_assistant, read_documents
from godel.formats.folders import files_in
from godel.formats.json_file import load_json
from godel.formats.rasa.reader import OLD_RASA
from godel.formats.rows import (
    UTF_8,
    NotExamples,
    Place,
    Reading,
    decode_as_written,
    doubting_the_encoding,
    read_bytes,
    with_line_feeds,
)
from godel.formats.table import read_table

_JSON = (".jsonl", ".ndjson", ".json")
_YAML = (".yml", ".yaml")
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")
_WORKBOOKS = (".xlsx", ".xlsm")
SUFFIXES = (".csv", ".tsv", ".zip", *_WORKBOOKS, *_JSON, *_YAML)


def read_examples(
    paths: Iterable[Path],
    columns: Columns,
    *,
    trust_hints: bool = False,
    encoding: str = UTF_8,
    needs_rows: bool = True,
) -> Reading:
    """With `trust_hints`, a tool's word that it is read-only is believed. Without `needs_rows`, lists will do."""
    everything, paths = Reading(), list(paths)
    together: Together = defaultdict(list)
    for given in paths:
        for path in files_in(given, SUFFIXES, everything) if given.is_dir() else [given]:
            try:
                everything.extend_from([path], _read_file(path, columns, trust_hints, encoding, together))
            except NotExamples as error:
                if path == given:
                    raise
                everything.leave_out(Place(path), str(error).removeprefix(f"{path} "))
    for read, documents in together.items():
        everything.extend_from((place.file for place, _ in documents), read(documents))
    everything.join_values()
    if not everything.rows and (needs_rows or not everything.declared):
        cause = next(
            (f" ({place}: {reason})" for place, reason in reversed(everything.passed_over + everything.left_out)), ""
        )
        raise BadInput(f"{', '.join(map(str, paths))} holds no examples{cause}; give each {columns.wanted}")
    return everything


def _read_file(path: Path, columns: Columns, trust_hints: bool, encoding: str, together: Together) -> Reading:
    suffix = path.suffix.lower()
    if suffix == ".zip" or path.is_dir():
        return read_agent(path, encoding)
    if suffix == ".lu":
        raise NotExamples(f"{path} is in LUIS's text format; export the application as JSON")
    if suffix in _OTHER_WORKBOOKS:
        raise BadInput(f"{path} is a kind of workbook that godel does not read; save it as .xlsx")
    if suffix in _WORKBOOKS:
        from godel.formats.workbook import read_workbook

        return with_sound_ends(read_workbook(path, columns)).of_file(path, "workbook")
    content = decode_as_written(read_bytes(path), str(path), encoding)
    if not content or content.isspace():
        raise NotExamples(f"{path} is empty; give a file with {columns.wanted} for each example")
    with doubting_the_encoding(path, content, encoding, BadInput if suffix in _JSON + _YAML else NotExamples):
        return _read_content(path, content, columns, trust_hints, together)


def _read_content(path: Path, content: str, columns: Columns, trust_hints: bool, together: Together) -> Reading:
    suffix = path.suffix.lower()
    if suffix in _YAML:
        from godel.formats.yaml_file import load_yaml

        documents = load_yaml(path, with_line_feeds(content))
    elif suffix in _JSON:
        documents = load_json(path, with_line_feeds(content))
    elif suffix == ".md" and "## intent:" in content:
        raise NotExamples(f"{path} {OLD_RASA}")
    else:
        return with_sound_ends(read_table(path, content, columns)).of_file(path, "table")
    if documents and is_home_assistant(documents[0].value, columns):
        from godel.formats.home_assistant.templates import read_templates

        together[read_templates] += documents
    elif any(is_snips_yaml(value) for _, value in documents):
        together[read_snips_yaml] += documents
    else:
        return read_documents(path, documents, columns, together, trust_hints=trust_hints)
    return Reading()
