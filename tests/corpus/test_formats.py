"""Other programs' files. All samples are model-written."""

import copy
import datetime
import io
import json
import sys
import zipfile
from contextlib import suppress

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from godel import BadInput, Router
from godel.cli.intake import intake_as_json, say_intake
from godel.corpus.examples import all_examples
from godel.corpus.readers import read_examples, read_requests, rows, workbook
from godel.corpus.readers.columns import Columns
from godel.corpus.readers.tools import read_tools
from godel.store import Store
from godel.workspace import edit, export
from godel.workspace.create import create
from tests.helpers import UNRELATED, WITHOUT_DEEP, all_turns, one_turn

RASA = """\
version: "3.1"
nlu:
- intent: pay
  examples: |
    - pay [Ana](person)
    - pay [my mum](person:mother)

    - Pay [Bo]{"entity": "person", "role": "payee"}!
    - pay [Cy][{"entity": "person"}, {"entity": "firm"}]
    - pay [soon] (or not)
    forgot the dash
- intent: yes
  metadata: {mood: good}
  examples:
  - text: |
      go [ahead](how)
    metadata: {mood: great}
  - text: on
- intent: faq/hours
  examples: |
    - when do you open
- synonym: mother
  examples: |
    - mum
- regex: code
  examples: |
    - \\d{4}
- lookup: person
  examples: |
    - Ana
- intent: off
"""
SEMANTIC_ROUTER = """\
encoder_type: openai
routes:
- name: no
  description: Declines
  function_schemas: &schemas [{name: f}]
  llm: {module: antigravity, class: Model}
  score_threshold: !!python/object/apply:antigravity.fly [0.3]
  utterances: [off, 007, "not now", {image: a.png}]
- {name: later, utterances: [], function_schemas: *schemas}
"""
TEMPLATES = """\
language: en
intents:
  Open:
    data:
    - sentences: ["open <name>"]
      requires_context: {domain: cover}
    - sentences: ["(now;unlock) <door>", "open to {5..7:level} [percent]", "<unheard> of"]
      lists: {side: {values: [{in: "(left|right)", out: x}]}}
expansion_rules:
  door: "{side} door"
"""
TOOLS = [
    {"name": "get_weather", "description": "Get the forecast for a city.", "annotations": {"readOnlyHint": True}},
    {"name": "send_email", "description": "Send an email to a recipient.", "inputSchema": {"type": "object"}},
    {"name": "delete_file", "description": "Delete a file from the disk.", "inputSchema": {"type": "object"}},
    {
        "name": "calendar",
        "description": "Manage the calendar.",
        "inputSchema": {"properties": {"action": {"enum": ["create_event", "cancel_event"]}}},
    },
]


def user(text):
    return {"role": "user", "content": text}


def reply(text=None, *tools):
    calls = [{"type": "function", "function": {"name": tool, "arguments": "{}"}} for tool in tools]
    return {"role": "assistant", "content": text, "tool_calls": calls}


CHATS = [
    {
        "messages": [
            user("rain?"),
            reply(None, "weather"),
            {"role": "tool"},
            reply(None, "map"),
            user("ta"),
            reply("Ok."),
        ]
    },
    {
        "messages": [
            user([{"type": "text", "text": "ring Al"}]),
            {"role": "assistant", "function_call": {"name": "call"}},
        ]
    },
    {"messages": [user("mail Bo")], "choices": [{"message": reply(None, "mail", "mail")}]},
    {"messages": [user("book it"), reply("Where?"), user("both"), reply(None, "mail", "call"), user("hello")]},
]


def pairs(reading):
    return [(row.text, row.label) for row in reading.rows]


def reasons(reading):
    return [(place.line or place.part or place.file.name, reason) for place, reason in reading.left_out]


