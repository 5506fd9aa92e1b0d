from datetime import UTC, timedelta

import pytest

from godel import Router
from tests.runtime.arguments.filling import NOW, Filler, listed, taking

STRING, LEVEL = {"type": "string"}, {"type": "integer", "minimum": 0, "maximum": 100}


def formatted(name):
    return {"type": "string", "format": name}


@pytest.mark.parametrize(
    ("own", "letters", "value"),
    [
        (LEVEL, "sixty percent", 60),
        (LEVEL, "zero", 0),
        (STRING, "Tomorrow, 4 ☕", "Tomorrow, 4 ☕"),
        ({"anyOf": [{"type": "number"}, {"type": "null"}]}, "2.5", 2.5),
        ({"anyOf": [LEVEL, {"enum": ["up"]}]}, "Up", "up"),
        ({"type": "boolean"}, "off", False),
        ({"enum": ["OPEN", "AUTO_DISMISSED"]}, "auto dismised", "AUTO_DISMISSED"),
        ({"enum": ["+1", "-1"]}, "-1", "-1"),
        ({"enum": [1, 2]}, "two", 2),
        ({"type": "array", "items": LEVEL}, "two", [2]),
        (formatted("date"), "tonight", "2027-01-04"),
        (formatted("time"), "7 pm", "19:00:00"),
        (formatted("time"), "in ten minutes", "09:40:00"),
        (formatted("date-time"), "8 am", "2027-01-05T08:00:00+00:00"),
        (formatted("duration"), "half an hour", "PT30M"),
        ({"type": "string", "description": "An ISO 8601 timestamp"}, "yesterday", "2027-01-03"),
        ({"type": "integer", "description": "How long, in seconds"}, "2 minutes", 120),
    ],
)
def test_letters_are_read_as_the_schema_wants(own, letters, value):
    draft = Filler(schema=taking("x", x=own))(f"set [{letters}](x)", now=NOW.replace(tzinfo=UTC))
    assert (draft.arguments, draft.flaws, draft.missing) == ({"x": value}, (), ())


@pytest.mark.parametrize(
    ("own", "line", "words"),
    [
        (LEVEL, "[2.5](x)", "takes integer values"),
        (LEVEL, "[lots](x)", "no single number"),
        (LEVEL, "[2 hours](x)", "unit of time"),
        (LEVEL, "[3](x) or [4](x)", "gives x twice, 3 and 4"),
        ({"enum": ["red", "blue"]}, "[green](x)", '"green" is no known x'),
        ({"type": "string", "pattern": "^[a-f0-9]+$"}, "[main](x)", "does not match"),
        ({"type": "object"}, "[this](x)", "as an object"),
        (formatted("date"), "[next week](x)", "names no one date"),
        (formatted("date"), "[friday at 7pm](x)", "more than a date"),
        (formatted("time"), "[7:30](x)", "before noon or after"),
        (formatted("date-time"), "[tomorrow](x)", "no time of day"),
    ],
)
def test_a_value_that_breaks_its_schema_is_a_flaw_and_no_argument(own, line, words):
    draft = Filler(schema=taking("x", x=own))(line)
    assert (draft.arguments, draft.missing) == ({}, ())
    assert words in draft.flaws[0]


def test_a_value_out_of_range_stays_in_the_marks():
    draft = Filler(schema=taking(brightness=LEVEL))("brightness [300](brightness)")
    assert (draft.arguments, draft.marks[0].value) == ({}, 300)
    assert draft.flaws == ("300 is above the highest brightness, 100",)


def test_no_default_is_filled_in():
    draft = Filler(schema=taking("a", a=LEVEL | {"default": 5}, b={"const": "x", "default": "x"}))("do it")
    assert (draft.arguments, draft.missing, draft.chance) == ({}, ("a",), None)


def test_arguments_must_go_together():
    fill = Filler(schema=taking(a=LEVEL, b=LEVEL) | {"dependentRequired": {"a": ["b"]}})
    assert "do not go together" in fill("[1](a)").flaws[0]
    assert not fill("[1](a) [2](b)").flaws


def test_a_lesson_keeps_its_values_but_its_tomorrow_moves():
    fill = Filler(["in [Rome](city)"], taking(when=STRING, on=STRING))
    taught = {"when": "2026-05-02T19:00:00Z", "on": "2026-05-01", "city": "x"}
    draft = fill("tomorrow at 7, as of 2026-05-01", settled=True, implied=taught, now=NOW + timedelta(1))
    assert (draft.arguments, draft.flaws) == (taught | {"when": "2027-01-06T19:00:00Z"}, ())


