"""Through a real router, fitted on a few templates."""

import random
from pathlib import Path

import pytest
import yaml
from hassil import Intents, TextSlotList, recognize_best

from godel import Router
from godel.formats import read_examples
from godel.formats.columns import Columns
from godel.service.create import create

HOME = Path(__file__).parents[2] / "data/home.yaml"
DOMAINS = {"Desk Lamp": "light", "Lamp A": "light", "Fan": "fan", "Front Door": "lock", "Blinds": "cover"}
DOMAINS |= {"Tims Light": "light", "Toms Light": "light"}
VALUES = {
    "name": [{"value": name, "context": {"domain": domain}} for name, domain in DOMAINS.items()],
    "area": ["Kitchen", "Garage", "Bedroom", "Bathroom", {"value": "Living Room", "synonyms": ["lounge"]}],
}
LAMP, LIGHTS = {"name": "Desk Lamp"}, {"domain": "light"}


@pytest.fixture(scope="module")
def router(tmp_path_factory):
    create(home := tmp_path_factory.mktemp("templates") / "home", [HOME])
    with Router.open(home) as opened:
        yield opened


def call(decision):
    return decision.route, decision.arguments, decision.ready


@pytest.mark.parametrize(
    ("text", "route", "arguments"),
    [
        ("Turn on the desk lamp, please.", "TurnOn", LAMP),
        ("lounge lights off", "TurnOff", LIGHTS | {"area": "Living Room"}),
        ("unlock the front door", "TurnOff", {"name": "Front Door"}),
        ("set the desk lamp brightness to forty-two percent", "LightSet", LAMP | {"brightness": 42}),
        ("make the desk lamp soft white", "LightSet", LAMP | {"color": 2700}),
        ("play Don't Stop Me Now", "Play", {"search_query": "Don't Stop Me Now"}),
        ("play Hello, Goodbye in the kitchen", "Play", {"search_query": "Hello, Goodbye", "area": "Kitchen"}),
        ("play Dido Thank You", "Play", {"search_query": "Dido Thank You"}),
        ("play rock and roll", "Play", {"search_query": "rock and roll"}),
        ("stop the garbage timer", "CancelTimer", {"name": "garbage"}),
        ("close the blinds in 5 minutes", "StartTimer", {"conversation_command": "close the blinds", "minutes": 5}),
        # These need mending.
        ("hey, could you turn on the desk lamp for me? thanks", "TurnOn", LAMP),
        ("turn the desk lamp off if you don't mind", "TurnOff", LAMP),
        ("turn off, um, the desk lamp", "TurnOff", LAMP),
        ("swtich on the desk lmap", "TurnOn", LAMP),
        ("turn off thelights in the kit chen", "TurnOff", LIGHTS | {"area": "Kitchen"}),
        ("set a timer for twelev minutes", "StartTimer", {"minutes": 12}),
        ("play jazz in the kitchn", "Play", {"search_query": "jazz", "area": "Kitchen"}),
        ("play jazz, thank you", "Play", {"search_query": "jazz"}),
        ("stop the kitchn timer", "CancelTimer", {"area": "Kitchen"}),
    ],
)
def test_a_template_gives_a_ready_call(router, text, route, arguments):
    assert call(router.route(text, values=VALUES)) == (route, arguments, True)


@pytest.mark.parametrize(
    "text",
    [
        "turn of the light",
        "nlock the front door",
        "turn on tams light",
        "turn on lamp c",
        "turn on the lights in the badroom",
        "turn on the van",
        "turn on the aquarium",
        "turn off the aquarium light",
        "turn off the lights in the sauna",
        "turn off the lights except the kitchen",
        "turn off the lights at five",
        "turn off the lights tomorrow, please",
        "turn off the lights if it is late",
        "play jazz in the kitchen tomorrow",
        "play jazz at five",
        "play jazz, old chap",
        "put on some maybe Queen",
        "close the front door",
        "could you close the front door",
        "get that front door closed",
        "deactivate the fan",
        "set the desk lamp brightness to 300",
        "set the front door brightness to 30",
        "don't turn off the lights",
        "please don't close the blinds in 5 minutes",
        "the lights are on",
        "I just turn off the lights",
        "dim the lights by 10",
    ],
)
def test_what_could_mean_something_else_is_not_ready(router, text):
    assert not router.route(text, values=VALUES).ready


