"""Imports, with no router: a verdict is given by hand."""

import json
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from godel import BadInput
from godel.corpus.candidates import add_candidate
from godel.corpus.imports import examples_with, settle, waiting_imports
from godel.corpus.intake import add_test_rows
from godel.corpus.labels import find_route
from godel.corpus.standing import derive_examples, derive_routes
from godel.formats import read_examples
from godel.formats.columns import Columns
from godel.service import edit, erasure, imports
from godel.service.export import as_json_lines
from godel.store import Store
from godel.store.tables import examples
from godel.store.tables.examples import Origin, all_examples, count_examples, taught_answers, training_examples
from godel.store.tables.imports import State
from godel.store.tables.routes import all_routes, routes_by_every_id
from godel.store.tables.state import begin_corpus, corpus_state
from godel.store.tables.texts import find_text, store_text


def write(name, *rows):
    """A row is "text label", a record, or a tool."""
    records = [
        dict(zip(("text", "label"), row.split(" ", 1), strict=True)) if isinstance(row, str) else row for row in rows
    ]
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(json.dumps(records))
    return Path(name)


def row(text, label, **more):
    return {"text": text, "label": label, **more}


def tool(name, description):
    return {"name": name, "description": description, "inputSchema": {"type": "object"}}


def judge(store, numbers, state=State.LEARNED):
    with store.writing():
        settle(store.db, numbers, state, line=0, revision=corpus_state(store.db).revision)


def add(store, name, *rows, state=State.LEARNED, sync=False):
    """With no rows, a file or folder as it is."""
    intake = edit.add(store, [write(name, *rows) if rows else Path(name)], sync=sync)
    judge(store, {one.number for one in waiting_imports(store.db)} & set(intake.imports), state)
    return intake


def exported(store):
    return [json.loads(line) for line in as_json_lines(store).splitlines()]


def labels(store):
    return sorted(f"{one['text']} {one['label']}" for one in exported(store))


def names(store):
    return [route.name for route in edit.list_routes(store)]


def states(store):
    return [one.state for one in imports.list_imports(store)]


def corpus(store):
    """All that a user sees of it. Families are dealt once, and outlast the import that brought them."""
    routes = all_routes(store.db)
    rows = sorted(
        json.dumps({name: value for name, value in one.items() if name != "family"}) for one in exported(store)
    )
    answers = {one.key: (one.route and routes[one.route].name, one.goal) for one in taught_answers(store.db)}
    return rows, edit.list_routes(store), answers


TEXTS = st.sampled_from(["red", "Red", "green", "blue", "pink", "paint wall"])
NAMES = st.sampled_from(["base", "on_air", "On Air", "paint", "wash"])
LABELS = st.one_of(NAMES, NAMES, st.none())
MARKS = st.sampled_from(
    [("file", "")] * 6 + [("pin", "goal"), ("correction", "goal"), ("question", "answer"), ("call", "")]
)
TABLES = st.builds(
    lambda rows, **of_all: [
        row(text, label, godel_origin=origin, godel_exact=exact, **of_all) for text, label, (origin, exact) in rows
    ],
    st.lists(st.tuples(TEXTS, LABELS, MARKS), min_size=1, max_size=4),
    description=st.sampled_from(["", "Old", "New"]),
    read_only=st.sampled_from(["", "yes", "no"]),
)
TOOLS = st.dictionaries(st.sampled_from(["on_air", "paint"]), st.sampled_from(["Paint wall", "Green"]), min_size=1).map(
    lambda tools: [tool(*one) for one in tools.items()]
)
FILES = st.sampled_from(["a.json", "folder/b.json", "folder/c.json"])
ADDS = st.tuples(st.just("add"), FILES, st.one_of(TABLES, TABLES, TOOLS), st.booleans(), st.booleans(), st.booleans())
"""A file, what it now holds, and whether to give its folder, to sync, and to undo it later."""
COMMANDS = st.one_of(
    ADDS,
    ADDS,
    ADDS,
    st.tuples(st.sampled_from(["teach", "pin"]), TEXTS, LABELS),
    st.tuples(st.just("forget"), TEXTS),
    st.tuples(st.just("rename"), st.integers(0, 9), st.sampled_from(["x", "y", "base"])),
    st.tuples(st.just("merge"), st.integers(0, 9), st.integers(0, 9)),
    st.tuples(st.just("describe"), st.integers(0, 9)),
    st.tuples(st.just("undo"), st.integers(0, 9)),
)


