import json
from collections import defaultdict
from pathlib import Path
from unittest.mock import Mock

import pytest
from openpyxl import load_workbook

from godel import BadInput
from godel.corpus.candidates import add_candidate
from godel.corpus.imports import settle
from godel.corpus.intake import add_test_rows
from godel.corpus.labels import find_route
from godel.formats import read_examples
from godel.formats.columns import Columns
from godel.runtime.route import Route
from godel.service import edit, erasure, export
from godel.service.create import create
from godel.store import Store
from godel.store.tables import examples
from godel.store.tables.imports import State
from godel.store.tables.questions import Kind, ask
from godel.store.tables.routes import all_routes
from godel.store.tables.state import corpus_state
from godel.store.tables.texts import store_text
from tests.helpers import SMALL, one_turn, write_csv
from tests.tiny import tiny_encoder


def labelled(store):
    routes = all_routes(store.db)
    return sorted((e.text, routes[e.route].name if e.route else "") for e in examples.all_examples(store.db))


def origins(store):
    return {example.text: example.origin for example in examples.all_examples(store.db)}


def exact(store):
    names = {id: route.name for id, route in all_routes(store.db).items()}
    return {(taught.text, names.get(taught.route), taught.goal) for taught in examples.taught_answers(store.db)}


def add_tests(store, file):
    return add_test_rows(store.db, read_examples([file], Columns()), file)


def test_one_text_under_two_labels_is_kept_and_reported_with_both_rows(empty, tmp_path):
    file = write_csv(tmp_path / "a.csv", [("stop", "music"), ("go", "music"), ("Stop", "timer")])
    (conflict,) = edit.add(empty, [file]).conflicts
    assert conflict.labels == [("music", f"{file} line 2"), ("timer", f"{file} line 4")]
    assert labelled(empty) == [("go", "music"), ("stop", "music"), ("stop", "timer")]
    edit.teach(empty, "stop", "timer")
    assert labelled(empty) == [("go", "music"), ("stop", "timer")]


def test_adding_a_file_again_changes_nothing(empty, tmp_path):
    file = write_csv(tmp_path / "a.csv", [("a", "x"), ("b", "y")])
    settle(empty.db, edit.add(empty, [file]).imports, State.LEARNED, line=1, revision=0)
    revision = corpus_state(empty.db).revision
    again = edit.add(empty, [file])
    assert (again.added, again.known, corpus_state(empty.db).revision) == (0, 2, revision)


def test_a_label_edited_in_its_file_replaces_the_old_one(empty, tmp_path):
    edit.add(empty, [write_csv(tmp_path / "a.csv", [("a", "x")])])
    assert edit.add(empty, [write_csv(tmp_path / "a.csv", [("a", "y")])]).relabelled == 1
    assert labelled(empty) == [("a", "y")]


def test_a_file_does_not_undo_a_correction(empty, tmp_path):
    file = write_csv(tmp_path / "a.csv", [("a", "x")])
    edit.add(empty, [file])
    edit.teach(empty, "a", "y")
    assert len(edit.add(empty, [file]).left_out) == 1
    assert labelled(empty) == [("a", "y")]


def test_a_refused_file_adds_nothing(empty, tmp_path):
    file = write_csv(tmp_path / "a.csv", [("a", "x", "yes"), ("b", "x", "no")], ("text", "label", "read_only"))
    with pytest.raises(BadInput, match=r"line 2 and .* line 3 disagree"):
        edit.add(empty, [file])
    assert not all_routes(empty.db)


def test_test_rows_that_would_flatter_the_router_are_left_out(empty, tmp_path):
    edit.add(empty, [write_csv(tmp_path / "a.csv", [("wait 5 minutes", "x")])])
    file = write_csv(tmp_path / "t.csv", [("wait 9 minutes", "x"), ("hold on", "x"), ("hi", "unknown")])
    intake = add_tests(empty, file)
    assert [place.line for place, _ in intake.left_out] == [2, 4]
    assert [example.text for example in examples.test_examples(empty.db)] == ["hold on"]


def test_a_forgotten_text_is_in_no_file_of_the_workspace(store):
    def files_that_hold_it():
        return [path.name for path in store.home.rglob("*") if path.is_file() and b"zq8841" in path.read_bytes()]

    edit.teach(store, "email the code zq8841 to my bank", "email")
    assert one_turn(store, "refit").outcome == "adopted"
    (text_id,) = [taught.text_id for taught in examples.taught_answers(store.db)]
    encoder = store.in_force().encoders[0].digest
    assert files_that_hold_it()
    assert store.cache.get(encoder, [text_id])
    erasure.forget(store, "Email the code ZQ8841 to my bank")
    assert not files_that_hold_it()
    assert not store.cache.get(encoder, [text_id])


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.jsonl", "out.json", "out.xlsx", "out.yml"])
def test_an_export_reads_back_as_the_same_corpus(store, empty, tmp_path, name):
    edit.teach(store, '=HYPERLINK("x"), 日本', "@odd")
    edit.teach(store, "who are you", None)
    edit.declare_read_only(store, ["weather"], True)
    edit.describe_route(store, "music", "Plays music")
    edit.teach(store, "clear \x1b[2J the _x0041_ screen: #1", "no")
    with store.writing():
        add_candidate(store.db, "is it muggy;=1", find_route(store.db, "weather"))
        ask(store.db, store_text(store.db, "any hail"), Kind.UNSURE)
    edit.teach(store, "any hail", "weather")
    edit.pin(store, *SMALL[0])
    pins = {("any tunes", "music", True), (SMALL[1][0], "@odd", True)}
    for text, route, _ in pins:
        edit.pin(store, text, route)
    export.write_file(store, tmp_path / name)
    first, again = (edit.add(empty, [tmp_path / name]) for _ in range(2))
    assert labelled(empty) == labelled(store)
    assert origins(empty) == origins(store)
    assert set(origins(empty).values()) == {"file", "correction", "question", "call"}
    assert (again.added, again.pins, first.left_out, again.left_out) == (0, 0, [], [])
    assert (tmp_path / name).stat().st_mode & 0o077 == 0
    assert (exact(empty), first.pins) == (exact(store), 2)
    assert sorted(edit.list_routes(empty), key=str) == sorted(edit.list_routes(store), key=str)
    assert not name.endswith(".json") or json.loads((tmp_path / name).read_bytes())


