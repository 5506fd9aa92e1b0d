"""The corpus, written back out in a form that `init` and `add` read."""

import csv
import io
import json

from godel.corpus.examples import all_examples, training_examples
from godel.corpus.readers.table import as_cell
from godel.corpus.routes import all_routes
from godel.corpus.state import NONE_LABEL, corpus_state
from godel.store import Store

_COLUMNS = ("text", "label", "family", "read_only", "description")


def as_json_lines(store: Store) -> str:
    return "".join(json.dumps(dict(zip(_COLUMNS, row, strict=True)), ensure_ascii=False) + "\n" for row in _rows(store))


def as_table(store: Store, delimiter: str = ",") -> str:
    table = io.StringIO()
    writer = csv.writer(table, delimiter=delimiter, lineterminator="\n")
    writer.writerow(_COLUMNS)
    for text, label, family, read_only, description in _rows(store):
        writer.writerow(
            (as_cell(text), as_cell(label or NONE_LABEL), family, json.dumps(read_only), as_cell(description))
        )
    return table.getvalue()


def _rows(store: Store) -> list[tuple[str, str | None, int, bool, str]]:
    with store.reading():
        # The user's own test file stays out, or a router built from the export would train on it.
        examples = (training_examples if corpus_state(store.db).own_test_file else all_examples)(store.db)
        routes = all_routes(store.db)
    return [
        (e.text, route.name, e.family, route.read_only, route.description)
        if (route := routes.get(e.route))
        else (e.text, None, e.family, False, "")
        for e in examples
    ]
