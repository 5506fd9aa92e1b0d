import pytest

from godel.parts.dataset import Dataset
from godel.parts.inference.language import corpus_language
from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.locating import located
from godel.runtime.arguments.marks import Annotation
from godel.runtime.arguments.parsers.languages import language_of
from godel.runtime.arguments.schemas.validation import check_schema
from godel.runtime.arguments.wholeness import is_whole
from tests.runtime.arguments.filling import Filler, listed, marked, taking


def lines(values):
    return [f"do it with [{value}](x)" for value in values.split("|")]


@pytest.mark.parametrize(
    ("examples", "letters", "value"),
    [
        ("four|8 people|2", "six people", 6),
        ("20.5|21 degrees", "nineteen and a half", 19.5),
        ("four|me and my wife|2", "six", "six"),
        ("12 Baker Street|4 Elm Road", "5 Oak Lane", "5 Oak Lane"),
        ("5 kg|3 lbs", "2 kg", "2 kg"),
        ("90210|10001", "02134", "02134"),
        ("2nd|3rd|5", "fourth", 4),
        ("ten minutes|2 hours", "90 seconds", "PT1M30S"),
        ("tomorrow|7 pm|good friday", "in two hours", "2027-01-04T11:30:00"),
        ("tomorrow|7 pm|good friday", "next summer", "next summer"),
        ("tomorrow|7 pm|good friday", "7:30", "7:30"),
        ("7pm|8 pm|19:30|6|8", "7", "19:00:00"),
        ("yesterday|3 days ago|friday", "friday", "2027-01-01"),
        ("23/11/2027|tomorrow", "3/4/2027", "2027-04-03"),
    ],
)
def test_a_type_is_inferred_that_takes_all_the_examples(examples, letters, value):
    fill = Filler(lines(examples))
    check_schema(fill.schema, "it")
    assert not any(fill(line).flaws for line in lines(examples))
    assert fill(f"[{letters}](x)").arguments == {"x": value}


def test_only_what_several_requests_all_have_is_required():
    both = "[a](x) [b](y)"
    assert "required" not in Filler([both] * 2).schema
    assert Filler([both, both, "[a](x)", ("[b](y)", None, ("y",))]).schema["required"] == ["x"]


def test_an_argument_that_occurs_twice_may_be_a_list():
    fill = Filler(["[1](x) and [2](x)", "[3](x)"])
    assert [fill(line).arguments["x"] for line in ("[4](x)", "[4](x) [five](x)")] == [4, [4, 5]]
    assert Filler([("[a](x)", {"x": ["a"]})])("[b](x)").arguments == {"x": ["b"]}


def test_only_values_that_the_examples_map_to_are_a_closed_set():
    assert "enum" not in Filler([("[api](x=api)", {"x": "api"})] * 9).schema["properties"]["x"]
    fill = Filler(["[big](x=large)", "[huge](x=large)", "[tiny](x=small)", "[small](x=small)"])
    assert fill.schema["properties"]["x"]["enum"] == ["large", "small"]
    assert fill("a Huge one").arguments == {"x": "large"}
    assert fill("[purple](x)").flaws


def test_a_declared_schema_is_laid_over_the_inferred_one_at_once():
    fill = Filler(["[4](x) [b](y)"] * 3)
    fill.route = fill.route._replace(schema={"properties": {"x": {"type": "string"}}, "required": ["z"]})
    draft = fill("[4](x) [c](y)")
    assert (draft.arguments, draft.missing) == ({"x": "4", "y": "c"}, ("z",))
    fill.route = fill.route._replace(schema={"properties": {"x": {}}, "additionalProperties": False})
    assert (list(fill.schema["properties"]), fill.schema["required"]) == (["x"], ["x"])
    assert fill("[4](x) [c](y)").flaws == ("the route takes no y",)
    assert fill("anything", column=None).arguments == {}