def test_rasa_entity_marks_leave_the_text_and_give_the_family(read):
    reading = read(RASA, "nlu.yml")
    assert [(row.place.line, row.text, row.label, row.family) for row in reading.rows] == [
        (5, "pay Ana", "pay", "pay <person>"),
        (6, "pay my mum", "pay", "pay <person>"),
        (8, "Pay Bo!", "pay", "pay <person>"),
        (9, "pay Cy", "pay", "pay <person+firm>"),
        (10, "pay [soon] (or not)", "pay", None),
        (16, "go ahead", "yes", "go <how>"),
        (18, "on", "yes", None),
        (21, "when do you open", "faq/hours", None),
    ]
    assert reasons(reading) == [
        (11, "an example must start with a dash"),
        (22, "a synonym is not an intent"),
        (25, "a regex is not an intent"),
        (28, "a lookup is not an intent"),
        (31, "the intent has no examples"),
    ]


def test_a_rasa_project_gives_its_training_data_alone(save, tmp_path):
    save("bot/data/nlu.yml", "nlu:\n- intent: greet\n  examples: |\n    - hi\n")
    save("bot/data/stories.yml", "stories:\n- story: a\n")
    save("bot/domain.yml", "intents: [greet]\n")
    save("bot/tests/test_nlu.yml", RASA)
    reading = read_examples([tmp_path / "bot"], Columns())
    assert pairs(reading) == [("hi", "greet")]
    assert [place.file.name for place, _ in reading.left_out] == ["domain.yml", "tests", "stories.yml"]


def test_a_folder_accounts_for_every_file(save, tmp_path, empty, capsys):
    for name in ("a.csv", "sub/b.CSV", ".git/c.csv", "home/d.csv", "notes.txt"):
        save(f"all/{name}", f"text,label\n{name},x\n")
    save("all/home/godel.toml", "")
    save("all/prices.csv", "item,price\ntea,2\n")
    (tmp_path / "all/sub/loop").symlink_to(tmp_path / "all")
    intake = edit.add(empty, [tmp_path / "all"])
    assert [example.text for example in all_examples(empty.db)] == ["a.csv", "sub/b.CSV"]
    assert [place.file.name for place, _ in intake.left_out] == [".git", "home", "notes.txt", "loop", "prices.csv"]
    first = json.loads(json.dumps(intake_as_json(intake)))["files"][0]
    assert first == {"file": str(tmp_path / "all/a.csv"), "format": "table", "examples": 1, "note": None}
    say_intake(intake)
    assert "home: it is a workspace" in capsys.readouterr().out


def test_a_semantic_router_is_read_without_importing_what_it_names(read):
    reading = read(SEMANTIC_ROUTER, "layer.yaml")
    assert pairs(reading) == [("off", "no"), ("007", "no"), ("not now", "no")]
    assert reading.rows[0].description == "Declines"
    assert [line for line, _ in reasons(reading)] == [8, 9]
    assert "antigravity" not in sys.modules


@pytest.mark.parametrize("wrap", [lambda route: {"routes": [route]}, lambda route: [route], lambda route: route])
def test_semantic_routes_may_come_alone(read, wrap):
    assert pairs(read(wrap({"name": "chat", "utterances": ["hi"]}), "routes.json")) == [("hi", "chat")]


def test_a_json_array_of_records_names_the_item_that_it_leaves_out(read):
    reading = read([{"text": "bye"}, {"text": "hi", "label": 1}], "a.json")
    assert (pairs(reading), reasons(reading)) == ([("hi", "1")], [("item 1", "it has no label")])


def test_a_template_is_a_family_of_a_few_sentences(read):
    reading = read(TEMPLATES, "en.yaml")
    families = {}
    for row in reading.rows:
        families.setdefault(row.family, set()).add(row.text)
    devices = {text.removeprefix("open ").removeprefix("the ") for text in families["open <name>"]}
    assert devices <= {"garage door", "blinds", "curtains", "front gate", "skylight"}
    assert len(families["open <name>"]) == 6
    orders, sides = ("now unlock", "unlock now"), ("left", "right")
    assert families["(now;unlock) <door>"] == {f"{order} {side} door" for order in orders for side in sides}
    assert {text.split()[2] for text in families["open to {5..7:level} [percent]"]} == {"5", "6", "7"}
    assert reasons(reading) == [(7, "no file defines the rule <unheard>; give the file that does too")]


