"""Files of examples, in and out. One reader a format; those with a heavy library are imported when they are needed."""

from collections.abc import Iterable
from pathlib import Path

from godel.errors import BadInput
from godel.formats.columns import Columns
from godel.formats.documents import is_home_assistant, read_documents
from godel.formats.folders import files_in
from godel.formats.json_file import load_json
from godel.formats.rasa import OLD_RASA
from godel.formats.rows import NotExamples, Place, Reading, lines_of, read_text
from godel.formats.table import read_table
from godel.formats.values import Item
from godel.texts import check_text

_JSON = (".jsonl", ".ndjson", ".json")
_YAML = (".yml", ".yaml")
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")
_WORKBOOKS = (".xlsx", ".xlsm")
_SUFFIXES = (".csv", ".tsv", *_WORKBOOKS, *_JSON, *_YAML)


def read_examples(paths: Iterable[Path], columns: Columns, *, trust_hints: bool = False) -> Reading:
    """With `trust_hints`, a tool's word that it is read-only is believed."""
    everything, paths = Reading(), list(paths)
    templates: list[Item] = []
    for given in paths:
        for path in files_in(given, _SUFFIXES, everything) if given.is_dir() else [given]:
            try:
                everything.extend(_read_file(path, columns, trust_hints, templates))
            except NotExamples as error:
                if path == given:
                    raise
                everything.leave_out(Place(path), str(error).removeprefix(f"{path} "))
    if templates:
        from godel.formats.templates import read_templates

        everything.extend(read_templates(templates))
    if not everything.rows:
        cause = next((f" ({place}: {reason})" for place, reason in reversed(everything.left_out)), "")
        raise BadInput(f"{', '.join(map(str, paths))} holds no examples{cause}; give each {columns.wanted}")
    return everything


def _read_file(path: Path, columns: Columns, trust_hints: bool, templates: list[Item]) -> Reading:
    """Home Assistant's files are put in `templates`, because one may use the rules of another."""
    suffix = path.suffix.lower()
    if suffix in _OTHER_WORKBOOKS:
        raise BadInput(f"{path} is a kind of workbook that godel does not read; save it as .xlsx")
    if suffix in _WORKBOOKS:
        from godel.formats.workbook import read_workbook

        return read_workbook(path, columns).of_file(path, "workbook")
    content = read_text(path)
    if not content or content.isspace():
        raise NotExamples(f"{path} is empty; give a file with {columns.wanted} for each example")
    if suffix in _YAML:
        from godel.formats.yaml_file import load_yaml

        documents = load_yaml(path, content)
    elif suffix in _JSON:
        documents = load_json(path, content)
    elif suffix == ".md" and "## intent:" in content:
        raise NotExamples(f"{path} {OLD_RASA}")
    else:
        return read_table(path, content, columns).of_file(path, "table")
    if documents and is_home_assistant(documents[0].value, columns):
        templates += documents
        return Reading()
    return read_documents(path, documents, columns, trust_hints=trust_hints)


def read_requests(path: Path, text_column: str | None = None) -> list[str]:
    """The texts of a file of examples, which needs no labels. Any other file holds one request a line."""
    if text_column or path.suffix.lower() in _SUFFIXES:
        return [row.text for row in read_examples([path], Columns(text_column, unlabelled=True)).rows]
    lines = lines_of(read_text(path), path)
    for number, line in enumerate(lines, 1):
        check_text(line, f"{path} line {number}")
    if not any(map(str.strip, lines)):
        raise BadInput(f"{path} is empty; give a file with one request a line")
    return [line for line in lines if line.strip()]