def test_strange_words_leave_the_call_whole_but_unsure(router):
    decision = router.route("turn on the desk lamp, old chap", values=VALUES)
    assert (*call(decision), decision.reason) == ("TurnOn", LAMP, False, "unsure")


@pytest.mark.parametrize(
    "text", ["  💡 ,turn  on the cafe\u0301  lamp!", "hey,  turn on the cafe\u0301  lamp", "trun on cafe\u0301  lamp"]
)
def test_marks_count_in_the_text_as_it_was_sent(router, text):
    (entity,) = router.route(text, values={"name": [{"value": "Café Lamp", "domain": "light"}]}).entities
    assert (text[entity.start : entity.end], entity.value) == ("cafe\u0301  lamp", "Café Lamp")


def test_the_room_that_a_request_comes_from_fills_its_slot(router):
    decision = router.route("dim the lights by 10", values={"context_area": ["Kitchen"]})
    assert call(decision) == ("LightSet", {"step": -10, "area": "Kitchen"}, True)


def test_a_device_needs_no_domain_unless_its_name_speaks_against_the_template(router):
    values = {"name": ["desk lamp", "lock"]}
    assert call(router.route("turn on the desk lamp", values=values)) == ("TurnOn", {"name": "desk lamp"}, True)
    assert not router.route("close the lock", values=values).ready


def test_without_a_list_of_devices_the_router_finds_the_name(router):
    assert call(router.route("switch on the desk lamp"))[:2] == ("TurnOn", {"name": "desk lamp"})
    assert not router.route("close the lock").ready


@pytest.mark.parametrize("second", ["close the blinds", "bolt the front door"])
def test_a_wildcard_does_not_swallow_a_second_command(router, second):
    decision = router.route(f"play some jazz and {second}", values=VALUES)
    assert second not in str(decision.arguments) or not decision.ready


def test_commands_between_commas_are_several_calls(router):
    decision = router.route("turn on the fan, close the blinds", values=VALUES)
    assert [one.arguments for one in decision.calls] == [{"name": "Fan"}, {"name": "Blinds"}]


def test_a_template_of_a_route_that_is_not_on_offer_gives_nothing(router):
    assert router.route("turn on the desk lamp", values=VALUES, read_only=True).route is None


def test_a_plain_match_needs_no_encoder(router, encoded):
    assert router.route("turn on the fan", values=VALUES).ready
    assert not encoded


@pytest.mark.parametrize("text", ["play " + "in the " * 80, "in 5 minutes " * 1500, "a" * 590, "?!", "5" * 500])
def test_odd_texts_are_not_ready(router, text):
    assert not router.route(text, values=VALUES).ready


def test_whatever_hassil_matches_without_a_wildcard_gets_its_call(router):
    document = yaml.safe_load(HOME.read_text())
    document["expansion_rules"]["name"] = "[the] {name}"
    intents, chance, matched = Intents.from_dict(document), random.Random(0), 0
    lists = {"name": TextSlotList.from_tuples((name, name, {"domain": domain}) for name, domain in DOMAINS.items())}
    lists["area"] = TextSlotList.from_strings(["Kitchen", "Garage"])
    for row in read_examples([HOME], Columns()).rows:
        text = row.text
        for name, start, end, _ in reversed(row.annotation.marks):
            text = text[:start] + chance.choice(lists[name].values).value_out + text[end:] if name in lists else text
        result = recognize_best(text, intents, lists, best_slot_name="name")
        if result and not any(one.is_wildcard for one in result.entities_list):
            arguments = {name: one.value for name, one in result.entities.items()}
            assert call(router.route(text, values=VALUES)) == (result.intent.name, arguments, True), text
            matched += 1
    assert matched > 50