@pytest.mark.parametrize("given", ["", "sentences/en", "sentences/en/HassDim/name_only.yaml"])
def test_the_folder_layout_finds_its_rules_lists_and_descriptions(save, tmp_path, given):
    save("ha/sentences/en/HassDim/name_only.yaml", "language: en\ndata:\n- sentences: ['<dim> to {level} {tone}']")
    save("ha/rules/en/verbs.yaml", "language: en\nexpansion_rules: {dim: dim}")
    save("ha/rules/fr/verbs.yaml", "language: fr\nexpansion_rules: {dim: baisse}")
    save("ha/lists/lights.yaml", "lists: {level: {range: {from: 5, to: 5}}}")
    save("ha/lists/en/lights.yaml", "language: en\nlists: {tone: {values: [off]}}")
    save("ha/intents.yaml", "HassDim: {description: Dims, slot_combinations: {}}")
    reading = read_examples([tmp_path / "ha" / given], Columns())
    assert [(row.text, row.label, row.description) for row in reading.rows] == [("dim to 5 off", "HassDim", "Dims")]


def test_an_edited_file_of_templates_adds_only_the_new_template(save, empty):
    edit.add(empty, [save("en.yaml", TEMPLATES)])
    assert edit.add(empty, [save("en.yaml", TEMPLATES.replace('["open <', '["[just] lift", "open <'))]).added == 2


def one_template(sentence, **rules):
    return {"language": "en", "intents": {"A": {"data": [{"sentences": [sentence]}]}}, "expansion_rules": rules}


def test_a_template_with_countless_sentences_is_sampled(read):
    assert len(read(one_template("(a|b|c) " * 200), "en.yaml").rows) == 6


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (one_template("go [<a>]", a="x <b>", b="(y|<a>)"), "<a> refers to itself"),
        (one_template("<r40>", r0="x", **{f"r{n + 1}": f"<r{n}><r{n}>" for n in range(40)}), "expands past the limit"),
        (one_template("<r99>", r0="x", **{f"r{n + 1}": f"<r{n}>" for n in range(99)}), "nested past the limit"),
        (one_template("turn (on"), "check its brackets"),
    ],
)
def test_a_template_that_cannot_end_or_be_parsed_is_refused(read, document, cause):
    with pytest.raises(BadInput, match=cause):
        read(document, "en.yaml")


def as_openai(tool):
    return {"name": tool["name"], "description": tool["description"], "parameters": tool.get("inputSchema", {})}


@pytest.mark.parametrize(
    "content",
    [
        {"tools": TOOLS},
        {"jsonrpc": "2.0", "id": 1, "result": {"tools": TOOLS}},
        "\n".join(json.dumps({"result": {"tools": page}}) for page in (TOOLS[:1], TOOLS[1:])),
        [{"type": "function", "function": as_openai(tool)} for tool in TOOLS],
        [{"type": "function", **as_openai(tool)} for tool in TOOLS],
        {"functions": list(map(as_openai, TOOLS))},
    ],
    ids=["result", "envelope", "pages", "chat completions", "responses", "functions"],
)
def test_every_shape_of_tool_list_gives_the_same_examples(read, tmp_path, content):
    found = pairs(read(content, "tools.json"))
    assert found == pairs(read_tools(tmp_path, TOOLS))
    assert {("cancel event", "calendar"), ("get rid of the file", "delete_file")} < set(found)


def test_tools_without_a_name_of_their_own_are_reported(read):
    reading = read({"tools": [TOOLS[0], {"type": "web_search"}, TOOLS[0]]}, "tools.json")
    assert [part for part, _ in reasons(reading)] == ["tool 2", "tool 3"]


def test_a_read_only_hint_counts_only_when_it_is_trusted(save, empty):
    def read_only():
        return [route.name for route in edit.list_routes(empty) if route.read_only]

    assert "--trust-hints" in edit.add(empty, [save("tools.json", TOOLS)]).files[0].note
    assert read_only() == []
    edit.add(empty, [save("tools.json", TOOLS)], trust_hints=True)
    assert read_only() == ["get_weather"]