AWKWARD = [
    "see [docs](url)",
    "'=1",
    '"hi" he said',
    "- a",
    "null",
    "---",
    "007",
    "a\x00b \ufeff\U0001f600",
    "#N/A",
    "a|b;c",
]


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.jsonl", "out.json", "out.xlsx", "out.yml"])
def test_init_from_an_export_keeps_families_pins_and_none(empty, save, tmp_path, name):
    def families(store):
        members = defaultdict(set)
        for example in examples.all_examples(store.db):
            members[example.family].add(example.text)
        return sorted(map(sorted, members.values()))

    rows = [(text, text, "") for text in AWKWARD]
    rows += [("dial 1", "a", ""), ("dial 2", "b", ""), ("ring Al", "a", "ring"), ("ring Bo", "a", "ring")]
    rows += [("why", "oos", "")]
    empty.db.execute("UPDATE corpus SET none_label = 'oos'")
    edit.add(empty, [save("a.json", [dict(zip(("text", "label", "family"), row, strict=True)) for row in rows])])
    edit.pin(empty, "dial home", "a")
    edit.pin(empty, "hmm", None)
    export.write_file(empty, tmp_path / name)
    create(tmp_path / "again", [tmp_path / name], encoder=tiny_encoder(tmp_path / "model"))
    with Store(tmp_path / "again") as again:
        assert (labelled(again), exact(again), families(again)) == (labelled(empty), exact(empty), families(empty))


def test_an_export_overrules_nothing_and_its_marked_rows_test_nothing(store, tmp_path):
    edit.pin(store, "any tunes", "music")
    rows = [("any tunes", "weather", "pin"), (SMALL[0][0], "other", "call"), ("any hail", "weather", "correction")]
    file, before = write_csv(tmp_path / "a.csv", rows, ("text", "label", "godel_origin")), exact(store)
    assert len(add_tests(store, file).left_out) == 3
    intake = edit.add(store, [file])
    assert (intake.added, sorted(place.line for place, _ in intake.left_out), exact(store)) == (1, [2, 3], before)


def test_an_export_leaves_no_file_that_cannot_be_read_back(store, tmp_path, monkeypatch):
    with pytest.raises(BadInput, match="names no format"):
        export.write_file(store, tmp_path / "out.xls")
    monkeypatch.setattr(Path, "write_bytes", Mock(side_effect=OSError("no room")))
    with pytest.raises(OSError, match="no room"):
        export.write_file(store, tmp_path / "out.csv")
    assert not list(tmp_path.glob("out.*"))


def test_a_label_that_is_read_as_another_route_is_reported(store, tmp_path):
    intake = edit.add(store, [write_csv(tmp_path / "a.csv", [("any hail", "Weather"), ("hi", "greet")])])
    assert (intake.alike_routes, intake.new_routes) == ([["weather", "Weather"]], ["greet"])


def test_an_exported_workbook_holds_no_formula(store, tmp_path):
    edit.teach(store, "=1+1", "=A1")
    export.write_file(store, tmp_path / "out.xlsx")
    cells = [cell for row in load_workbook(tmp_path / "out.xlsx").active for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s"}
    assert {"=1+1", "=A1"} < {cell.value for cell in cells}


def test_an_export_leaves_out_the_examples_of_skills_and_overwrites_nothing(store, tmp_path):
    store.db.execute("UPDATE claims SET origin = ? WHERE id = 1", (examples.Origin.SKILL,))
    export.write_file(store, tmp_path / "out.csv")
    assert len(read_examples([tmp_path / "out.csv"], Columns()).rows) == examples.count_examples(store.db) - 1
    with pytest.raises(BadInput, match="exists already"):
        export.write_file(store, tmp_path / "out.csv")


@pytest.mark.parametrize(
    ("name", "spoken"),
    [("HassTurnOn", "hass turn on"), ("get_URL.v2", "get url v 2"), ("17", None), ("météo", "météo")],
)
def test_a_route_name_is_read_as_words(name, spoken):
    assert Route(1, name, "", False).spoken_name() == spoken


def test_a_row_in_a_family_of_the_test_file_is_reported_and_not_added(empty, tmp_path):
    empty.db.execute("UPDATE corpus SET own_test_file = 1")
    edit.add(empty, [write_csv(tmp_path / "a.csv", [("play", "x")])])
    add_tests(empty, write_csv(tmp_path / "t.csv", [("play track 3", "x")]))
    intake = edit.add(empty, [write_csv(tmp_path / "b.csv", [("play track 7", "x")])])
    assert (intake.added, [reason for _, reason in intake.left_out]) == (0, ["its family is in your test file"])


def test_forget_works_though_the_cache_is_damaged(store):
    (store.home / "cache.db").write_bytes(b"not a database" * 100)
    erasure.forget(store, "play some jazz")
    assert one_turn(store, "refit").outcome == "adopted"
