"""What `export` writes of arguments is read back the same."""

import json

import pytest
import yaml

from godel.corpus.values import known_values
from godel.formats import read_examples
from godel.formats.columns import Columns
from godel.service import edit, export
from godel.store import Store
from godel.store.tables.examples import all_examples
from godel.store.tables.routes import all_routes
from tests.formats.arguments.test_arguments import record
from tests.formats.assistants.exports import DIALOGFLOW, zipped
from tests.formats.samples import RASA

SCHEMA = {"properties": {"n": {"type": "integer", "enum": [1, 2], "description": "a;=b"}}, "required": ["n"]}
DEVICES = {
    "name": "device",
    "values": [{"value": "Lamp", "context": {"domain": "light"}}, {"value": 7, "synonyms": ["x"]}],
}
RECORDS = [
    record("13", ("time", 0, 2), asked=["time"]),
    record("13", ("n", 0, 2, 13), asked=["n"]),
    record("no idea", asked=["n"]),
    record("🎉 STRASSE [a](b) in Oslo", ("city", 20, 24)),
    record("=Go to 北京", ("a:b", 7, 9, "}"), godel_values=DEVICES),
    record("warmer", entities=None, arguments={"by": 1e-7, "how": "007"}),
    record("warmer in here", ("room", 10, 14), arguments={"room": "here", "by": 1}),
    record("just so", entities=None, arguments={}),
    record("who knows", entities=None),
    record("count", label="count", entities=None, godel_schema=SCHEMA),
]


def content(store):
    routes, examples = all_routes(store.db), all_examples(store.db)
    name = {id: route.name for id, route in routes.items()}
    return {
        "examples": sorted(json.dumps([e.text, name.get(e.route), e.annotation], sort_keys=True) for e in examples),
        "families": {frozenset(other.text for other in examples if other.family == e.family) for e in examples},
        "schemas": {route.name: route.schema for route in routes.values()},
        "lists": {
            key: (one.closed, one.patterns, {repr((v.value, sorted(v.spellings), v.context)) for v in one.values})
            for key, one in known_values(store.db).items()
        },
    }


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.jsonl", "out.yml"])
def test_annotations_schemas_and_lists_are_read_back_the_same(save, empty, tmp_path, name):
    files = [save("a.json", RECORDS), save("nlu.yml", RASA), save("agent.zip", zipped(DIALOGFLOW))]
    assert len(edit.add(empty, files).arguments_left_out) == 1  # The overlap in RASA.
    notes = export.write_file(empty, tmp_path / name)
    assert ["only godel will read them" in note for note in notes] == [True] * name.endswith(".yml")
    (tmp_path / "again").mkdir()
    with Store.create(tmp_path / "again") as again:
        assert not edit.add(again, [tmp_path / name]).arguments_left_out
        assert content(again) == content(empty)


def test_rasa_data_is_written_as_rasa_has_it(save, empty, tmp_path):
    nlu = [
        {"intent": "go", "examples": '- to [Oslo](city)\n- to [NYC]{"entity": "city", "value": "New York"}\n- go\n'},
        {"lookup": "city", "examples": "- Rome\n- New York\n"},
        {"regex": "city", "examples": "- \\d{5}\n"},
        {"synonym": "New York", "examples": "- NYC\n"},
    ]
    edit.add(empty, [save("nlu.yml", {"nlu": nlu})])
    assert export.write_file(empty, tmp_path / "out.yml") == []
    assert yaml.safe_load((tmp_path / "out.yml").read_text()) == {"version": "3.1", "nlu": nlu}


def test_a_value_added_to_an_exported_lookup_table_joins_its_closed_list(save, empty, tmp_path):
    edit.add(empty, [save("a.json", [record("hi", godel_values={"name": "room", "values": ["hall"]})])])
    export.write_file(empty, out := tmp_path / "out.yml")
    out.write_text(out.read_text().replace("    - hall\n", "    - hall\n    - den\n"))
    rooms = read_examples([out], Columns()).value_lists["room"]
    assert rooms.closed and [one.value for one in rooms.values] == ["hall", "den"]


def test_a_long_list_is_spread_over_cells_and_a_schema_too_long_for_one_is_named(save, empty, tmp_path):
    values = {"name": "word", "values": [f"{number:0100}" for number in range(500)]}
    edit.add(empty, [save("a.json", [record("hi", godel_values=values, godel_schema={"description": "a" * 40_000})])])
    (note,) = {note[6:] for note in export.write_file(empty, tmp_path / "out.xlsx")}
    assert note.startswith("lacks its `godel_schema`: a cell holds 32,767 characters")
    assert read_examples([tmp_path / "out.xlsx"], Columns()).value_lists == known_values(empty.db)
