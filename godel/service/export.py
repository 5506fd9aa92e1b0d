"""The corpus, written back out in a form that `init` and `add` read."""

from collections import Counter
from pathlib import Path

from godel.corpus.labels import spelling
from godel.formats import writers
from godel.formats.columns import APART, EXACT, IS_GOAL, ORIGIN, PIN
from godel.formats.writers import COLUMNS, Record
from godel.store import Store
from godel.store.tables.claims import spellings
from godel.store.tables.examples import Example, Origin, Taught, all_examples, taught_answers, training_examples
from godel.store.tables.families import family_keys
from godel.store.tables.routes import all_routes
from godel.store.tables.state import NONE_LABEL, corpus_state
from godel.texts import shape_of, tidy


def write_file(store: Store, file: Path) -> None:
    writers.write_records(_records(store), file, corpus_state(store.db).none_label or NONE_LABEL)


def as_json_lines(store: Store) -> str:
    return writers.json_lines(_records(store))


def as_table(store: Store) -> str:
    return writers.table(_records(store))


def _records(store: Store) -> list[Record]:
    with store.reading():
        # The user's own test file stays out, or a router built from the export would train on it.
        examples = (training_examples if corpus_state(store.db).own_test_file else all_examples)(store.db)
        routes, keys, written = all_routes(store.db), family_keys(store.db), spellings(store.db)
        taught = taught_answers(store.db)
    labelled: list[Example | Taught] = [*examples, *taught]
    texts = {one.text_id: tidy(written[one.text_id] or one.text) for one in labelled}
    exact = {(texts[one.text_id], one.route): one.goal for one in taught}
    # A family that came from the masked text is left to come from it again, as a name would split it by route.
    rows = {
        (texts[e.text_id], e.route): ("" if keys[e.family] == shape_of(e.text) else str(e.family), e.origin)
        for e in examples
        if e.origin != Origin.SKILL  # A skill's route is of no use without the skill.
    }
    rows |= {key: ("", PIN) for key in exact if key not in rows}
    # Without the marks, every row would be trained on and scored when it is read back.
    needs_marks = bool(exact) or any(origin != Origin.FILE for _, origin in rows.values())
    words = {goal: word for word, goal in IS_GOAL.items()}
    alike = Counter(map(spelling, [NONE_LABEL, *(route.name for route in routes.values())]))
    has_alike, records = len(alike) < alike.total(), []
    for (text, route), (family, origin) in rows.items():
        _, name, description, read_only, _ = routes.get(route) or (None, None, "", False, None)
        record = dict(zip(COLUMNS, (text, name, family, read_only, description), strict=True))
        if needs_marks:
            record |= {ORIGIN: origin, EXACT: words[exact.get((text, route))]}
        if has_alike:  # Without this mark, `Greet` and `greet` would be read back as one route.
            record[APART] = bool(name and alike[spelling(name)] > 1)
        records.append(record)
    return records