def test_derived_examples_are_never_scored_even_after_an_export(save, tmp_path, empty):
    edit.add(empty, [save("tools.json", TOOLS)])
    export.write_file(empty, tmp_path / "out.csv")
    assert not any(example.scored for example in all_examples(empty.db))
    assert all(row.from_definition for row in read_examples([tmp_path / "out.csv"], Columns()).rows)
    edit.add(empty, [save("mine.csv", "text,label\ncancel event,calendar\n")])
    assert [example.text for example in all_examples(empty.db) if example.scored] == ["cancel event"]


def test_descriptions_alone_give_a_router_that_follows_their_changes(save, tmp_path):
    home, file = save("home/godel.toml", WITHOUT_DEEP).parent, save("tools.json", TOOLS)
    assert create(home, [file]).line.summary.accuracy is None
    with Store(home) as store, Router.open(home) as router:
        asked = ["is it going to rain in Oslo", "mail Jo the agenda", "erase report.pdf", "call off Friday's meeting"]
        assert [decision.route for decision in router.route_many(asked)] == [tool["name"] for tool in TOOLS]
        assert sum(decision.route is not None for decision in router.route_many(UNRELATED)) <= len(UNRELATED) / 20
        assert "adopted" not in {line.outcome for line in all_turns(store)}

        assert edit.add(store, [file]).added == 0
        intake = edit.add(store, [save("tools.json", [TOOLS[0] | {"description": "Get tide times."}, *TOOLS[1:]])])
        assert (intake.added, intake.outdated) == (1, 1)
        assert not any("forecast" in example.text for example in all_examples(store.db))
        assert one_turn(store, "refit").outcome == "adopted"
        assert router.route("when is high tide").route == "get_weather"


def test_a_chat_log_labels_each_request_with_the_first_tool_called(read, tmp_path):
    reading = read("\n".join(map(json.dumps, CHATS)), "log.jsonl")
    assert pairs(reading) == [("rain?", "weather"), ("ta", None), ("ring Al", "call"), ("mail Bo", "mail")]
    assert [(str(place).partition("jsonl ")[2], reason[:19]) for place, reason in reading.left_out] == [
        ("line 4 message 1", "it called no tool, "),
        ("line 4 message 3", "it called several t"),
        ("line 4 message 5", "it has no reply"),
    ]
    assert len(read_requests(tmp_path / "log.jsonl")) == 7


def test_the_tools_on_offer_in_a_chat_log_are_routes_too(read):
    reading = read([CHATS[0] | {"tools": TOOLS}] * 2, "log.json")
    assert {row.label for row in reading.rows if row.from_definition} == {tool["name"] for tool in TOOLS}
    assert not reading.left_out


def test_a_request_that_used_a_tool_is_never_a_none_example(read):
    ask, done = {"role": "user", "content": "rain?"}, {"role": "assistant", "content": "No."}
    use = {"role": "assistant", "content": [{"type": "tool_use", "name": "weather", "input": {}}]}
    logs = [{"messages": [ask, use, done]}, {"messages": [ask, {"role": "tool", "content": "dry"}, done]}]
    reading = read(logs, "log.json")
    assert pairs(reading) == [("rain?", "weather")]
    assert ["the call is not in the log" in reason for _, reason in reading.left_out] == [True]


def book(**sheets):
    made, saved = Workbook(), io.BytesIO()
    for title, table in sheets.items():
        sheet = made.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "old" else "visible"
        for row in table:
            sheet.append(row)
    made.save(saved)
    return saved.getvalue()


