"""A call is not ready while something that matters is left unused. All texts are model-written."""

import re

import numpy as np
import pytest

from godel import Router
from godel.parts.dataset import Rows, Source
from godel.parts.leftovers import Leftovers
from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.known.lists import KnownValue, ValueList
from godel.runtime.arguments.marks import Annotation, Mark
from godel.runtime.phrasing.qualifiers import qualifiers
from godel.runtime.route import Route
from godel.runtime.stages.leftovers import LeftoversStage

EXAMPLES = {
    "unlock": ["unlock the door", "open the front door", "unlock the house"],
    "tür": ["öffne die Tür", "Tür entriegeln", "mach die Tür auf"],
    "alarm": ["set an alarm for 5", "wake me at seven", "wake me in an hour", "set my alarm"],
    "cancel": ["cancel my order", "stop the delivery"],
    "weather": ["what's the weather", "will it rain", "is it cold"],
    "heating": ["turn on the heating", "start the heating"],
    "text": ["text Bob that I am late", "send a message to Ann"],
    "lights": ["turn off the [kitchen](room) lights", "lights off in the [hall](room)", "[hall](room) lights off"],
    "play": ["play [the long way home](song)", "play [blue in green](song)", "put on [so what now](song)"],
    "timer": ["set a timer for [ten](minutes) minutes", "start a [5](minutes) minute timer"],
    "pay": ["send [50](amount) dollars to [Bob](person)", "give [Ann](person) [5](amount)", "Pay someone"],
    "delete": ["delete [a.txt](path)", "remove the file [b.md](path)"],
    "heat": ["set the temperature to [21](degrees) degrees", "make it [19](degrees) degrees in the [hall](room)"],
    "wecker": ["stell den Wecker auf [7 Uhr](zeit)", "weck mich um [8](zeit)"],
    "euro": ["überweise [5](betrag) Euro an [Jan](person)"],
    "avoid": ["find a way that is not in [Lyon](city)", "plan a trip outside [Rome](city)"],
}
ROOMS = {"room": ValueList(tuple(map(KnownValue, ["kitchen", "hall", "attic", "before dawn lounge"])))}


def marked(text):
    marks = []
    while found := re.search(r"\[(.*?)\]\((\w+)\)", text):
        number = re.fullmatch(r"\W?(\d+)( euros)?", found[1])
        marks.append(Mark(found[2], found.start(), found.start() + len(found[1]), number and int(number[1])))
        text = text[: found.start()] + found[1] + text[found.end() :]
    return text, tuple(marks)


@pytest.fixture(scope="module")
def flaws():
    rows = [(column, *marked(text)) for column, texts in enumerate(EXAMPLES.values()) for text in texts]
    columns, texts, marks = zip(*rows, strict=True)
    annotations, ones = [Annotation(own) if own else None for own in marks], np.ones(len(rows))
    fitted = Rows(list(texts), {}, np.array(columns), ones, ones * Source.USER, len(EXAMPLES), annotations=annotations)
    stage = LeftoversStage({}, Leftovers().fit(fitted), None)

    def flaws(name, text, read_only=False, **more):
        text, marks = marked(text)
        draft = Draft(text, Route(1, name, "", read_only), list(EXAMPLES).index(name), ROOMS, marks=marks, **more)
        return stage.fill(draft, None, 0).flaws

    return flaws