class Twins:
    """Two workspaces that get the same commands, but `never` does not get the imports that `undone` will undo.

    A pin, rename or merge that only one of them can take is given to neither. Tests below show what becomes of those.
    """

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(dir="."))
        self.undone, self.never = self.both = [Store.create(Path(tempfile.mkdtemp(dir="."))) for _ in range(2)]
        self.doomed, self.forgotten = [], set()
        for store in self.both:
            store.db.execute("PRAGMA synchronous = OFF")
            add(store, self.folder / "first.json", "grey base")

    def add(self, name, rows, whole_folder, sync, is_doomed):
        file = write(self.folder / name, *rows)
        source = file.parent if whole_folder and file.parent != self.folder else file
        with suppress(BadInput), self.undone.writing(), self.never.writing():  # Its read-only marks may disagree.
            numbers = add(self.undone, source, sync=sync).imports
            if is_doomed:
                self.doomed += numbers
            else:
                add(self.never, source, sync=sync)

    def teach(self, text, label):
        self._in_both(edit.teach, text, label)
        self.forgotten.discard(text.lower())

    def pin(self, text, label):
        if self._in_both(edit.pin, text, label):
            self.forgotten.discard(text.lower())

    def forget(self, text):
        """It holds even if only an undone import had the text."""
        for store in self.both:
            store_text(store.db, text)
            erasure.forget(store, text)
        self.forgotten.add(text.lower())

    def rename(self, at, name):
        self._in_both(edit.rename_route, self._name(at), name)

    def merge(self, at, into):
        self._in_both(edit.merge_routes, self._name(at), self._name(into))

    def describe(self, at):
        self._in_both(edit.describe_route, self._name(at), "Mine")

    def undo(self, at):
        if self.doomed:
            imports.undo(self.undone, self.doomed.pop(at % len(self.doomed)))

    def check(self):
        shown = corpus(self.undone)
        assert not [text for text in self.forgotten if find_text(self.undone.db, text)]
        assert self.doomed or shown == corpus(self.never)
        assert not any(derive_examples(self.undone.db, None))
        derive_routes(self.undone.db)
        assert corpus(self.undone) == shown

    def close(self):
        for store in self.both:
            store.close()

    def _name(self, at):
        return names(self.never)[at % len(names(self.never))]

    def _in_both(self, command, *arguments):
        with suppress(BadInput), self.undone.writing(), self.never.writing():
            return [command(store, *arguments) for store in self.both]
        return None


@given(st.lists(COMMANDS, min_size=8, max_size=14))
def test_an_undone_import_is_as_if_it_had_never_come(commands):
    with closing(Twins()) as twins:
        for name, *arguments in commands:
            getattr(twins, name)(*arguments)
            twins.check()
        while twins.doomed:
            twins.undo(0)
        twins.check()


@pytest.fixture
def one(empty):
    """A store with one learned import."""
    add(empty, "a.json", "red paint", "blue paint", "soap wash")
    return empty


FIRST = ["blue paint", "red paint", "soap wash"]


def test_undo_erases_the_texts_and_restores_what_was_replaced(one):
    add(one, "a.json", "red wash", "zq8841 secret")
    undone = imports.undo(one, 2)
    assert (undone.removed, undone.restored, labels(one), names(one)) == (2, 1, FIRST, ["paint", "wash"])
    assert not any(b"zq8841" in path.read_bytes() for path in one.home.glob("*.db*"))


def test_what_the_user_said_of_an_undone_imports_route_stays(one):
    add(one, "b.json", "hi greet", "bye leave", "mop clean", "dye tint")
    edit.pin(one, "hello", "greet")
    edit.rename_route(one, "leave", "go")
    edit.merge_routes(one, "clean", "wash")
    edit.merge_routes(one, "paint", "tint")
    imports.undo(one, 2)
    assert labels(one) == ["blue tint", "hello greet", "red tint", "soap wash"]
    assert names(one) == ["greet", "tint", "wash"]
    assert add(one, "b.json").new_routes == ["leave"]