@pytest.mark.parametrize(
    ("line", "arguments"),
    [
        ("for [twenty](n) one [today](day)", {"n": 21, "day": "2027-01-04"}),
        ("in [two days](day) in Lyon", {"day": "2027-01-06"}),
        ("add a [dozen](n) eggs", {"n": 12}),
        ("add half a [dozen](n) eggs", {"n": 6}),
        ("to -[5](n)", {"n": -5}),
        ("to [21](n).[5](n)", {"n": 21.5}),
        ("on the day after [tomorrow](day)", {"day": "2027-01-06"}),
        ("last [friday](day) at [7:30](at) pm", {"day": "2027-01-01", "at": "19:30:00"}),
        ("for [2 hours](long) and ten minutes[,](day)", {"long": "PT2H10M"}),
        ("room b-[5](n), on [friday](day) at 7 pm", {"n": 5, "day": "2027-01-08"}),
    ],
)
def test_a_number_or_date_that_was_cut_short_is_read_whole(line, arguments):
    schema = taking(n={"type": "number"}, day=formatted("date"), at=formatted("time"), long=formatted("duration"))
    draft = Filler(schema=schema)(line)
    assert (draft.arguments, draft.flaws) == (arguments, ())


def test_a_switch_that_is_named_and_was_never_learned_is_a_flaw():
    fill = Filler(schema=taking(name=STRING, private={"type": "boolean"}))
    assert "speaks of private" in fill("make [x](name) not private").flaws[0]
    assert not fill("make [private eye](name)").flaws


HOME = {
    "name": listed("lamp", "desk lamp", "kitchen fan", "tv a", "Mario", "light 2", ("tv_1", ("telly",))),
    "room": listed("kitchen", "bedroom", "bathroom", "hall", "客厅"),
}
SWITCH = ["turn on the [lamp](name) please", "turn on the lights in the [hall](room)", "say [hi](note) now"]


@pytest.mark.parametrize(
    ("line", "arguments"),
    [
        ("turn on the Telly", {"name": "tv_1"}),
        ("打开客厅", {"room": "客厅"}),
        ("turn on the desk [lamp](name)", {"name": "desk lamp"}),
        ("turn on [the kitchen lights](room)", {"room": "kitchen"}),
        ("turn on the [kitchen](room) fan", {"name": "kitchen fan"}),
        ("turn on the [hall](name)", {"room": "hall"}),
        ("turn on the [kitchn](room)", {"room": "kitchen"}),
        ("turn on the dsek [lamp](name)", {"name": "desk lamp"}),
        ("turn on the ktichen lights", {"room": "kitchen"}),
        ("turn on [light two](name)", {"name": "light 2"}),
        ("say [the kitchen is clean](note)", {"note": "the kitchen is clean"}),
    ],
)
def test_known_values_are_found_whatever_the_tagger_made_of_them(line, arguments):
    draft = Filler(SWITCH)(line, HOME)
    assert (draft.arguments, draft.flaws) == (arguments, ())


@pytest.mark.parametrize(
    "line",
    [
        *(f"turn on the [{name}](name)" for name in ("garage lamp", "tv b", "Maria", "light 3", "toaster")),
        *(f"turn on the [{room}](room)" for room in ("guest bedroom", "badroom", "bethroom", "wall")),
        "turn on the [hall](room) and the kitchen",
        "turn on the badroom",
    ],
)
def test_an_unknown_value_or_one_between_two_is_a_flaw(line):
    draft = Filler(SWITCH)(line, HOME)
    assert draft.flaws and not draft.arguments


def test_an_open_list_takes_other_values_as_they_are():
    known = {"room": listed("kitchen", ("living room", ("lounge",)), closed=False)}
    fill = Filler(SWITCH)
    assert [fill(f"[{one}](room)", known).arguments["room"] for one in ("Lounge", "kitchn")] == [
        "living room",
        "kitchn",
    ]


def test_a_list_holds_for_the_roles_that_have_no_closed_one_of_their_own():
    fill, line = Filler(["from [Oslo](city.from) to [Bern](city.to)"]), "from [Berlin](city.from) to [rome](city.to)"
    known = {"city": listed("Paris", "Rome")}
    for more in ({}, {"city.from": listed("Berlin", closed=False)}):
        draft = fill(line, known | more)
        assert (draft.arguments, draft.flaws) == ({"city.to": "Rome"}, ('"Berlin" is no known city.from',))
    assert not fill(line, known | {"city.from": listed("Berlin")}).flaws


