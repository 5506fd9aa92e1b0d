import copy
import re

import pytest

from godel import BadInput
from godel.formats import read_examples
from godel.formats.columns import Columns
from tests.formats.assistants.exports import ALEXA, DIALOGFLOW, LUIS, SNIPS, SNIPS_ENTITY, SNIPS_INTENT, phrase, zipped
from tests.formats.samples import lists, marks, pairs, reasons


def claiming(size):
    """A zip file whose directory gives its one member this size."""
    data = zipped({"intents/a.json": {}})
    at = data.index(b"PK\1\2") + 24
    return data[:at] + size.to_bytes(4, "little") + data[at + 4 :]


def families(reading):
    found = {}
    for row in reading.rows:
        found.setdefault((row.label, row.family), set()).add(row.text)
    return found


def test_luis_gives_its_utterances_and_sentences_from_its_patterns(read):
    reading = read(LUIS, "app.json")
    found = families(reading)
    drawn = found.pop(("Book", LUIS["patterns"][0]["pattern"]))
    assert found == {("Book", "fly to <city> now"): {"fly to São Paulo now"}, (None, None): {"tell me a joke (please)"}}
    sentence = r"(book|get) (me one |one )?(aisle|window) seat to São Paulo( \(return\))?"
    assert len(drawn) > 2 and all(re.fullmatch(sentence, text) for text in drawn)
    assert reasons(reading) == [("intent 3", "Unused has no utterances in the export")]


def test_a_snips_data_set_in_json_gives_its_chunks_as_one_text(read):
    reading = read(SNIPS, "dataset.json")
    assert families(reading) == {("light", "light the <room>"): {"light the café!"}, ("light", None): {"more light"}}
    assert reasons(reading) == [("intent 'unused'", "the intent has no utterances")]


@pytest.mark.parametrize(
    "files",
    [
        [f"{SNIPS_ENTITY}---\n{SNIPS_INTENT}".replace("type: entity", "")],
        [SNIPS_INTENT.replace("type: intent", ""), SNIPS_ENTITY],
    ],
)
def test_snips_yaml_fills_slots_from_the_entities_of_any_file(save, files):
    reading = read_examples([save(f"{number}.yaml", content) for number, content in enumerate(files)], Columns())
    found = families(reading)
    assert found["fly", "fly from <city> to <city>"] == {"fly from Oslo to Rome"}
    assert found["fly", "<city> to <city>"] == {"Tromsø to Oslo", "Oslo to Rome", "Rome to Tromsø"}
    assert [bool(re.fullmatch(r"seats for \d+", row.text)) for row in reading.rows[4:]] == [True] * 3
    assert [reason[:16] for _, reason in reading.left_out] == ["it is not a text"]


def test_an_alexa_model_fills_slots_with_its_own_values_or_else_with_stand_ins(read):
    reading = read(ALEXA, "en-GB.json")
    found = families(reading)
    assert found.pop(("Order", "ready at <amazon time>")) < {
        f"ready at {x}" for x in ("7 am", "noon", "6:30", "nine pm")
    }
    assert [(label, texts) for (label, _), texts in found.items()] == [
        (None, {"sing a song"}),
        ("Order", {"one café", "one brew", "one rum"}),
        ("Order", {"add delivery note"}),
        ("Order", {"rum"}),
    ]
    assert [reason[:23] for _, reason in reading.left_out] == ["AMAZON.StopIntent has n", "it is only a slot, and "]
    assert ("ready at when", "Order") in pairs(read(ALEXA, "de-DE.json"))