def rewritten(data, old, new):
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(saved, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return saved.getvalue()


def test_a_merged_cell_counts_in_each_of_its_rows_and_a_bad_description_loses_no_row(read):
    rows = [["intent", "text", "description"], [None, None, "(optional)"], ["greet", "hi", "#N/A"], [], [None, "yo"]]
    rows += [[None, "no label"], [], [None, "nor here"], ["leave", "bye"]]
    ranges = "".join(f'<mergeCell ref="{cells}"/>' for cells in ("A1:A2", "B1:B2", "A3:A5", "A7:A8", "A9:A1048576"))
    merges = f"</sheetData><mergeCells>{ranges}</mergeCells>".encode()
    reading = read(rewritten(book(one=rows), b"</sheetData>", merges), "a.xlsx")
    assert pairs(reading) == [("hi", "greet"), ("yo", "greet"), ("bye", "leave")]
    assert [place.part[-1] for place, _ in reading.left_out] == ["2", "6", "8"]
    assert reading.rows[0].description is None


def test_each_sheet_of_a_workbook_is_a_table(read):
    day = datetime.date(2030, 1, 2)
    content = book(
        one=[
            ["My bot"],
            [],
            ["Label", "TEXT", "added"],
            [1, "hi", day],
            [2.0, 42],
            [],
            ["=6*7", "saved"],
            ["=A1", "x"],
        ],
        two=[["text", "intent"], ["bye", "leave"], ["what", "#N/A"], [day, "when"]],
        notes=[["to do"]],
        old=[["text", "label"], ["gone", "x"]],
    )
    reading = read(rewritten(content, b"6*7</f><v />", b"6*7</f><v>42.0</v>"), "a.xlsx")
    assert pairs(reading) == [("hi", "1"), ("42", "2"), ("saved", "42"), ("bye", "leave")]
    assert [(part, reason[:22]) for part, reason in reasons(reading)] == [
        ("sheet 'one' row 8", "its label is a formula"),
        ("sheet 'two' row 3", "its label is the error"),
        ("sheet 'two' row 4", "its text is stored as "),
        ("sheet 'notes'", "the sheet has no colum"),
        ("sheet 'old'", "the sheet is hidden"),
    ]


@pytest.mark.parametrize(
    ("module", "limit", "value", "cause"),
    [
        (workbook, "MAX_UNZIPPED_BYTES", 50_000, "unzips past the limit"),
        (workbook, "MAX_ROWS", 10, "limit of 10 rows"),
        (rows, "MAX_FILE_BYTES", 1_000, "over the limit"),
    ],
)
def test_a_workbook_past_a_limit_is_refused(read, monkeypatch, module, limit, value, cause):
    monkeypatch.setattr(module, limit, value)
    with pytest.raises(BadInput, match=cause):
        read(book(one=[["text", "label"], *[["a" * 5_000, "b"]] * 20]), "a.xlsx")


SAMPLES = [*(yaml.load(text, yaml.BaseLoader) for text in (RASA, SEMANTIC_ROUTER, TEMPLATES)), {"tools": TOOLS}, CHATS]
BOOK = book(one=[["text", "label"], ["hi", 1]])
NAMES = st.sampled_from(["name", "text", "data", "range", "tools", "role", "function", "result", "lists", "routes"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text("ab <>{}[]()|;:.1-\\\n\ud800", max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=3,
)


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


@st.composite
def damaged_files(draw):
    document = copy.deepcopy(draw(st.sampled_from(SAMPLES)))
    parent, key = draw(st.sampled_from(list(slots(document))))
    parent[key] = draw(VALUES)
    whole = [("a.json", json.dumps(document).encode()), ("a.yml", yaml.dump(document).encode())]
    if draw(st.booleans()):
        return draw(st.sampled_from(whole))
    name, data = draw(st.sampled_from([*whole, ("a.xlsx", BOOK), ("a.csv", b'text,label\n"a",b\n')]))
    at = draw(st.integers(0, len(data)))
    return name, data[:at] + draw(st.binary(max_size=3)) + data[at + 1 :]


@settings(max_examples=300, suppress_health_check=list(HealthCheck))
@given(damaged_files())
def test_a_damaged_file_gives_rows_that_can_be_stored_or_bad_input(read, file):
    with suppress(BadInput):
        for row in read(file[1], file[0]).rows:
            assert row.text.encode()
            assert row.label is None or row.label.encode()