def test_words_stand_in_for_a_date_only_if_it_may_exist():
    fill = Filler(["[tomorrow](when)", "[7 pm](when)", "[May 3](when)"])
    for words in ("February 30", "the 32nd", "2027-02-29", "13/13/2027", "25:00", "tomorrow at 7:75 am"):
        assert "does not exist" in fill(f"on [{words}](when)").flaws[0]
    for words in ("next summer", "3/4/2027", "5 to 7"):
        assert fill(f"on [{words}](when)").arguments == {"when": words}


def test_a_known_value_raises_the_chance_and_a_strange_word_less_so():
    fill = Filler(SWITCH)
    plain, strange = (fill(line, HOME, chance=0.5).chance for line in ("turn on the telly", "turn on half the telly"))
    assert 0.5 == fill("turn on [x](note)", HOME, chance=0.5).chance < strange < 0.99 < plain


def test_a_common_word_is_a_member_only_where_nothing_else_could_be():
    members = {"enum": ["on", "off", "all", "closed"]}
    optional, required = Filler(schema=taking(state=members)), Filler(schema=taking("state", state=members))
    assert optional("list all closed ones on page two").arguments == {"state": "closed"}
    assert required("turn it off").arguments == {"state": "off"}
    assert required("turn off the lamp on the desk").missing == ("state",)
    assert Filler(schema=taking(fields={"type": "array", "items": members}))("the closed ones").arguments == {}


BOOKING = taking("people", "day", "city", people=LEVEL, day=formatted("date"), city=STRING, inside={"type": "boolean"})


@pytest.mark.parametrize(
    ("asked", "line", "arguments"),
    [
        ("people", "four of us", {"people": 4}),
        ("people", "[4](city)", {"people": 4}),
        ("day", "um, on Friday please", {"day": "2027-01-08"}),
        ("people day", "six, on May 3", {"people": 6, "day": "2027-05-03"}),
        ("inside", "no", {"inside": False}),
        ("city", "it's São Paulo, thanks!", {"city": "São Paulo"}),
        ("city", '"Why Not"', {"city": "Why Not"}),
        ("city", "[Isle](city) of [Man](city)", {"city": "Isle of Man"}),
        ("city people", "in Lyon", {"city": "Lyon"}),
        *(("city", line, {}) for line in ("no idea", "why?", "[cancel](city)", "hmm", "ok", "Paris?", "I don't know")),
        *(("people", line, {}) for line in ("not four", "3 or 4", "me and 3 others", "set a timer lasting 5 minutes")),
    ],
)
def test_an_answer_gives_what_was_asked_or_nothing(asked, line, arguments):
    draft = Filler(schema=BOOKING)(line, asked=tuple(asked.split()), chance=0.2)
    assert (draft.arguments, draft.flaws) == (arguments, ())
    assert draft.chance is None or not arguments


def test_a_bare_answer_has_the_role_that_was_asked_for():
    fill, known = Filler(["from [Oslo](city.from) to [Bern](city.to)"]), {"city": listed("Rome", closed=False)}
    assert fill("[Rome](city.to)", known, asked=("city.from",)).arguments == {"city.from": "Rome"}
    assert fill("to [Rome](city.to)", asked=("city.from",)).arguments == {"city.to": "Rome"}


def test_an_answer_joins_the_earlier_arguments():
    draft = Filler(schema=BOOKING)(
        "two, in [Rome](city)", asked=("people", "day"), earlier={"city": "Oslo", "inside": True}
    )
    assert (draft.arguments, draft.missing) == ({"city": "Rome", "inside": True, "people": 2}, ("day",))


def test_a_router_types_its_calls_and_takes_a_new_value_and_an_answer(orders_home):
    with Router.open(orders_home) as router:
        booked = router.route("book a table for four in Lyon tomorrow", now=NOW)
        assert booked.arguments == {"people": 4, "city": "Lyon", "date": "2027-01-05"}
        asked = router.route("book a table in Lyon")
        assert router.route("four of us", after=asked).arguments == {"city": "Lyon", "people": 4}
        rooms = {"room": ["kitchen", "zorblat nook"]}
        assert router.route("turn off the lights in the zorblat nook", values=rooms).ready
        assert not router.route("turn off the lights in the garage", values=rooms).ready
