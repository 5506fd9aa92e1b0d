"""Lists of known values and schemas: what files bring, and what the user says."""

import json
from pathlib import Path

import pytest

from godel.corpus.standing import derive_routes
from godel.corpus.tool_routes import take_in_tools
from godel.corpus.values import known_values
from godel.errors import BadInput
from godel.formats.arguments.value_files import read_values
from godel.masking import DETECTED
from godel.runtime.arguments.known.lists import KnownValue, ValueList
from godel.service import edit, imports, schemas, values
from godel.store.tables.imports import State
from godel.store.tables.routes import all_routes
from godel.store.tables.state import corpus_state
from tests.corpus.annotated import KEY, ROOM, SCHEMA, give
from tests.corpus.by_hand import add, judge, states, write
from tests.traces import files_with

HALL, DEN = ("hall", (), None), ("lounge", ("den", "snug"), {"floor": "up"})


def rooms(*names):
    return {"room": ValueList(tuple(KnownValue(name.split()[0], tuple(name.split()[1:])) for name in names), False)}


def listed(store):
    found = known_values(store.db).get("room")
    return found and ([" ".join((one.value, *one.spellings)) for one in found.values], found.closed)


def set_rooms(store, content, name="room"):
    return values.set_values(store, name, Path("rooms.txt"), content)


def schema_of(store, name="paint"):
    return next(route.schema for route in all_routes(store.db).values() if route.name == name)


@pytest.mark.parametrize(
    ("suffix", "content", "expected"),
    [
        (".txt", " hall \n\nSmith, Jo\nhall\n", [HALL, ("Smith, Jo", (), None)]),
        (".csv", "value\nhall\n101\n", [HALL, ("101", (), None)]),
        (".csv", "hall\n", [HALL]),
        (".csv", 'Value,Synonyms,floor\nhall,,\nlounge,"den, snug",up\n', [HALL, DEN]),
        (".tsv", "name\taliases\tfloor\nhall\nlounge\tden|snug\tup\n", [HALL, DEN]),
        (".json", '{"room": ["hall", {"value": "lounge", "synonyms": ["den", "snug"], "floor": "up"}]}', [HALL, DEN]),
        (".jsonl", '{"value": "hall"}\n{"value": 7}\n', [HALL, (7, ("7",), None)]),
        (".jsonl", '{"value": "hall"}\n', [HALL]),
        (".yml", "- hall\n- no\n- 101\n", [HALL, ("no", (), None), ("101", (), None)]),
        (".yml", "lists:\n  a: {values: [x]}\n  room:\n    values:\n    - {in: top, out: 9}\n", [(9, ("top",), None)]),
        (".yml", "# Mine\nlanguage: en\nrooms:\n- name: hall\n- {name: safe, is_exposed: false}\ntests: [a]\n", [HALL]),
    ],
)
def test_a_list_is_read_from_a_file_or_from_a_pipe(suffix, content, expected):
    assert list(read_values(Path(f"a{suffix}"), content, "room").values) == expected
    assert list(read_values(Path("standard input"), content, "room").values) == expected


def test_a_column_may_be_called_as_its_list():
    assert read_values(Path("a.csv"), "Rooms;floor\nhall;up\n", "room").values == (("hall", (), {"floor": "up"}),)


def test_home_assistants_entities_are_the_values_of_name():
    content = "entities:\n- {name: Blind, domain: cover}\nareas:\n- name: Hall\n"
    assert read_values(Path("a.yaml"), content, "name").values == (("Blind", (), {"domain": "cover"}),)
    assert read_values(Path("a.yaml"), content, "area").values == (("Hall", (), None),)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", " \n", "is empty"),
        ("a.csv", "hall,1\nden,2\n", "no column called value"),
        ("a.csv", "value\nSmith, Jo\n", "line 2 has too many cells"),
        ("a.csv", 'value\n"hall\nden\n', "close its quotes"),
        ("a.json", '["hall",', "is not JSON"),
        ("a.json", '{"a": [], "b": []}', r"no list called room \(it has a, b\)"),
        ("a.yml", "hall", "holds no list"),
    ],
)
def test_a_bad_list_is_refused(name, content, cause):
    with pytest.raises(BadInput, match=cause):
        read_values(Path(name), content, "room")


def test_the_lists_of_files_follow_their_imports(one):
    give(one, "b", ROOM, value_lists=rooms("hall"))
    assert give(one, "b", ROOM, value_lists=rooms("hall"), state=None).value_lists == []
    assert give(one, "b", ROOM, value_lists=rooms("den"), state=None).value_lists == ["room"]
    assert states(one)[-2:] == [State.LEARNED, State.WAITING]
    give(one, "c", ROOM, value_lists=rooms("attic", "den snug"))
    assert listed(one) == (["den snug", "attic"], False)
    judge(one, [4], State.HELD)
    assert listed(one)[0] == ["hall", "attic", "den snug"]
    give(one, "b", ROOM, sync=True)
    imports.undo(one, 5)
    assert listed(one) is None and not files_with(one.home, "attic")


