import pytest

from godel.errors import BadInput
from godel.runtime.arguments.known.given import MOST_VALUES, known_values


@pytest.mark.parametrize(
    ("given", "value"),
    [
        (" living  room", ("living room", (), None)),
        (7, (7, ("7",), None)),
        ({"value": "lounge", "synonyms": ["den"], "floor": 1}, ("lounge", ("den",), {"floor": 1})),
        ({"value": "c17", "name": "Ann"}, ("c17", ("Ann",), None)),
        (
            {"name": "Blind", "aliases": "shade", "domain": "cover", "attributes": {"device_class": "blind", "x": []}},
            ("Blind", ("shade",), {"domain": "cover", "device_class": "blind"}),
        ),
        (
            {"in": "(max[imum]|Top)", "out": 100, "context": {"domain": "light"}},
            (100, ("maximum", "max", "Top"), {"domain": "light"}),
        ),
        ({"in": "(big;red) lamp"}, ("big red lamp", ("red big lamp",), None)),
    ],
)
def test_each_form_of_a_value_is_read(given, value):
    found = known_values({"thing": [given]})["thing"]
    assert found.values == (value,) and found.closed


def test_repeats_are_one_value_unless_their_contexts_differ():
    lamps = [{"name": "Lamp", "domain": domain} for domain in ("light", "switch")]
    given = ["a", {"value": "a", "synonyms": ["b"]}, *lamps, {"name": "Safe", "is_exposed": False}]
    values = known_values({"name": {"values": given}})["name"].values
    assert [one[:2] for one in values] == [("a", ("b",)), ("Lamp", ()), ("Lamp", ())]


def test_a_list_that_was_read_once_is_not_read_again():
    first = known_values({"room": ["hall"]})
    assert known_values(first)["room"] is first["room"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (["hall"], "must map the names"),
        ({"room": "hall"}, "'room' in values is no list"),
        ({"": []}, "needs a name"),
        ({"room": ["hall", " "]}, "value 2: it is blank"),
        ({"room": [["hall"]]}, "give a string"),
        ({"room": [float("nan")]}, "give a string"),
        ({"room": ["\ud800"]}, "not valid Unicode"),
        ({"room": [{"title": "hall"}]}, 'needs a "value"'),
        ({"room": [{"value": "hall", "context": "up"}]}, "context must be an object"),
        ({"room": ["x" * 501]}, "limit is 500"),
        ({"room": ["x"] * (MOST_VALUES + 1)}, "limit is 100,000"),
        ({f"r{n}": [] for n in range(101)}, "limit is 100;"),
        ({"room": [{"in": "(a|b) " * 80}]}, "over 200 spellings"),
        ({"room": [{"in": f"({';'.join('abcdefghijklmnop')})"}]}, "over 200 spellings"),
        ({"room": [{"in": "<the> hall"}]}, "uses a rule"),
        ({"room": [{"in": "(hall"}]}, "check its brackets"),
    ],
)
def test_bad_values_are_refused_with_their_cause(given, cause):
    with pytest.raises(BadInput, match=cause):
        known_values(given)
