"""Which templates answer, as imports come and go. No router is needed for that."""

import json
from pathlib import Path

from godel.corpus import forgetting
from godel.corpus.routes import existing_route
from godel.corpus.standing import derive_routes
from godel.corpus.terms import terms_of
from godel.masking import DETECTED
from godel.service import edit, imports
from godel.settings import load_settings
from godel.store.tables.imports import State
from godel.store.tables.routes import Declaration, declare, encoded
from tests.corpus.by_hand import add


def give(store, name, intents, *, state=State.LEARNED, sync=False, **more):
    data = {intent: {"data": [{"sentences": sentences}]} for intent, sentences in intents.items()}
    Path(name).write_text(json.dumps({"language": "en", "intents": data, **more}))
    return add(store, name, state=state, sync=sync)


def answer(store, text):
    terms = terms_of(store.db, load_settings(store.home))
    draft = terms.templates and terms.templates.read(text, terms.known, terms.routes).plain()
    return (draft.route.name, draft.arguments) if draft and not draft.flaws else None


def test_only_a_learned_import_answers_and_undo_takes_it_back(one):
    give(one, "held.json", {"Dim": ["dim to {1..9:level}"]}, state=State.WAITING)
    assert answer(one, "dim to 3") is None
    intake = give(one, "a.yaml", {"Ring": ["ring {1..9:times} times"]})
    assert answer(one, "ring three times") == ("Ring", {"times": 3})
    imports.undo(one, intake.imports[0])
    assert answer(one, "ring three times") is None


def test_a_file_takes_the_place_of_its_own_earlier_templates(one):
    give(one, "a.yaml", {"Ring": ["ring [twice]"], "Stop": ["stop"]})
    give(one, "b.yaml", {"Ring": ["chime"]})
    later = give(one, "a.yaml", {"Ring": ["ring [thrice]"]}, sync=True)
    assert [bool(answer(one, text)) for text in ("ring twice", "stop", "ring thrice", "chime")] == [0, 0, 1, 1]
    imports.undo(one, later.imports[0])
    assert [bool(answer(one, text)) for text in ("ring twice", "stop", "ring thrice", "chime")] == [1, 1, 0, 1]


def test_templates_follow_a_rename_and_a_merge(one):
    give(one, "a.yaml", {"Ring": ["ring"], "Chime": ["chime"]})
    edit.rename_route(one, "Ring", "Sound")
    edit.merge_routes(one, "Chime", "Sound")
    assert answer(one, "ring") == answer(one, "chime") == ("Sound", {})


def test_forgetting_takes_out_a_template_for_good_and_leaves_the_others(one):
    intents = {"Ring": ["ring (Zorblatt)", "chime"]}
    give(one, "a.yaml", intents)
    with one.writing():
        forgetting.forget(one.db, "ring Zorblatt", DETECTED, lambda _: False)
    for _ in range(2):
        assert "Zorblatt" not in str(one.db.execute("SELECT * FROM templates").fetchall())
        assert (answer(one, "ring Zorblatt"), answer(one, "chime")) == (None, ("Ring", {}))
        give(one, "a.yaml", intents)


def test_a_script_without_spaces_matches(one):
    lists = {"area": {"values": ["客厅", "卧室"]}}
    give(one, "a.yaml", {"On": ["[请](打开|开){area}[的]灯"]}, lists=lists, settings={"ignore_whitespace": True})
    assert answer(one, "请打开客厅的灯。") == answer(one, "开 客厅灯") == ("On", {"area": "客厅"})


def test_a_schema_of_the_users_own_binds_a_template_but_that_of_a_later_file_does_not(one):
    give(one, "a.yaml", {"Dim": ["dim to {1..9:level}"]})
    give(one, "b.yaml", {"Dim": ["fade to {1..2:level}"]})
    assert answer(one, "dim to 7") == ("Dim", {"level": 7})
    with one.writing():
        route = existing_route(one.db, "Dim")
        declare(one.db, Declaration(route, schema=encoded({"properties": {"level": {"maximum": 5}}})))
        derive_routes(one.db)
    assert (answer(one, "dim to 4"), answer(one, "dim to 7")) == (("Dim", {"level": 4}), None)
