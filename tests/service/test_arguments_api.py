"""Arguments on the Python API and in `eval` and `explain`, on the model-written orders."""

import shlex
from datetime import datetime

import pytest

from godel import BadInput, Router
from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.marks import Mark
from godel.runtime.route import Route
from godel.service import edit, requests
from godel.service.annotations import annotation_of
from godel.service.evaluate import evaluate
from godel.service.explain import _mending, explain
from godel.service.in_words import decision_in_words
from godel.service.live import labelled_audits, live_figures
from godel.service.review import Review
from godel.store import Store
from godel.store.tables import traffic

NOW = datetime(2030, 5, 1, 9)
LACKING = {"route": "book_table", "missing": ["people"], "arguments": {"city": "Lyon"}}
PLAYING = {"route": "play_music", "missing": [], "arguments": {"genre": "jazz"}}


@pytest.fixture(scope="module")
def router(orders_home):
    with Router.open(orders_home) as opened:
        yield opened


def test_a_decision_or_its_json_carries_a_call_on_to_its_answer(router):
    first = router.route("book a table in Lyon")
    assert decision_in_words(first).endswith("not ready: missing people)")
    for after in (first, first.model_dump(), first.model_dump_json(), LACKING):
        second = router.route("four of us", after=after)
        assert (second.route, second.arguments, second.ready) == ("book_table", {"city": "Lyon", "people": 4}, True)
    assert not router.route("four of us", after=LACKING | {"reason": "unsure"}).ready
    assert router.route("lock the door", after=first).route == "lock_door"
    assert router.route_many(["four of us"] * 2, after=[first, None]) == [second, router.route("four of us")]


def test_an_answer_to_one_of_several_calls_gives_them_all_again(router):
    after = {"calls": [PLAYING, LACKING]}
    both = router.route("four of us", after=after)
    assert (both.route, both.best, both.ready) == (None, "play_music", True)
    assert [call.arguments for call in both.calls] == [{"genre": "jazz"}, {"city": "Lyon", "people": 4}]
    assert decision_in_words(both).startswith('play_music genre="jazz"; then book_table ')
    again = router.route("four of us", after={"calls": [LACKING, LACKING]})
    assert (again.reason, [call.missing for call in again.calls]) == ("missing", [(), ("people",)])
    assert router.route("two of us", after=again).ready
    for text in ("lock the door", "lock the door and play some jazz"):
        assert router.route(text, after=after) == router.route(text)
    assert not router.route("four of us and lock the door", after=LACKING).ready


@pytest.mark.parametrize(
    "calls",
    [
        [LACKING | {"arguments": {"city": {"nested": 1}}}],
        [LACKING | {"arguments": {"admin": True}}],
        [LACKING | {"missing": ["admin"]}],
        [LACKING, {"route": "lights_off", "missing": [], "arguments": {"room": "attic"}}],
        [LACKING, PLAYING | {"route": "no_such_route"}],
        [LACKING, {"route": "set_brightness", "missing": [], "arguments": {"brightness": "very"}}],
        [LACKING, {"route": "set_brightness", "missing": []}],
        [LACKING, {"route": "lock_door", "missing": [], "arguments": {"admin": True}}],
    ],
)
def test_what_the_caller_carries_is_checked(router, calls):
    assert not router.route("four of us", after={"calls": calls}, values={"room": ["hall"]}).ready


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"after": {"route": "book_table"}}, 'has no field "missing"'),
        ({"after": "{"}, "not JSON"),
        ({"after": 3}, "after is a int"),
        ({"after": LACKING | {"arguments": {"city": float("nan")}}}, "plain JSON"),
        ({"after": [LACKING, None]}, "2 decisions for 1 requests"),
        ({"now": "soon"}, "now is 'soon'"),
        ({"values": {"citty": ["Rome"]}}, "'citty'; did you mean 'city'"),
        ({"values": ["hall"]}, "must map"),
        ({"values": {"room": "hall"}}, "'room' in values is no list"),
        ({"values": {"room": [object()]}}, "value 1"),
    ],
)
def test_bad_input_is_named(router, given, cause):
    with pytest.raises(BadInput, match=cause):
        router.route_many(["lock up"], **given)


def test_values_are_indexed_once_and_a_list_that_changes_is_read_again(router):
    values, text = {"room": ["hall", "kitchen"]}, "turn off the lights in the attic"
    lists = [requests.one_request(text, {"room": [*values["room"]]}, None, None).values["room"] for _ in range(2)]
    assert lists[0] is lists[1]
    assert not router.route(text, values=values).ready
    values["room"].append({"value": "loft", "synonyms": ["attic"]})
    assert router.route(text, values=values).arguments == {"room": "loft"}