def test_each_file_of_one_command_takes_its_own_lists_and_schemas_away(one):
    Path("rooms.yml").write_text("nlu:\n- lookup: room\n  examples: |\n    - hall\n")
    tool = {"name": "paint", "description": "Paints", "inputSchema": SCHEMA}
    intake = edit.add(one, [write("b.json", "pink paint"), Path("rooms.yml"), write("tools.json", tool)])
    assert (intake.schemas, intake.value_lists) == (["paint"], ["room"])
    imports.undo(one, 2)
    assert schema_of(one) == SCHEMA | {"required": []} and listed(one) == (["hall"], False)
    imports.undo(one, 3)
    imports.undo(one, 4)
    assert schema_of(one) is listed(one) is None
    assert add(one, "rooms.yml").value_lists == ["room"]


def test_the_users_list_is_closed_and_borrows_synonyms(one):
    give(one, "b", ROOM, value_lists=rooms("hall", "Lounge den snug"))
    before = corpus_state(one.db)
    assert set_rooms(one, f"lounge\nsnug\n{KEY}").had_secrets and not files_with(one.home, KEY)
    assert listed(one) == (["lounge den", "snug"], True)
    assert corpus_state(one.db)[:3] == (before.revision, before.due, before.edits + 1)
    shown = "".join(f"{value.model_dump_json()}\n" for value in values.show_values(one, "room")[1])
    assert values.set_values(one, "room", Path("-"), shown).now.values == 2
    assert values.clear_values(one, "room").now.files == (str(Path("b").absolute()),)
    with pytest.raises(BadInput, match="came with import 2"):
        values.clear_values(one, "room")


def test_a_misspelt_name_gets_the_near_one(one):
    give(one, "b", ROOM)
    with pytest.raises(BadInput, match="did you mean 'room'"):
        set_rooms(one, "hall", "Rooms")
    assert set_rooms(one, "Ann", "contact").now.routes == () and set_rooms(one, "hall").now.routes == ("paint",)
    with pytest.raises(BadInput, match="did you mean 'room'"):
        values.show_values(one, "rom")


def test_a_list_that_is_in_use_is_not_read_again(one, monkeypatch):
    set_rooms(one, "hall")
    held = known_values(one.db)["room"]
    edit.teach(one, "pink", "paint")
    set_rooms(one, "hall")
    monkeypatch.setattr("godel.corpus.values.values_of", None)
    assert known_values(one.db)["room"] is held


def test_a_schema_is_news_and_follows_its_import(one):
    give(one, "b", ROOM)
    assert give(one, "b", ROOM, schemas={"Paint": SCHEMA}, state=None).schemas == ["paint"]
    assert states(one)[-1] == State.WAITING
    judge(one, [3], State.REFUSED)
    assert schema_of(one) is None
    imports.accept(one, 3)
    judge(one, [3])
    assert schema_of(one) == SCHEMA
    give(one, "b", ROOM, sync=True)
    assert schema_of(one) is None


def test_a_servers_tool_gets_its_schema_once_even_if_its_route_is_older(one):
    tools = {"dye": ({"name": "dye", "description": "Dyes", "inputSchema": SCHEMA}, False)}
    with one.writing():
        assert take_in_tools(one.db, Path("servers.json"), tools, DETECTED)
        one.db.execute("UPDATE declarations SET schema = NULL")
        derive_routes(one.db)
        assert [take_in_tools(one.db, Path("servers.json"), tools, DETECTED) for _ in range(2)] == [True, False]
    assert schema_of(one, "dye")["properties"] == SCHEMA["properties"]


def test_the_users_word_on_a_schema_outlasts_files(store):
    def declare(required):
        give(store, "b", ROOM, schemas={"paint": SCHEMA | {"required": required}})

    declare(["room", "coats"])
    schemas.set_required(store, "paint", ["room"], False)
    declare(["room", "colour"])
    assert schema_of(store)["required"] == ["colour"]
    with pytest.raises(BadInput, match="did you mean 'colour'"):
        schemas.set_required(store, "paint", ["color"], True)
    own = "parameters:\n  properties:\n    room: {type: string, maxLength: 3, enum: [on, off]}\n"
    ((place, reason),) = schemas.set_schema(store, "paint", Path("-"), own.replace(", enum: [on, off]", ""))
    assert place.line == 1 and "longer than the longest room" in reason
    schemas.set_schema(store, "paint", Path("-"), own)
    declare(["coats"])
    assert schema_of(store) == {"properties": {"room": {"type": "string", "maxLength": 3, "enum": ["on", "off"]}}}
    schemas.clear_schema(store, "paint")
    assert schema_of(store)["required"] == ["coats"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"room": {"type": "string"}}', "holds no schema"),
        ('{"properties": {"room": {"type": "text"}}}', "at properties.room.type"),
        ('{"properties": {"a": ' * 20 + "{}" + "}}" * 20, "nested over 32"),
    ],
)
def test_a_bad_schema_is_refused(one, content, cause):
    with pytest.raises(BadInput, match=cause):
        schemas.set_schema(one, "paint", Path("a.json"), content)


def test_a_schema_loses_its_secrets_and_nothing_else(one):
    login = {"password": {"type": "string", "default": "zebra", "minLength": 4}, "description": {"enum": [KEY, "a"]}}
    schema = {"description": f"Such as {KEY}", "properties": login, "required": ["password"]}
    schemas.set_schema(one, "paint", Path("a.json"), json.dumps(schema))
    kept = {"password": {"type": "string", "minLength": 4}, "description": {"enum": ["a"]}}
    assert schema_of(one) == {"description": "Such as [secret]", "properties": kept, "required": ["password"]}