@pytest.mark.parametrize("given", ["agent.zip", "nested.zip", "all/agent", "all"])
def test_a_dialogflow_agent_reads_alike_zipped_and_unpacked(save, tmp_path, given):
    save("agent.zip", zipped(DIALOGFLOW))
    save("nested.zip", zipped(DIALOGFLOW | {"intents/._old.json": "\0"}, "bot/"))
    for name, content in DIALOGFLOW.items():
        save(f"all/agent/{name}", content)
    reading = read_examples([tmp_path / given], Columns())
    assert families(reading) == {
        (None, None): {"sing a song"},
        ("order/food", "one <dish> now"): {"one crêpe now"},
        ("order/food", "bring <dish> to <address>"): {f"bring {x} to al@example.com." for x in ("soup", "crêpe")},
        ("order/food", None): {"tengo hambre"},
        ("hours", None): {"when do you open"},
    }
    assert [(name, reason[:24]) for name, reason in reasons(reading)] == [
        ("off.json", "the intent's priority is"),
        ("welcome.json", "the intent has no traini"),
        ("yes.json", "it is a follow-up intent"),
        ("lost_usersays_en.json", "lost.json is not beside "),
    ]
    assert [(read.format, read.note) for read in reading.files] == [
        ("Dialogflow ES", "the input contexts of 1 of its intents are not used")
    ]


def faults(reading):
    return [reason for _, reason in reading.arguments_left_out]


def said(text, *entities):
    marked = [dict(zip(("entity", "startPos", "endPos", "children"), one, strict=False)) for one in entities]
    return {"text": text, "intent": "Book", "entities": marked}


def test_luis_entities_are_marked_as_luis_counts_and_finds_them(read):
    utterances = [
        LUIS["utterances"][0],
        said("🎉 🎉 to Oslo now", ("city", 9, 12)),
        said("a window seat on AB123"),
        said("two big ones", ("order", 0, 11, [{"entity": "size", "startPos": 4, "endPos": 6}])),
        said("to New York", ("city", 3, 10), ("state", 7, 10)),
        said("to Rome", ("city", 3, 7)),
    ]
    more = {
        "regex_entities": [{"name": "flight", "regexPattern": r"[a-z]{2}\d+"}],
        "prebuiltEntities": [{"name": "number"}],
    }
    patterns = [{"pattern": "{number:seats} seats", "intent": "Book"}]
    reading = read(LUIS | more | {"utterances": utterances, "patterns": patterns}, "app.json")
    assert marks(reading)[:6] == [
        [("city.to", "São Paulo")],
        [("city", "Oslo")],
        [("seat", "window"), ("flight", "AB123")],
        [("size", "big")],
        None,
        None,
    ]
    assert [name for (name, _), *_ in marks(reading)[6:]] == ["number.seats"] * 3
    assert lists(reading) == {"seat": ("closed", {"aisle": {"window"}}), "flight": ("closed", {}, r"[a-z]{2}\d+")}
    assert reading.schemas["Book"]["properties"]["number.seats"] == {"type": "number"}
    causes = ["does not mark the prebuilt number", "'New York' overlaps state 'York'", "runs past the text"]
    assert all(cause in fault for cause, fault in zip(causes, faults(reading), strict=True))


def test_snips_slots_are_arguments_with_their_entities_values(read):
    reading = read(SNIPS, "dataset.json")
    assert marks(reading) == [[("in", "café")], []]
    assert lists(reading) == {"in": ("open", {"hall": set()})}
    reading = read(f"{SNIPS_ENTITY}automatically_extensible: false\n---\n{SNIPS_INTENT}", "a.yml")
    assert marks(reading)[0] == [("from", "Oslo"), ("to", "Rome")]
    assert lists(reading) == dict.fromkeys(("from", "to"), ("closed", {"Tromsø": {"Oslo"}, "Rome": set()}))
    assert reading.schemas["fly"]["properties"]["party"] == {"type": "number"}


def test_a_name_that_two_intents_use_for_other_entities_is_closed_only_in_its_own(read):
    intents = "".join(
        f"---\ntype: intent\nname: {name}\nutterances: ['{name} [to:{entity}](Oslo) or [to](Oslo)']\n"
        for name, entity in (("fly", "city"), ("write", "person"))
    )
    reading = read(f"{SNIPS_ENTITY}automatically_extensible: false\n{intents}", "a.yml")
    assert lists(reading) == {"to": ("open", {"Tromsø": {"Oslo"}})}
    assert {name: one["properties"]["to"] for name, one in reading.schemas.items()} == {
        "fly": {"type": "array", "items": {"type": "string", "enum": ["Tromsø"]}},
        "write": {"type": "array", "items": {"type": "string"}},
    }


