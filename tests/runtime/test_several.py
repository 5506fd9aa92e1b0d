"""Several calls from one text. All texts are model-written."""

import pytest

from godel import Router
from godel.runtime import decide
from godel.runtime.phrasing.joints import clauses_of, joints
from godel.runtime.several import MOST_CALLS
from godel.service import edit
from godel.service.explain import explain
from godel.store import Store


@pytest.fixture(scope="module")
def router(orders_home):
    with Router.open(orders_home) as opened:
        yield opened


@pytest.fixture(scope="module")
def bare(_small):
    """Its routes take no arguments."""
    with Router.open(_small) as opened:
        yield opened


def routes(decision):
    return [call.route for call in decision.calls]


@pytest.mark.parametrize("link", [" and ", " and then ", ", ", ". ", "; ", ", then ", ", and also ", " AND "])
def test_two_requests_give_two_calls_and_no_route(router, link):
    decision = router.route(f"book a table for four in Lyon{link}play some Miles Davis")
    assert [(call.route, call.arguments) for call in decision.calls] == [
        ("book_table", {"people": 4, "city": "Lyon"}),
        ("play_music", {"artist": "Miles Davis"}),
    ]
    assert (decision.route, decision.best, decision.arguments, decision.ready) == (None, "book_table", {}, True)


def test_entities_count_in_the_text_as_it_was_sent(router):
    text = "  cafe\u0301 \U0001f642 play  some Adele  and   turn off the lights in the kitchen, then lock the door"
    decision = router.route(text)
    assert routes(decision) == ["play_music", "lights_off", "lock_door"]
    assert [text[one.start : one.end] for one in decision.entities][-2:] == ["Adele", "kitchen"]


def test_one_route_may_be_called_twice(router):
    decision = router.route("play some Adele and then play some Queen")
    assert [call.arguments for call in decision.calls] == [{"artist": "Adele"}, {"artist": "Queen"}]


def test_what_one_call_lacks_is_missing_from_the_whole(router):
    decision = router.route("lock the door and book a table in Rome")
    assert [call.missing for call in decision.calls] == [(), ("people",)]
    assert (decision.missing, decision.reason) == (("people",), "missing")


def test_routes_without_arguments_are_split_too(bare):
    decision = bare.route("check my inbox and play some jazz")
    assert (routes(decision), decision.ready) == (["email", "music"], True)


@pytest.mark.parametrize(
    "text",
    [
        "lock the door and bake a cake",
        "feed the cat and then lock the door",
        "lock the door and turn off the lights and bake a cake",
        "lock the door and what is the capital of Peru",
        "lock the door and don't turn off the lights",
        "don't lock the door and turn off the lights",
        "lock the door and she turned off the lights",
        "did you lock the door and turn off the lights",
        "lock the door and turn off the lights, never mind",
        "lock the door, forget it",
        "lock the door, never mind, play some jazz",
        "lock the door, actually turn off the lights",
        "lock the door or turn off the lights",
        "remind me to lock the door and turn off the lights",
        "if it rains, lock the door and turn off the lights",
        "in ten minutes, lock the door and turn off the lights",
        "lock the door and turn off the lights at five",
        "turn off the kitchen and bedroom lights",
        "lock the door and the lights",
        "lock the door and hoover upstairs",
    ],
)
def test_a_half_is_never_ready(router, text):
    assert not router.route(text).ready


def test_a_half_that_keeps_its_route_is_not_confident(router):
    decision = router.route("please lock the front door and bake a cake")
    assert (decision.route, decision.confident, decision.reason) == ("lock_door", False, "unsure")


@pytest.mark.parametrize(
    ("text", "route"),
    [
        ("play rock and roll", "play_music"),
        ("play some Simon and Garfunkel", "play_music"),
        ("add milk and eggs to my list", "add_to_list"),
        ("book a table for me and my wife", "book_table"),
        ("lock the front and back doors", "lock_door"),
        ("in the kitchen, turn off the lights", "lights_off"),
    ],
)
def test_one_request_is_one_call(router, text, route):
    assert routes(router.route(text)) == [route]


