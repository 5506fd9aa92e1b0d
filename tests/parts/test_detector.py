"""Only a request gets a route. On model-written examples."""

import numpy as np
import pytest

from godel.parts.frames import command_in
from godel.runtime.calibration import Calibration
from godel.runtime.cautions import Caution
from godel.runtime.council import Signals
from godel.service.create import create
from tests.helpers import UNRELATED, write_csv

ROWS = {
    "unlock": "unlock the door|unlock the gate|please unlock the back door|unlock it|can you unlock the front door",
    "lock": "lock the door|lock the gate|lock up|lock it|could you lock the front door|lock everything",
    "lights_on": "turn on the light|lights on|switch all of the lights on|put the lamp on|turn the hall light on",
    "lights_off": "turn off the light|lights off|switch the lights off|kill the lights|turn the hall light off",
    "heating_off": "turn the heating off|switch off the heating|heating off|shut off the boiler|turn off the radiators",
    "cancel_order": "cancel my order|cancel it|please cancel the order|call off my order|I ordered this by mistake",
    "send": "send that|send the email|send it now|please send my draft|send the message",
    "git_reset": "git reset|run git reset|reset the branch|do a git reset|reset my working tree",
    "window": "open the window|open my window|open the skylight|is the window open|is the skylight still open?",
    "card_broken": "my card is not working|why was my card declined|the till refused my card|my card stopped working",
}
PASTED = " ".join(UNRELATED[-45:])


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("detector")
    rows = [(text, route) for route, texts in ROWS.items() for text in texts.split("|")]
    create(folder / "home", [write_csv(folder / "rows.csv", rows)])
    return folder / "home"


def answers(router, texts):
    return {text: one.route or one.reason for text, one in zip(texts, router.route_many(texts), strict=True)}


def test_to_speak_of_an_action_is_not_to_ask_for_it(router):
    wanted = {
        "ok don't unlock the door": "forbidden",
        "can you not send that": "forbidden",
        "I said don't cancel it": "forbidden",
        "hold off on sending the email": "forbidden",
        "why did you cancel my order": "not_a_request",
        "is the gate unlocked": "not_a_request",
        "what does git reset do?": "not_a_request",
        "remind me to unlock the gate": "not_a_request",
        "she turned the heating off": "not_a_request",
    }
    assert answers(router, list(wanted)) == wanted
    assert [router.route(text) for text in wanted] == router.route_many(wanted)


def test_a_request_that_looks_like_something_else_keeps_its_route(router):
    wanted = dict.fromkeys(["why don't you lock up", "don't forget to lock up", "no, lock it"], "lock")
    assert answers(router, list(wanted)) == wanted


def test_a_prohibition_of_something_else_leaves_the_route_but_never_ready(router):
    other, own = router.route_many(["don't dawdle, lock the door", "don't lock the gate, lock the door"])
    assert (other.route, other.ready, own.reason) == ("lock", False, "forbidden")


def test_the_corpus_can_say_otherwise(router):
    wanted = {
        "I ordered this by mistake": "cancel_order",
        "is my window open": "window",
        "she opened the window": "not_a_request",
        "why is my card not working": "card_broken",
    }
    assert answers(router, list(wanted)) == wanted


@pytest.mark.parametrize("text", [f"{PASTED} unlock the door", f"unlock the door {PASTED} actually, don't"], ids=len)
def test_a_text_far_longer_than_any_example_is_too_long(router, encoded, text):
    assert len(text.split()) > 200 and answers(router, [text]) == {text: "too_long"}
    assert max(map(len, encoded)) < len(text) / 2


def test_a_text_of_some_length_is_read_to_its_end(router):
    text = "unlock the door, " + "please unlock the back door, " * 17 + "on second thought scratch that"
    assert answers(router, [text]) == {text: "forbidden"}


def test_opposites_need_the_word_that_tells_them_apart(router):
    unclear = ["turn of the light", "switch the lights", "turn the light on the landing off"]
    clear = ["turn on the light", "turn off the light on the landing", "kill the lights", "unlock the gate"]
    assert [one.reason for one in router.route_many(unclear)] == ["unsure"] * 3
    assert [one.confidence > 0.5 for one in router.route_many(unclear + clear)] == [False] * 3 + [True] * 4


def test_another_action_on_the_same_thing_is_not_ready_though_it_has_no_route(router):
    texts = ["turn the heating on", "uncancel my order", "delete the email", "read the email", "close the window"]
    decisions = router.route_many([*texts, "un-lock the gate", "send nothing"])
    assert [one.best for one in decisions[:5]] == ["heating_off", "cancel_order", "send", "send", "window"]
    assert all(one.confidence <= 0.5 or one.best == "unlock" for one in decisions) and not decisions[-1].route


def test_an_english_router_says_that_it_cannot_read_another_language(router):
    wanted = dict.fromkeys(["schalte das Licht aus", "ouvre la porte", "把灯关掉", "выключи свет"], "language")
    wanted |= {"xkcvb nmwer": "no_fit", "turn off the Wohnzimmer light": "lights_off"}
    assert answers(router, list(wanted)) == wanted


def test_commands_are_told_from_questions_and_look_ups():
    slots = command_in("Could you please turn the fan off, it's loud").slots()
    assert (slots["did"], slots["thing"], slots["state"]) == ("turned the fan off", "the fan", "off")
    assert command_in("frobnicate the widget").verb == "frobnicate"
    assert not any(map(command_in, ["show my balance", "where is my card", "is the door shut", "", "please"]))


def test_a_tolerance_softens_weak_suspicions_and_no_certain_caution():
    ones, doubts = np.ones(4), np.array([1, 7, 11, 1])
    certain, suspected = np.array([0, 0, 0, Caution.FORBIDS]), np.full(4, Caution.NOT_A_REQUEST)
    signals = Signals(ones, ones, ones, ones > 0, -ones, certain, suspected, doubts)
    leaning = Calibration(np.zeros(4), np.zeros(1), np.empty((0, 2)), np.array([10])).lean(signals)
    assert leaning.caution.tolist() == [Caution.NONE, Caution.MAY_NOT_ASK, Caution.NOT_A_REQUEST, Caution.FORBIDS]