def test_the_last_examples_cannot_be_undone(one):
    add(one, "b.json", row("why", None))
    before = list(one.db.iterdump())
    with pytest.raises(BadInput, match="no route would have an example"):
        imports.undo(one, 1)
    with pytest.raises(BadInput, match="no route would have an example"):
        add(one, "a.json", row("how", None), sync=True)
    assert list(one.db.iterdump()) == before


@pytest.mark.parametrize("command", [imports.undo, imports.accept, imports.describe_import])
@pytest.mark.parametrize("number", [0, -1, 2, 10**30])
def test_a_number_that_is_no_import_is_refused(one, command, number):
    with pytest.raises(BadInput, match=f"there is no import {number};"):
        command(one, number)


@pytest.mark.parametrize("command", [imports.undo, imports.accept])
def test_an_undone_import_stays_undone(one, command):
    add(one, "b.json", "hi greet")
    imports.undo(one, 2)
    with pytest.raises(BadInput, match="was undone"):
        command(one, 2)


def test_the_rows_of_an_undone_test_file_can_be_trained_on(one):
    begin_corpus(one.db, None, own_test_file=True)
    file = write("t.json", "pink paint")
    judge(one, add_test_rows(one.db, read_examples([file], Columns()), file).imports)
    imports.undo(one, 2)
    assert add(one, file).added == 1
    assert len(training_examples(one.db)) == 4 and not corpus_state(one.db).own_test_file


@pytest.mark.parametrize("way", ["undo", "sync"])
def test_test_rows_and_agents_calls_go_with_their_route(one, way):
    add(one, "b.json", "hi greet")
    file = write("t.json", "hello greet", "pink paint")
    judge(one, add_test_rows(one.db, read_examples([file], Columns()), file).imports)
    add_candidate(one.db, "good day", find_route(one.db, "greet"))
    if way == "undo":
        imports.undo(one, 2)
    else:
        add(one, "b.json", "red paint", sync=True)
    assert [example.text for example in examples.test_examples(one.db)] == ["pink"]
    assert len(training_examples(one.db)) == len(FIRST) and not find_text(one.db, "good day")


def test_no_file_revives_a_forgotten_text_but_a_lesson_does(one):
    erasure.forget(one, "RED")
    assert ["forgotten" in reason for _, reason in add(one, "a.json").left_out] == [True]
    imports.undo(one, 2)
    assert labels(one) == ["blue paint", "soap wash"]
    edit.teach(one, "red", "paint")
    assert not add(one, "a.json").left_out


def test_sync_removes_what_only_that_file_had_and_undo_brings_it_back(one):
    add(one, "b.json", "blue paint")
    edit.teach(one, "soap", "wash")
    before = corpus(one)
    assert add(one, "a.json", "pink paint", sync=True).removed == 1
    assert labels(one) == ["blue paint", "pink paint", "soap wash"]
    imports.undo(one, 3)
    assert corpus(one) == before


def test_a_route_that_a_sync_drops_serves_until_the_sync_is_learned(one):
    edit.declare_read_only(one, ["wash"], True)
    before = corpus(one)
    add(one, "a.json", "red paint", sync=True, state=State.WAITING)
    assert (labels(one), names(one)) == (["red paint"], ["paint", "wash"])
    judge(one, [2])
    assert names(one) == ["paint"]
    imports.undo(one, 2)
    assert corpus(one) == before


def test_sync_drops_a_route_that_had_no_examples_left(one):
    erasure.forget(one, "soap")
    add(one, "a.json", "red paint", "blue paint", sync=True)
    assert names(one) == ["paint"]


def test_sync_takes_back_a_description_and_a_read_only_mark(one):
    add(one, "b.json", row("pink", "paint", description="Paints", read_only="yes"))
    add(one, "b.json", "pink paint", sync=True)
    paint, _ = edit.list_routes(one)
    assert (paint.description, paint.read_only) == ("", False)