@pytest.mark.parametrize(
    "text", ["lock the door, please", "hi, lock the door, thank you", "go ahead and lock the door", "I'm off, lock up"]
)
def test_a_courtesy_or_a_remark_is_no_second_request(router, text):
    decision = router.route(text)
    assert (decision.route, decision.ready) == ("lock_door", True)


def test_a_reason_that_sounds_like_another_route_is_no_call(bare):
    decision = bare.route("it's cold today, play some jazz")
    assert (routes(decision), decision.ready) == (["music"], True)


def test_a_message_keeps_its_clauses(bare):
    assert bare.route("send an email to Bob that I am late and he should cancel the timer").best == "email"
    assert len(bare.route("email Bob that I am late and he should cancel the timer").calls) < 2


def test_a_lesson_for_the_whole_text_wins(orders):
    text = "turn off the lights and lock the door at five"
    with Store(orders) as store:
        edit.teach(store, text, "lock_door")
    with Router.open(orders) as router:
        decision = router.route(text)
    assert (routes(decision), decision.ready) == (["lock_door"], True)


def test_an_answer_is_neither_split_nor_a_ready_half(router):
    asked = router.route("book a table in Rome")
    alone, more = (router.route(text, after=asked) for text in ("for four", "for four and then lock the door"))
    assert alone.ready and not more.ready and len(more.calls) == 1


@pytest.mark.parametrize(
    "text",
    [
        "find a restaurant in Osaka for two of us, turn off the lights",
        "please reserve a place for 4 on June 3rd in Cape Town, play music",
    ],
)
def test_a_request_behind_a_whole_answer_is_not_lost(router, text):
    decision = router.route(text, after=router.route("book a table in Rome"))
    assert (decision.route, decision.ready) == ("book_table", False)


def test_no_answer_depends_on_its_batch(router):
    texts = [
        "lock up",
        "lock up and play jazz",
        "play rock and roll",
        "lock up and bake a cake",
        "play jazz, play soul",
    ]
    assert router.route_many(texts) == [router.route(text) for text in texts]


def test_the_work_is_bounded(router, monkeypatch):
    decided, as_one_call = [], decide._as_one_call
    monkeypatch.setattr(decide, "_as_one_call", lambda *call: decided.extend(call[2]) or as_one_call(*call))

    def passes(text):
        decided.clear()
        return router.route(text), len(decided)

    assert passes("add milk and eggs")[1] == 1
    assert passes("lock the door and play some jazz")[1] == 2
    most, _ = passes(" and ".join(["lock up"] * MOST_CALLS))
    assert len(most.calls) == MOST_CALLS
    too_many, count = passes(" and ".join(["lock up"] * 50))
    assert (too_many.ready, count) == (False, 1)
    assert passes("lock up and " * 1500)[0].reason == "too_long"


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("mach das Licht aus und dann öffne die Tür", ["mach das Licht aus", "öffne die Tür"]),
        ("mach dann das Licht aus", ["mach dann das Licht aus"]),
        ("éteins la lampe puis ferme la porte", ["éteins la lampe", "ferme la porte"]),
        ("apaga la luz y luego cierra la puerta", ["apaga la luz", "cierra la puerta"]),
        ("关灯\uff0c然后锁门", ["关灯", "锁门"]),
        ("İzmir weather? Pay 1,000 at 5.30", ["İzmir weather?", "Pay 1,000 at 5.30"]),
        ('say "stop and go" and lock up', ['say "stop and go"', "lock up"]),
        ("lock up and", ["lock up and"]),
    ],
)
def test_clauses_are_found_in_several_languages(text, clauses):
    assert clauses_of(text, joints(text)) == clauses


def test_explain_names_each_call_and_a_lost_half(orders_home):
    with Store(orders_home) as store:
        two, half = (explain(store, f"lock the front door and {rest}") for rest in ("play jazz", "bake a cake"))
    assert (two.decided_by, half.decided_by) == ("several", "several")
    assert '"lock the front door" (ready)' in two.why and "only a part" in half.why
