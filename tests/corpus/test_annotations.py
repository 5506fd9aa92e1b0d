"""What rows and lessons say of arguments, through imports, undo and sync."""

from pathlib import Path

import pytest

from godel.corpus.intake import add_test_rows
from godel.errors import BadInput
from godel.masking import Secrets
from godel.runtime.arguments.marks import Annotation, Mark
from godel.service import edit, imports
from godel.service.terms import served_terms
from godel.settings import Settings
from godel.store.quotes import mask_rows
from godel.store.tables.examples import Origin, all_examples
from godel.store.tables.imports import State
from godel.store.tables.routes import all_routes
from tests.corpus.annotated import COLOUR, KEY, ROOM, SCHEMA, TEXT, give, marked, reading
from tests.corpus.by_hand import judge, states
from tests.traces import files_with


def letters(text, annotation):
    return annotation and {name: text[start:end] for name, start, end, _ in annotation.marks}


def readings(store, text=TEXT):
    return [letters(e.text, e.annotation) for e in all_examples(store.db) if e.text.casefold() == text.casefold()]


def taught(store, text):
    return letters(text, served_terms(store, Settings()).taught_annotation(text))


@pytest.mark.parametrize(
    ("stored", "written", "given", "found"),
    [
        ("paint the hall", " Paint \t the  HALL ", "HALL", "hall"),
        ("STRASSE ZUR HALLE", "Straße zur Halle", "Halle", "HALLE"),
        ("Straße zur Halle", "STRASSE zur Halle", "STRASSE", "Straße"),
        ("🎨 café hall", "🎨  cafe\u0301 hall", "hall", "hall"),
    ],
)
def test_marks_follow_the_spelling_that_is_stored(one, stored, written, given, found):
    give(one, "b", (stored, None))
    give(one, "c", (written, marked(written, room=given)))
    assert readings(one, stored) == [{"room": found}]


def test_a_file_whose_only_news_is_arguments_waits_for_a_refit_and_can_be_undone(one):
    give(one, "b", (TEXT, None))
    intake = give(one, "b", ROOM, state=None)
    assert (intake.added, intake.reread, intake.known, intake.arguments) == (0, 1, 0, {"room": 1})
    assert states(one)[-1] == State.WAITING and readings(one) == [{"room": "hall"}]
    judge(one, [3], State.HELD)
    assert readings(one) == [None]
    imports.accept(one, 3)
    judge(one, [3])
    for sync in (False, True):
        assert give(one, "b", ROOM, state=None, sync=sync).known == 1 and states(one)[-1] == State.LEARNED
    assert [imports.undo(one, number).reread for number in (5, 4, 3)] == [0, 0, 1]
    assert readings(one) == [None]


def test_a_later_file_wins_but_neither_silence_nor_the_same_file_again(one):
    give(one, "b", ROOM)
    give(one, "c", COLOUR)
    give(one, "d", (TEXT, None))
    assert "a later file" in give(one, "b", ROOM).arguments_left_out[0].reason
    assert readings(one) == [{"colour": "red"}]
    give(one, "c", ("other", None), sync=True)
    assert readings(one) == [{"room": "hall"}]


def test_a_lesson_wins_over_any_file_and_one_without_arguments_keeps_them(one):
    give(one, "b", ROOM)
    edit.teach(one, TEXT, "paint")
    assert readings(one) == [taught(one, TEXT)] == [{"room": "hall"}]
    edit.teach(one, TEXT, "paint", COLOUR[1])
    edit.teach(one, TEXT, "paint")
    give(one, "c", ROOM)
    imports.accept(one, 3)
    assert readings(one) == [{"colour": "red"}]
    assert taught(one, "Paint the hall RED!") == {"colour": "RED"}
    edit.teach(one, TEXT, "wash")
    assert readings(one) == [taught(one, TEXT)] == [None]


def test_each_reading_of_a_text_is_an_example_of_one_family(one):
    time, people = (("13", marked("13", asked=(name,), **{name: "13"})) for name in ("time", "people"))
    intake = give(one, "b", time, time, people, ("13", marked("13", date="13")), ("13", marked("13", floor="13")))
    assert (intake.added, intake.known, intake.conflicts) == (4, 1, [])
    give(one, "c", ("13", marked("13", room="13")))
    assert [set(one) for one in readings(one, "13")] == [{"time"}, {"people"}, {"room"}]
    assert len({e.family for e in all_examples(one.db) if e.text == "13"}) == 1
    give(one, "b", time)
    assert {"people": "13"} not in readings(one, "13")
    with one.writing():
        rows = (("noon", marked("noon", asked=(name,), time="noon")) for name in "ab")
        assert add_test_rows(one.db, reading("t", *rows), Path("t")).added == 2


def test_what_an_agent_called_with_is_learned_but_unscores_no_row_and_yields_to_the_user(one):
    give(one, "b", (TEXT, None))
    give(one, "log", ROOM, origin=Origin.CALL)
    assert [e.scored for e in all_examples(one.db) if e.text == TEXT] == [True, False]
    give(one, "c", COLOUR)
    give(one, "log2", ROOM, origin=Origin.CALL)
    assert readings(one) == [{"colour": "red"}]


