import pytest

from godel.runtime.arguments.known.lists import ValueList
from tests.runtime.arguments.filling import Filler, listed

VALUES = {
    "path": "notes.txt|/tmp/a.log|build/|src/old.py|Makefile|~/x.md",
    "city": "Paris|Rome|Oslo|Lima|Bern",
    "order": "AB-1234|XY-9981|KL-0042",
    "title": "let it be|yesterday|this|help!|rock around the clock",
    "body": "I am late|call me back|the door is open|see you at 5|happy birthday",
}
KNOWN = {"order": ValueList((), False, (r"[A-Z]{2}-\d{4}",)), "city": listed("over there", closed=False)}


@pytest.fixture(scope="module")
def fill():
    return Filler([f"use [{one}]({name})" for name, some in VALUES.items() for one in some.split("|")], known=KNOWN)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("[a.txt b.txt](path)", "several words"),
        ("[foo.txt from /tmp](path)", "several words"),
        ("[foo](path).txt", "part of a word"),
        ("rm [../](path)..", "part of a word"),
        ("rm .[env](path)", "part of a word"),
        ("7[up](city)", "part of a word"),
        ("to [him](city)", "names nothing"),
        ("TO [NOWHERE](city)", "names nothing"),
        ("[wherever is cheapest](city)", "a sentence"),
        ("[somewhat warm and very cheap](city)", "is long"),
        ("[AB-12345](order)", "pattern"),
    ],
)
def test_a_value_unlike_every_example_is_a_flaw(fill, line, words):
    (flaw,) = fill(line, KNOWN).flaws
    assert words in flaw


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ('rm ["my notes.txt"](path)', "my notes.txt"),
        ('rm "[my notes.txt".](path)', "my notes.txt"),
        ('rm "my [notes.txt](path)"', "my notes.txt"),
        ('"rm [a.c](path)"', "a.c"),
        ("rm [notes.txt.](path)", "notes.txt"),
        ("rm [a.c 👍🏽](path)", "a.c"),
        ("rm [../..](path)", "../.."),
        ("rm [it.py](path)", "it.py"),
        ("to [✈️ Salt Lake City!](city)", "Salt Lake City"),
        ("to [Washington D.C.](city)", "Washington D.C."),
        ("for [one](city)", "one"),
        ("to the [US](city)", "US"),
        ("to [over there](city)", "over there"),
        ("去[北京](city)吧", "北京"),
        ("[zz-0001](order)", "zz-0001"),
        ("play [who are you?](title)", "who are you?"),
        ("say [are you coming? ❤️](body)", "are you coming? ❤️"),
        ("say don['t wait](body)", "don't wait"),
    ],
)
def test_a_value_loses_only_what_no_example_has_at_its_ends(fill, line, value):
    draft = fill(line, KNOWN)
    assert (list(draft.arguments.values()), draft.flaws) == ([value], ())


@pytest.mark.parametrize(
    ("name", "answer"), [("path", "I changed my mind"), ("order", "I lost the number"), ("city", "the cheapest one")]
)
def test_such_an_answer_is_none_unless_it_is_in_quotes(fill, name, answer):
    draft = fill(answer, KNOWN, asked=(name,))
    assert (draft.arguments, draft.flaws) == ({}, ())
    assert fill(f'"{answer}"', KNOWN, asked=(name,)).arguments == {name: answer}


def test_a_part_of_such_an_answer_is_none_either(fill):
    assert fill("the [cheapest](city) one", asked=("city",)).arguments == {}
    assert fill("[Bonn](city) is fine", asked=("city",)).arguments == {"city": "Bonn"}


def test_a_new_value_is_in_doubt_where_the_examples_have_other_words_too():
    wordings = ("set the [{}](room) to 20", "set the thermostat to 20", "heat the [{}](room)")
    fill = Filler([one.format(room) for one in wordings for room in ("hall", "den", "attic")])
    assert "is a new room" in fill("set the [volume](room) to 5").flaws[0]
    assert not fill("set the [Den](room) to 5").flaws and not fill("heat the [garage](room)").flaws
    assert not fill("set the [garage](room) to 5", {"room": listed("garage")}).flaws
