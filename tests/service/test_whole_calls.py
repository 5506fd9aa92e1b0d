"""Whole calls from the real encoder and tagger, on a small corpus."""

import subprocess
import sys

import numpy as np
import pytest

from godel import Router
from godel.parts.decisions import Decisions
from godel.runtime.route import Route
from godel.runtime.terms import Terms
from godel.store import Store
from godel.trials.comparison import Comparison

NOW = "2027-01-04T09:00"


@pytest.fixture(scope="module")
def router(orders_home):
    with Router.open(orders_home) as opened:
        yield opened


def test_values_that_no_example_has_are_found_and_typed(router):
    decision = router.route("book a table for eleven in Tallinn tomorrow", now=NOW)
    assert (decision.route, decision.ready) == ("book_table", True)
    assert decision.arguments == {"people": 11, "city": "Tallinn", "date": "2027-01-05"}


@pytest.mark.parametrize("city", ["Lyon", "Sa\u0303o  Paulo", "Malmo\u0308"])
def test_offsets_count_in_the_text_as_it_was_sent(router, city):
    text = f"  👩‍👩‍👧 book a  table\tfor four in {city}"
    assert {one.entity: text[one.start : one.end] for one in router.route(text).entities} == {
        "people": "four",
        "city": city,
    }


@pytest.mark.parametrize("frame", ["hello, {}", "{} 🎉", "{}.", "hey {} 🙏 thanks!"])
def test_what_stands_around_a_request_is_in_no_value(router, frame):
    assert router.route(frame.format("play some Nina Hagen")).entities[0].value == "Nina Hagen"


def test_a_call_does_not_depend_on_its_batch(router):
    texts = ["play some Thelonious Monk", "lock up", "", "add tea to the list", "table for 3 " + "please " * 70]
    assert router.route_many(texts * 5) == [router.route(text) for text in texts] * 5


def test_an_answer_completes_the_call_before_it(router):
    first = router.route("book a table in Lyon")
    assert (first.reason, first.missing) == ("missing", ("people",))
    answer = router.route("four of us", after=first)
    assert (answer.route, answer.ready, answer.arguments) == ("book_table", True, {"city": "Lyon", "people": 4})


@pytest.mark.parametrize(
    ("text", "route"),
    [
        ("lock the door", "lock_door"),
        ("add two lemons to the list", "add_to_list"),
        ("set the brightness", "set_brightness"),
    ],
)
def test_a_new_request_is_not_taken_for_an_answer(router, text, route):
    assert router.route(text, after={"route": "book_table", "missing": ["people"]}).route == route


@pytest.mark.parametrize(
    ("text", "route", "missing"), [("lights off", "add_to_list", "item"), ("The Doors", "play_music", "artist")]
)
def test_what_may_be_an_answer_or_a_new_request_is_not_ready(router, text, route, missing):
    assert not router.route(text, after={"route": route, "missing": [missing]}).ready


def test_a_foreign_name_is_an_answer(router):
    assert router.route("Häagen-Dazs", after={"route": "add_to_list", "missing": ["item"]}).arguments == {
        "item": "Häagen-Dazs"
    }


@pytest.mark.parametrize(
    "text",
    [
        "turn off the kitchen fan",
        "book a train for four in Lyon",
        "set the hall volume to 20",
        "turn off the lights in the snug",
        "turn off the lights in the 🛁",
        "book a table for 4 in Ly\x00on",
    ],
)
def test_another_thing_or_an_unknown_place_is_not_acted_on(router, text):
    assert not router.route(text, values={"room": ["hall", "kitchen"]}).ready


def test_the_name_of_a_thing_is_no_command(router):
    assert [router.route(text).ready for text in ("the front door", "lock the front door")] == [False, True]


def test_a_value_that_belongs_to_another_route_too_is_still_an_answer(router):
    decision = router.route(
        "in the kitchen", after={"route": "set_brightness", "missing": ["room"], "arguments": {"brightness": 20}}
    )
    assert (decision.route, decision.arguments) == ("set_brightness", {"brightness": 20, "room": "kitchen"})


def test_the_figures_of_a_variant_count_whole_calls(orders_home):
    with Store(orders_home) as store:
        summary = store.ledger.lines()[0].summary
    assert 0.6 < summary.whole_call < summary.accuracy


def test_the_judges_count_a_call_as_right_only_with_its_arguments():
    def fit(whole):
        ids, ones = np.arange(1, 5), np.ones(4, dtype=int)
        return Decisions(
            ids, ids, ids, ones, ones > 0, ones, ones > 0, ones > 0, ones, 0 * ones, np.array(whole), ones > 0
        )

    rows = Comparison.out_of_fold(fit([1, 0, 1, -1]), fit([1, 1, 0, 0]), Terms({1: Route(1, "a", "", False)}))
    for pairs in (rows.served(), rows.ranked()):
        assert (pairs.right_before, pairs.right_after) == ([True, False, True, True], [True, True, False, True])


def test_a_corpus_without_arguments_has_no_tagger_and_loads_no_parser(home):
    program = (
        "import sys, godel; godel.Router.open(sys.argv[1]).route('play four songs');"
        "print([m for m in sys.modules if m.startswith(('godel.runtime.tag', 'jsonschema', 'hassil', 'rapidfuzz'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", program, home], text=True).strip() == "[]"