def test_dates_are_read_in_the_language_of_the_corpus():
    texts = ["reserviere einen Tisch für [morgen](tag)", "ich möchte [übermorgen](tag) essen gehen"]
    assert Filler(texts)("[am dritten Mai](tag)").arguments == {"tag": "2027-05-03"}
    assert corpus_language(["play jazz", "stop the music"]).code == "en"


def test_a_corpus_without_arguments_learns_nothing():
    fill = Filler()
    assert fill.schema is None and "arguments.learned" not in fill.weights


@pytest.mark.parametrize(
    ("line", "arguments"),
    [
        ("[twenty one](n) people in [LYON](city)", {"n": 21, "city": "Lyon", "vip": True, "note": "Hello there"}),
        ("api-gateway needs [acme](owner)/[api](repo) #[7](n)", {"owner": "acme", "repo": "api", "n": 7.0}),
        ("[fix the api](title) in [api](repo)", {"repo": "api", "title": "fix the api"}),
        ("[bug](labels) and [ui](labels), not a", {"labels": ["ui", "bug"], "others": ["a", "b"]}),
        ("on [friday](day) at [7](at) for [2](n)", {"day": "2026-05-01", "at": "19:00", "n": 2}),
        ("from [May 1](a) until [tomorrow at 5pm](b)", {"b": "2026-05-09T17:00:00Z", "a": "2026-05-01"}),
        ("on friday", {"day": "2026-05-02"}),
        ("[ten minutes](seconds) or [half an hour](iso)", {"seconds": 600, "iso": "PT30M"}),
        ("🙂 to the [big apple](city) at [-5](n)", {"city": "New York", "n": -5}),
        ("打开[客厅](room)的灯", {"room": "客厅"}),
    ],
)
def test_given_arguments_are_found_in_their_text(line, arguments):
    text, marks = marked(line)
    found = located(text, Annotation((), arguments), {"city": listed(("New York", ("big apple",)))}, language_of("en"))
    assert [mark[:3] for mark in found.marks] == [mark[:3] for mark in marks]
    assert found.arguments == arguments


def test_the_tagger_gets_the_marks_and_an_old_tomorrow_is_still_right():
    class Example:
        text, route, fold, origin = "lyon tomorrow", 1, 0, None
        annotation = Annotation((), {"city": "Lyon", "day": "2020-02-02"})

    truth = Dataset.of([Example], []).annotations[0]
    draft = Draft(Example.text, None, 0, {}, marks=truth.marks, arguments={"city": "lyon", "day": "2027-01-05"})
    assert len(truth.marks) == 2 and is_whole(draft, truth)
    assert not is_whole(draft._replace(marks=truth.marks[:1]), truth)


WORDINGS = ("make it {}", "{} please", "a bit {} in here", "can it be {}")
HEATING = [
    (
        wording.format(word),
        {"direction": way, "domain": "climate", "device_id": "abc"} | ({"fast": True} if fast else {}),
    )
    for wording in WORDINGS
    for word, way, fast in (("warmer", "up", 0), ("cooler", "down", 0), ("warmer quickly", "up", 1))
]


def test_implied_values_are_chosen_and_ids_are_not():
    fill = Filler(HEATING)
    draft = fill("i want it cooler", chance=0.5)
    assert (draft.arguments, draft.missing) == ({"direction": "down", "domain": "climate"}, ("device_id",))
    assert 0.3 < draft.chance < 0.5
    assert fill("quickly, make it warmer").arguments["fast"] is True
    assert "direction" in fill("change it").missing


def test_a_message_that_most_calls_have_is_not_composed():
    examples = [(f"tell [bob](to) {n}", {"to": "bob", "body": "Hello!", "branch": "main"}) for n in range(12)]
    draft = Filler(examples, taking("to", to={"type": "string"}, branch={"type": "string"}))("tell [ann](to) hi")
    assert (draft.arguments, draft.missing, len(draft.flaws)) == ({"to": "ann"}, (), 2)