def test_a_merge_moves_annotations_and_keeps_the_schema_of_the_route_that_stays(one):
    give(one, "b", ROOM, label="tint", schemas={"tint": SCHEMA})
    edit.rename_route(one, "tint", "dye")
    assert [route.name for route in all_routes(one.db).values() if route.schema == SCHEMA] == ["dye"]
    edit.merge_routes(one, "dye", "paint")
    give(one, "b", ROOM, label="tint", schemas={"tint": SCHEMA})
    assert readings(one) == [{"room": "hall"}] and not any(route.schema for route in all_routes(one.db).values())


@pytest.mark.parametrize(
    ("annotation", "cause"),
    [
        (marked("9 red a b", coats="9"), "9 is above the highest coats, 3"),
        (marked("9 red a b", {"coats": "nine"}), "coats takes integer values"),
        (marked("9 red a b", shade="red"), "takes no shade"),
        (Annotation((Mark("colour", 2, 5, "pink"),)), '"pink" is no known colour'),
        (Annotation((Mark("room", 6, 7), Mark("room", 8, 9))), "room is marked 2 times"),
    ],
)
def test_what_breaks_its_schema_is_reported_with_its_row_and_refused_in_a_lesson(one, annotation, cause):
    words = "two coats of crimson"
    rows = (words, marked(words, coats="two", colour="crimson")), ("9 red a b", annotation)
    ((place, reason),) = give(one, "b", *rows, schemas={"paint": SCHEMA}).arguments_left_out
    assert place.line == 2 and cause in reason and readings(one, "9 red a b") == [None]
    with pytest.raises(BadInput, match=cause):
        edit.teach(one, "9 red a b", "paint", annotation)
    assert not served_terms(one, Settings()).taught


@pytest.mark.parametrize(
    ("label", "marks", "cause"),
    [
        ("new", [Mark("a", 0, 99)], "runs past"),
        ("new", [Mark("a", 0, 9), Mark("b", 6, 14)], "overlaps"),
        (None, [Mark("a", 0, 5)], "no route can have no arguments"),
    ],
)
def test_a_lesson_with_bad_marks_changes_nothing(one, label, marks, cause):
    with pytest.raises(BadInput, match=cause):
        edit.teach(one, TEXT, label, Annotation(tuple(marks)))
    assert len(all_routes(one.db)) == 2 and not readings(one)


@pytest.mark.parametrize(
    ("text", "secret", "arguments", "marks", "left"),
    [
        (f"use {KEY} in the hall", KEY, None, {"auth": KEY}, None),
        (f"use {KEY} in the hall", KEY, {"auth": KEY}, {}, {"auth": "[secret]"}),
        (
            "my password is Tr0ub4dor in the hall",
            "Tr0ub4dor",
            {"auth": "tr0ub4dor"},
            {"auth": "Tr0ub"},
            {"auth": "[secret]"},
        ),
        ("enter zebrahorse in the hall", "zebrahorse", None, {"password": "zebrahorse"}, None),
        ("open the hall", KEY, {"auth": KEY, "n": 2}, {}, {"n": 2}),
        ("open the hall", "zebrahorse", {"login": {"password": "zebrahorse"}}, {}, {}),
    ],
)
@pytest.mark.parametrize("by_lesson", [False, True])
def test_a_secret_is_masked_wherever_it_is_and_is_never_a_value(one, text, secret, arguments, marks, left, by_lesson):
    annotation = marked(text, arguments, room="hall", **marks)
    edit.teach(one, text, "paint", annotation) if by_lesson else give(one, "b", (text, annotation))
    example = all_examples(one.db)[-1]
    assert example.text == text.replace(secret, "[secret]") and not files_with(one.home, secret)
    assert list(letters(example.text, example.annotation).values()) == ["[secret]"] * (secret in text) + ["hall"]
    assert example.annotation.arguments == left and "[secret]" not in example.annotation.implied.values()


def test_a_cookie_of_plain_words_is_no_secret(one):
    give(one, "b", (text := "bake chocolate chip", marked(text, {"cookie": "chocolate chip"}, cookie="chocolate chip")))
    assert readings(one, text) == [{"cookie": "chocolate chip"}]


def test_a_taught_text_gives_the_secret_of_the_request(one):
    edit.teach(one, text := f"use {KEY} in the hall", "paint", marked(text, auth=KEY, room="hall"))
    other = "AKIA" + "QW3RTY7U" * 2
    assert taught(one, f"Use {other} in the Hall.") == {"auth": other, "room": "Hall"}


def test_marks_follow_a_secret_that_is_known_only_later(one):
    text, schema = "use plumtreeplumtree in the hall", {"properties": {"auth": {"default": "plumtreeplumtree"}}}
    annotation = marked(text, {"also": "plumtreeplumtree"}, auth="plumtreeplumtree", room="hall")
    give(one, "b", (text, annotation), schemas={"paint": schema})
    with one.writing():
        assert mask_rows(one.db, Secrets(["plumtreeplumtree"]))
    assert readings(one, "use [secret] in the hall") == [{"auth": "[secret]", "room": "hall"}]
    one.erase_traces(thoroughly=True)
    assert not files_with(one.home, "plumtree")