@pytest.mark.parametrize(
    ("route", "text", "what"),
    [
        ("unlock", "unlock the doors except the back one", "an exception"),
        ("unlock", "unlock everything but not the hall", "an exception"),
        ("unlock", "if Bob comes, unlock the door", "a condition"),
        ("unlock", "unlock the door for me when I leave", "a condition"),
        ("unlock", "unlock the door at five", "a time"),
        ("unlock", "Unlock the door TOMORROW", "a time"),
        ("unlock", "unlock the door for ten minutes", "a time"),
        ("unlock", "unlock 3 doors", "a quantity"),
        ("unlock", "unlock the front door, no, the back door", "a correction"),
        ("unlock", "unlock the door, cancel that", "a correction"),
        ("unlock", "unlock the door and the safe", "a second thing"),
        ("unlock", "unlock the door and heating", "a second thing"),
        ("tür", "öffne alle Türen außer der Haustür", "an exception"),
        ("tür", "öffne die Tür, wenn es klingelt", "a condition"),
        ("tür", "öffne die Tür um fünf", "a time"),
        ("alarm", "wake me at six unless it snows", "a condition"),
        ("lights", "turn off the lights in the attic", "a known room"),
        ("lights", "lights off in the [kitchen except the lamp](room)", "an exception"),
        ("lights", "lights off in the [kitchen tomorrow](room)", "a time"),
        ("lights", "turn off the [kitchen and hall](room) lights", "a second thing"),
        ("lights", "turn off the porch and [hall](room) lights", "a second thing"),
        ("timer", "set a timer for [five](minutes) minutes in two hours", "a time"),
        ("delete", "copy [notes.txt](path)", "another action"),
        ("delete", "could you please get [notes.txt](path)", "another action"),
        ("delete", "gunzip [notes.txt](path)", "another action"),
        ("delete", "I need [notes.txt](path)", "another action"),
        ("pay", "request [50](amount) dollars from [Ann](person)", "another action"),
        ("pay", "reverse the transfer of [50](amount) dollars to [Ann](person)", "another action"),
        ("timer", "add [5](minutes) minutes to the timer", "another action"),
        ("heat", "it is [21](degrees) degrees in the [kitchen](room)", "another action"),
        ("wecker", "lösche den Wecker um [7 Uhr](zeit)", "another action"),
        ("wecker", "bitte den Wecker um [7 Uhr](zeit) löschen", "another action"),
        ("lights", "turn off the lights outside the [kitchen](room)", "an exception"),
        ("delete", "delete everything but [a.txt](path)", "an exception"),
        ("pay", "send [50](amount) dollars not to [Ann](person)", "an exception"),
        *(
            (route, text, "a unit, a bound or a change")
            for route, text in [
                ("pay", "send [50](amount) cents to [Ann](person)"),
                ("pay", "send €[50](amount) to [Ann](person)"),
                ("pay", "send [€50](amount) to [Ann](person)"),
                ("pay", "send [50 euros](amount) to [Ann](person)"),
                ("pay", "send up to $[50](amount) to [Ann](person)"),
                ("pay", "send up to [50](amount) dollars to [Ann](person)"),
                ("pay", "give [5](amount) stars to [Ann](person)"),
                ("heat", "change the temperature by [2](degrees) degrees"),
                ("heat", "make it [2](degrees) degrees warmer"),
                ("heat", "set the temperature to [70](degrees)°F"),
                ("euro", "überweise [50](betrag) Dollar an [Anna](person)"),
            ]
        ),
    ],
)
def test_what_is_left_unused_is_a_flaw(flaws, route, text, what):
    assert f"may be {what} " in flaws(route, text)[0]


@pytest.mark.parametrize(
    ("route", "text"),
    [
        ("unlock", "unlock the door if you can"),
        ("unlock", "I wonder if you'd unlock that one"),
        ("unlock", "good morning, go ahead and unlock the door right now"),
        ("unlock", "unlock the door for me and my wife"),
        ("tür", "guten Morgen, öffne die Tür wenn möglich"),
        ("alarm", "set an alarm for 6:30 on Monday"),
        ("cancel", "it is late, cancel it"),
        ("cancel", "how do I cancel an order after it has shipped"),
        ("cancel", "I chose the wrong delivery and want to cancel it"),
        ("weather", "will it rain tomorrow if I leave at five"),
        ("text", "text Ann that I come at five if the heating works"),
        ("lights", "lights off in the [attic](room)"),
        ("lights", "lights off in the [before dawn lounge](room)"),
        ("play", "play [when the night falls at five](song)"),
        ("play", "play [green and blue](song)"),
        ("timer", "set a timer for [two](minutes) minutes"),
        ("delete", "erase [notes.txt](path)"),
        ("delete", "hello, if you get a chance, delete [notes.txt](path)"),
        ("pay", "wire $[1](amount) to [Ann](person)"),
        ("pay", "pay [Ann](person) [1](amount) dollar right now please"),
        ("heat", "[21](degrees)° in the [kitchen](room)"),
        ("wecker", "kannst du mich um [7](zeit) wecken"),
        ("euro", "überweis [50](betrag) € an [Anna](person)"),
        ("avoid", "plan a trip not in [Paris](city)"),
    ],
)
def test_what_is_used_or_does_not_matter_is_none(flaws, route, text):
    assert flaws(route, text) == ()


def test_an_answer_needs_no_verb_but_the_right_unit(flaws):
    assert flaws("delete", "[a.txt](path)", asked=("path",)) == ()
    assert flaws("pay", "[50](amount) cents", asked=("amount",))


@pytest.mark.parametrize("spared", ["read_only", "taught", "settled"])
def test_a_read_only_route_a_lesson_and_a_template_are_spared(flaws, spared):
    assert flaws("unlock", "unlock the door at five", **{spared: True}) == ()


@pytest.mark.parametrize(
    ("text", "route"),
    [("turn off the lights except the bedroom", "lights_off"), ("lock the door at five", "lock_door")],
)
def test_it_takes_away_ready_but_not_the_route(orders_home, text, route):
    with Router.open(orders_home) as router:
        decision = router.route(text)
    assert (decision.route, decision.confident, decision.reason) == (route, True, "unsure")


@pytest.mark.parametrize(
    ("text", "found"),
    [("明天打开客厅的灯", ["明天"]), ("把温度调高5度", ["调高"]), ("调到二十三度以下", ["以下"]), ("把灯调亮一点", [])],
)
def test_chinese_has_qualifiers_too(text, found):
    assert [text[one.start : one.end] for one in qualifiers(text)] == found