def test_the_name_of_a_route_that_a_sync_dropped_is_free(one):
    add(one, "a.json", "red paint", sync=True)
    edit.rename_route(one, "paint", "wash")
    assert labels(one) == ["red wash"]


@pytest.mark.parametrize(("first", "then"), [("in", "in"), ("in/b.json", "in"), ("in", "in/b.json")])
def test_sync_reaches_the_files_of_a_folder_and_no_others(one, first, then):
    add(one, "in2/b.json", "mop wash")
    write("in/b.json", "hi greet", "bye leave")
    add(one, first)
    write("in/b.json", "hi greet")
    add(one, then, sync=True)
    assert (labels(one), names(one)) == (sorted([*FIRST, "hi greet", "mop wash"]), ["greet", "paint", "wash"])


def test_sync_of_a_folder_removes_a_deleted_file(one):
    write("in/b.json", "hi greet")
    gone = write("in/deep/c.json", "bye leave")
    add(one, "in")
    gone.unlink()
    assert add(one, "in", sync=True).removed == 1 and "leave" not in names(one)


def test_a_file_given_beside_its_folder_is_not_synced_away(one):
    file = write("in/b.json", "hi greet")
    assert edit.add(one, [file, file.parent], sync=True).imports == [2]
    assert "hi greet" in labels(one)


def test_a_tool_that_one_file_drops_has_the_definition_of_the_other(one):
    add(one, "b.json", tool("mix", "Stir the colours"))
    before = labels(one)
    add(one, "c.json", tool("mix", "Shake a drink"))
    add(one, "c.json", "pink paint", sync=True)
    assert labels(one) == sorted([*before, "pink paint"])


@pytest.mark.parametrize("state", [State.HELD, State.REFUSED])
def test_an_import_that_is_left_out_changes_nothing_and_blocks_nothing(one, state):
    before = corpus(one)
    rows = row("red", "wash", description="Washes", read_only="yes"), row("mop", "wash", godel_exact="goal")
    add(one, "a.json", *rows, sync=True, state=state)
    assert corpus(one) == before
    add(one, "b.json", "pink paint")
    assert labels(one) == sorted([*FIRST, "pink paint"])
    assert [info.number for info in imports.left_out_imports(one)] == [2]


def test_an_accepted_import_replaces_the_labels_of_other_files_but_no_lesson(one):
    edit.teach(one, "blue", "paint")
    add(one, "b.json", "red wash", "blue wash", state=State.HELD)
    assert imports.accept(one, 2).state == State.WAITING
    assert labels(one) == ["blue paint", "red wash", "soap wash"]
    imports.undo(one, 2)
    assert labels(one) == FIRST


def test_a_mended_file_takes_the_place_of_the_held_one(one):
    add(one, "a.json", "red wash", "blue wash", "soap paint", "hi GREET", state=State.HELD)
    add(one, "a.json", *FIRST, "hi greet")
    assert labels(one) == sorted([*FIRST, "hi greet"])
    assert imports.left_out_imports(one) == []


def test_a_route_that_only_a_held_file_had_goes_when_the_mended_one_is_synced(one):
    add(one, "a.json", *FIRST, "pink piant", state=State.HELD)
    assert "piant" in names(one)
    add(one, "a.json", *FIRST, sync=True)
    assert names(one) == ["paint", "wash"]


def test_to_repeat_a_waiting_import_does_not_get_it_past_the_judges(one):
    for _ in range(2):
        edit.add(one, [write("b.json", "red wash")])
    assert states(one) == [State.LEARNED, State.WAITING, State.WAITING]


def test_each_waiting_import_can_be_tried_by_itself(one):
    edit.add(one, [write("b.json", "hi greet"), write("c.json", "bye leave")])
    new = [{e.text for e in examples_with(one.db, numbers)} - {"red", "blue", "soap"} for numbers in ([], [2], [3])]
    assert new == [set(), {"hi"}, {"bye"}]


@pytest.mark.parametrize("label", ["Turn On", "turn-on", "TURN_ON", "TurnOn", "turn _ on"])
def test_an_alike_label_is_the_same_route(empty, label):
    add(empty, "a.json", "up turn_on")
    add(empty, "b.json", row("go", label))
    edit.teach(empty, "start", label)
    edit.pin(empty, "begin", label)
    assert labels(empty) == ["begin turn_on", "go turn_on", "start turn_on", "up turn_on"]