def test_a_lesson_gives_its_arguments_at_once_and_fixes_no_date(orders):
    text = "🍽  sort out Quimper for us tomorrow, three heads"
    with Router.open(orders) as router:
        given = [
            {"entity": name, "start": text.index(word), "end": text.index(word) + len(word), "value": value}
            for name, word, value in [
                ("city", "Quimper", None),
                ("date", "tomorrow", "2020-01-02"),
                ("people", "three", 3),
            ]
        ]
        router.teach(text, "book_table", entities=given)
        taught = router.route(text, now=NOW)
        assert (taught.arguments, taught.ready) == ({"city": "Quimper", "date": "2030-05-02", "people": 3}, True)
        router.teach("the usual", "play_music", arguments={"genre": "jazz"})
        assert router.route("the usual").arguments == {"genre": "jazz"}
        with pytest.raises(BadInput, match="runs past the text"):
            router.teach("play", "play_music", entities=[{"entity": "genre", "start": 2, "end": 9}])


def test_a_lesson_keeps_to_the_inferred_types_and_names(orders):
    with Router.open(orders) as router:
        for arguments, cause in [({"people": "lots"}, "people takes number"), ({"peeple": 2}, "did you mean 'people'")]:
            with pytest.raises(BadInput, match=cause):
                router.teach("the usual", "book_table", arguments=arguments)
        router.teach("the usual", "book_table", arguments={"people": 2, "city": "Rome", "date": None, "terrace": True})
        taught = router.route("the usual", values={"zone": ["a"], "context_room": ["hall"]})
        assert (taught.arguments, taught.ready) == ({"people": 2, "city": "Rome", "terrace": True}, True)
        router.teach("the usual", "book_table", arguments={"people": 2.5, "city": "Rome"})
        assert router.route("the usual").arguments == {"city": "Rome"}  # Until a refit infers a number.


def test_eval_counts_whole_calls_and_exact_spans(orders_home, save):
    def row(text, label, *marks, **more):
        entities = [{"entity": n, "start": text.index(w), "end": text.index(w) + len(w)} for n, w in marks]
        return {"text": text, "label": label, "entities": entities, **more}

    rows = [
        row("book a table for four in Osaka", "book_table", ("people", "four"), ("city", "Osaka")),
        row("play some Adele", "play_music", ("genre", "Adele")),
        row("five of us", "book_table", ("people", "five"), asked=["people"]),
        {"text": "add milk to the list", "label": "add_to_list", "arguments": {"item": "Milk"}},
        {"text": "lock the door and play some jazz", "label": None},
    ]
    with Store(orders_home) as store:
        found = evaluate(store, [save("test.json", rows)])
    assert (found.accuracy, found.whole_call, found.argument_f1, found.precision) == (0.8, 0.75, 0.8, 0.6)
    assert (found.arguments["people"].f1, found.arguments["genre"].f1) == (1, 0)
    assert [(m.expected, m.found, m.found_as) for m in found.argument_mistakes] == [("genre", "artist", "Adele")]


def test_explain_names_the_flaw_and_what_would_mend_it(orders_home):
    with Store(orders_home) as store:
        unknown = explain(store, "turn off the lights in the attic", values={"room": ["hall"]})
        lacking = explain(store, "book a table in Lyon")
    assert (unknown.decided_by, unknown.marked) == ("arguments", "turn off the lights in the [attic](room)")
    assert "attic" in unknown.flaws[0] and unknown.commands[0].startswith("godel values ")
    assert lacking.decided_by == "missing" and not any("--marks" in one for one in unknown.commands)
    with Router.open(orders_home) as router:
        assert router.route("four of us", after=shlex.split(lacking.commands[0])[3]).ready


def test_explain_offers_to_teach_a_new_verb(orders_home):
    with Store(orders_home) as store:
        found = explain(store, "flick off the lights in the kitchen")
    assert "another action" in found.flaws[0]
    assert found.commands[0] == "godel teach --marks 'flick off the lights in the [kitchen](room)' lights_off"


def test_explain_offers_the_marks_without_a_greeting_that_was_taken_for_a_value():
    marks, flaw = (Mark("amount", 0, 6), Mark("amount", 12, 14, 50)), '"hello," is no single number, for amount'
    draft = Draft("hello, send 50", Route(1, "pay", "", False), 0, {}, marks=marks, flaws=(flaw,))
    assert _mending(None, draft, "arguments") == ["godel teach --marks 'hello, send [50](amount)' pay"]


def test_audits_score_the_call_that_was_served_and_an_answer_is_no_traffic(orders):
    cities = ["Bern", "Turin", "Porto", "Ghent"]
    texts = [f"book a table for four in {city}" for city in cities] + ["turn off the lights in the cellar"]
    with Router.open(orders, log_requests=True) as router:
        served = [*router.route_many(texts[:4]), router.route(texts[4], values={"room": ["hall"]})]
        router.route("four of us", after=LACKING)
    with Store(orders) as store:
        assert [request.text for request in traffic.unlabelled(store.db)] == texts
        questions = {one.text: one for one in Review(store).questions(20)}
        for text, decision in zip(texts, served, strict=True):
            marks = questions[text].found[decision.route].entities
            edit.teach(store, text, decision.route, annotation_of(text, marks[:1], None))  # No city is one.
        live = live_figures(labelled_audits(store.db), "", None)
    assert not served[4].ready
    assert (live.accuracy.value, live.whole_call.value, live.precision.value) == (1, 0.2, 0)
    assert live.coverage.value == sum(one.ready for one in served) / 5
