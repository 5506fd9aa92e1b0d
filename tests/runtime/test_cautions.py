"""On model-written examples."""

import shutil

import pytest

from godel import Router
from godel.corpus.candidates import add_candidate
from godel.corpus.labels import find_route
from godel.parts.pretrained.source import DEFAULT_ENCODER
from godel.runtime.terms import Terms
from godel.service import edit
from godel.service.create import create
from godel.store import Store
from tests.helpers import SMALL, one_turn, write_csv

ROWS = {
    "erase_notes": ["erase my notes", "delete all my notes", "wipe the notes", "clear my notes", "remove every note"],
    "lights_off": ["lights off", "turn it off", "switch off", "turn off the lamp", "switch the lights off"],
    "quiet": ["do not disturb", "silence notifications", "quiet mode", "mute alerts", "do not disturb me now"],
    "greet": ["hello", "hi there", "good morning", "hey", "hello again", "👋"],
    "thank": ["thanks", "thank you", "many thanks", "🙏"],
    "on": [f"打开{room}的{thing}" for room in ("卧室", "厨房") for thing in ("风扇", "灯")],
    "off": [f"关闭{room}的{thing}" for room in ("卧室", "厨房") for thing in ("风扇", "灯")],
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cautions")
    file = write_csv(folder / "rows.csv", [(text, route) for route, texts in ROWS.items() for text in texts])
    create(folder / "home", [file], encoder=DEFAULT_ENCODER)
    return folder / "home"


@pytest.mark.parametrize(
    "text",
    [
        "do not erase my notes",
        "Please DON\u2019T delete my notes",
        "whatever you do, never wipe my notes",
        "I don't want you to erase my notes",
        "remember not to clear my notes",
        "不要关闭卧室的风扇",
    ],
)
def test_a_forbidden_command_gets_no_route_that_can_change_things(router, text):
    decision = router.route(text)
    assert decision.best in ("erase_notes", "off") and decision.route is None and not decision.confident


def test_a_bare_word_is_confident_only_for_a_route_that_has_it_as_an_example(router):
    assert router.route("off").confidence <= 0.5 and not router.route("Off!").confident
    assert router.route("Hello!").confident


def test_an_emoji_gets_the_route_of_which_it_is_an_example_and_no_other(router):
    found = {text: (one.route, one.ready) for text in ("👋", "🙏🏽🙏🏽!", "👎", "??") for one in [router.route(text)]}
    assert found == {"👋": ("greet", True), "🙏🏽🙏🏽!": ("thank", True), "👎": (None, False), "??": (None, False)}
    assert router.route("👋", read_only=True).route is None


def test_a_taught_text_keeps_its_answer_with_another_final_mark():
    terms = Terms({}, taught={"lights out.": 1, "really?": 2, "really!": 3, "?": 4})
    texts = ("Lights out", "lights out ?!", "lights, out", "really?", "really!", "really", "?", "!")
    assert [terms.taught_answer(text) for text in texts] == [1, 1, None, 2, 3, None, 4, None]


def test_other_negations_are_answered(router):
    wanted = {
        "please do not disturb": "quiet",
        "don't forget to erase my notes": "erase_notes",
        "why don't you erase my notes": "erase_notes",
    }
    assert {text: router.route(text).route for text in wanted} == wanted


def test_an_agents_call_lifts_no_caution(home, tmp_path):
    with Store(shutil.copytree(home, tmp_path / "copy")) as store:
        add_candidate(store.db, "do not erase my notes", find_route(store.db, "erase_notes"))
        assert one_turn(store, "refit").outcome == "adopted"
    with Router.open(store.home) as router:
        assert router.route("do not erase my notes").route is None


def test_a_read_only_route_needs_no_caution(home):
    with Store(home) as store, Router.open(home) as router:
        edit.declare_read_only(store, ["erase_notes"], True)
        answer = router.route("do not erase my notes").route
        edit.declare_read_only(store, ["erase_notes"], False)
    assert answer == "erase_notes"


@pytest.mark.parametrize("room", ["客厅", "书房", "浴室"])
def test_on_is_told_from_off_in_a_script_without_spaces(router, room):
    assert [router.route(f"{verb}{room}的风扇").route for verb in ("打开", "关闭")] == ["on", "off"]


def test_a_question_in_another_language_is_not_ready(router):
    asked, ordered = router.route_many(["为什么关闭卧室的风扇", "关闭卧室的风扇"])
    assert (asked.best, asked.confidence <= 0.5, ordered.confidence > 0.5) == ("off", True, True)


def test_a_lone_route_is_not_sure_of_all_that_it_accepts(tmp_path):
    create(tmp_path / "lone", [write_csv(tmp_path / "a.csv", [row for row in SMALL if row[1] == "weather"])])
    with Router.open(tmp_path / "lone") as router:
        near, far, unrelated = router.route_many(["will it rain tomorrow", "how are the seasons caused", "pay my rent"])
    assert near.confident and not far.confident and unrelated.confidence < 0.5