def test_separators_between_digits_count(empty):
    add(empty, "a.json", "a 1-2", "b 12", "c 1", "d -1", "e 1_2")
    assert names(empty) == ["-1", "1", "1-2", "12"]


def test_alike_routes_that_both_exist_stay_two(one):
    edit.rename_route(one, "wash", "Paint")
    add(one, "b.json", "mop Paint", "pink paint")
    assert {"mop Paint", "pink paint"} < set(labels(one))


def test_alike_labels_must_agree_on_read_only(one):
    with pytest.raises(BadInput, match="disagree"):
        add(one, "b.json", row("hi", "Greet", read_only="no"), row("yo", "greet", read_only="yes"))


def test_two_tools_are_two_routes_however_alike(empty):
    for _ in range(2):
        add(empty, "a.json", tool("get-file", "Fetch it"), tool("get_file", "Open it"))
        assert names(empty) == ["get-file", "get_file"]


def test_a_tool_stays_with_the_alike_route_that_it_joined(empty):
    add(empty, "a.json", "up Turn On")
    for _ in range(2):
        add(empty, "b.json", tool("turn_on", "Start it"))
        assert names(empty) == ["Turn On"]
    edit.rename_route(empty, "Turn On", "start")
    add(empty, "b.json")
    assert names(empty) == ["start"]


def test_a_former_name_means_the_route_until_another_takes_it(one):
    edit.rename_route(one, "paint", "dye")
    edit.rename_route(one, "dye", "tint")
    assert add(one, "b.json", "pink paint", "teal Dye").new_routes == []
    assert {"pink tint", "teal tint"} < set(labels(one))
    edit.rename_route(one, "wash", "paint")
    add(one, "c.json", "mop paint")
    assert "mop paint" in labels(one)


def test_a_name_that_the_user_chose_outlasts_the_import_that_made_the_route(one):
    edit.rename_route(one, "paint", "tint")
    add(one, "b.json", "pink Tint")
    imports.undo(one, 1)
    assert labels(one) == ["pink tint"]


def test_a_merge_moves_all_that_the_route_had_and_no_file_parts_them(one):
    add(one, "b.json", row("dye", "tint", description="Tints", read_only="yes"), "red tint")
    edit.pin(one, "teal", "tint")
    (tint,) = [route.id for route in all_routes(one.db).values() if route.name == "tint"]
    edit.merge_routes(one, "tint", "paint")
    merged = corpus(one)
    assert labels(one) == sorted([*FIRST, "dye paint", "teal paint"]) and count_examples(one.db) == 4
    assert routes_by_every_id(one.db)[tint][1:] == ("paint", "", False)
    add(one, "b.json")
    assert corpus(one) == merged


def test_a_merge_gives_no_route_a_reason_to_stay(one):
    add(one, "b.json", "hi greet", "yo hail")
    edit.describe_route(one, "hail", "Hails")
    edit.merge_routes(one, "hail", "greet")
    imports.undo(one, 2)
    assert names(one) == ["paint", "wash"]


def test_a_held_import_is_judged_again_once_its_route_is_merged(one):
    add(one, "b.json", "pink tint", state=State.HELD)
    edit.merge_routes(one, "tint", "paint")
    assert states(one) == [State.LEARNED, State.WAITING] and "pink paint" in labels(one)


@pytest.mark.parametrize(("name", "into"), [("paint", "paint"), ("paint", "(none)"), ("Paint", "wash"), ("", "wash")])
def test_a_merge_needs_two_routes_by_their_very_names(one, name, into):
    with pytest.raises(BadInput):
        edit.merge_routes(one, name, into)


def test_a_lesson_outlasts_the_definition_that_gave_its_text(empty):
    add(empty, "a.json", tool("mix", "Stir the colours"))
    edit.teach(empty, "stir the colours", "mix")
    add(empty, "a.json", tool("mix", "Shake a drink"))
    assert [e.origin for e in all_examples(empty.db) if e.text.lower() == "stir the colours"] == [Origin.CORRECTION]