def test_an_alexa_dialog_says_what_is_required_and_allowed(read):
    model = copy.deepcopy(ALEXA)
    model["interactionModel"]["languageModel"]["intents"][2]["slots"].append({"name": "cups", "type": "AMAZON.NUMBER"})
    assert lists(read(model, "en-US.json")) == {"drink": ("open", {"café": {"brew"}})}
    slots = [
        {"name": "drink", "elicitationRequired": True, "validations": [{"type": "hasEntityResolutionMatch"}]},
        {"name": "cups", "validations": [{"type": "isLessThanOrEqualTo", "value": "9"}]},
    ]
    model["interactionModel"]["dialog"] = {"intents": [{"name": "Order", "slots": slots}]}
    reading = read(model, "en-US.json")
    assert [("drink", "brew")] in marks(reading) and lists(reading)["drink"][0] == "closed"
    assert reading.schemas["Order"] == {
        "type": "object",
        "properties": {
            "drink": {"type": "string"},
            "when": {"type": "string", "format": "time"},
            "deliveryNote": {"type": "string"},
            "cups": {"type": "number", "maximum": 9},
        },
        "required": ["drink"],
    }
    assert [fault[:38] for fault in faults(read(model, "de-DE.json"))] == ["the export has no text for AMAZON.TIME"]


def test_dialogflow_parameters_give_the_schema(read):
    parameters = [
        {"name": "dish", "dataType": "@dish", "value": "$dish", "required": True, "isList": True},
        {"name": "day", "dataType": "@sys.date", "value": "$day"},
        {"name": "table", "dataType": "@sys.number", "value": "#seated.table"},
    ]
    agent = DIALOGFLOW | {
        "intents/order_food.json": {"name": "order/food", "responses": [{"parameters": parameters}]},
        "entities/code.json": {"name": "code", "isRegexp": True, "entries": [{"value": "[0-9]+"}]},
    }
    reading = read(zipped(agent), "agent.zip")
    assert [("dish", "crêpe")] in marks(reading) and [("main", "soup")] in marks(reading)
    assert lists(reading)["dish"] == ("closed", {"SOUP_1": {"soup"}, "crêpe": set()})
    assert reading.schemas["order/food"] == {
        "type": "object",
        "properties": {
            "dish": {"type": "array", "items": {"type": "string"}},
            "day": {"type": "string", "format": "date"},
            "main": {"type": "string"},
        },
        "required": ["dish"],
    }
    assert [fault[:31] for fault in faults(reading)] == [
        "table is set to '#seated.table'",
        "no intent that is read has it",
    ]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (LUIS | {"patterns": [{"pattern": "a [b", "intent": "Book"}]}, "a.json", "pattern 1.*bracket with no partner"),
        (LUIS | {"patterns": [{"pattern": "(" * 101 + ")" * 101}]}, "a.json", "levels of nesting"),
        ("# Book\n- fly me\n", "a.lu", "export the application as JSON"),
        ([phrase("hi")], "a_usersays_en.json", "one file of a Dialogflow agent; give its zip"),
        (zipped({"a.json": {}}), "a.zip", "no Dialogflow ES agent"),
        (zipped(DIALOGFLOW)[:-30], "a.zip", "not a zip file"),
        (claiming(2**31), "a.zip", "unzipped, is over the limit"),
        (
            f"type: entity\nname: a\nvalues: [{'b' * 9000}]\n---\ntype: intent\nname: c\nutterances: ['[a][a][a]']",
            "a.yml",
            "line 7 is over the limit of 20,000",
        ),
        (zipped({"intents/a.json": [1]}), "a.zip", "a.zip/intents/a.json: the document is a list"),
        ({"version": "1", "assets": {"utterances": [{"text": "hi"}]}}, "a.json", "no format that godel reads"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_export_gets_a_message_that_names_the_cause(read, content, name, cause):
    with pytest.raises(BadInput, match=cause):
        read(content, name)
