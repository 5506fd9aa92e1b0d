"""Arguments in records, tables, chat logs and tools' definitions."""

import csv
import io
import json
from pathlib import Path

import pytest

from godel import BadInput
from godel.formats.tools import read_tools
from godel.runtime.arguments.marks import Annotation, Mark
from tests.formats.samples import book, marks, user


def record(text, *entities, **more):
    marked = [dict(zip(("entity", "start", "end", "value"), one, strict=False)) for one in entities]
    return {"text": text, "label": "go", "entities": marked} | more


def as_csv(rows, line_end="\r\n"):
    csv.writer(written := io.StringIO(), lineterminator=line_end).writerows(rows)
    return written.getvalue()


def test_records_say_their_arguments_or_that_there_are_none_or_nothing(read):
    arguments = {"n": 4, "code": "007", "rate": 1.5, "hot": True, "at": [{"x": "1"}]}
    records = [
        record("for four", ("people", 4, 8, "four"), asked=["people"]),
        record("for two", ("people", 4, 7, 2)),
        record("a table"),
        {"text": "warm it", "label": "go", "arguments": arguments | {"unit": None}},
        {"text": "go on", "label": "go", "entities": None, "asked": ["time"]},
    ]
    expected = [
        Annotation((Mark("people", 4, 8),), asked=("people",)),
        Annotation((Mark("people", 4, 7, 2),)),
        Annotation(),
        Annotation(arguments=arguments),
        None,
    ]
    roles = ["text", "label", "entities", "arguments", "asked"]
    cells = [[json.dumps(one[role]) if one.get(role) is not None else "" for role in roles[2:]] for one in records]
    table = [roles, *([one["text"], "go", *row] for one, row in zip(records, cells, strict=True))]
    for content, name in ((records, "a.json"), (records, "a.yml"), (as_csv(table), "a.csv"), (book(a=table), "a.xlsx")):
        reading = read(content, name)
        assert [row.annotation for row in reading.rows] == expected and not reading.arguments_left_out


def test_cells_may_be_as_pandas_and_people_write_them(read):
    entities = [{"entity": "city", "role": "to", "start": 3.0, "end": 7.0, "value": None}]
    reading = read(as_csv([["Text", "Intent", "Entities", "Asked"], ["to Oslo", "go", str(entities), "city.to, day"]]))
    assert reading.rows[0].annotation == Annotation((Mark("city.to", 3, 7),), asked=("city.to", "day"))


@pytest.mark.parametrize(
    ("text", "entity", "letters"),
    [
        ("  to   New  York ", ("to", 7, 16), "New York"),
        ("cafe\u0301 in Malmo\u0308 now", ("to", 9, 15), "Malmö"),
        ("cafe\u0301 in Malmo\u0308 now", ("to", 8, 13), "Malmö"),  # It was counted with whole letters.
        ("🎉🎉 to Oslo now", ("to", 6, 10), "Oslo"),
        ("🎉🎉 to Oslo now", ("to", 8, 12), "Oslo"),  # As JavaScript counts.
        ("🎉去北京吧", ("to", 2, 4), "北京"),
        ("🎉去北京吧", ("to", 3, 5, "北京"), "北京"),
        ("你好\r\n\r\n去北京吧好吗", ("to", 7, 9), "北京"),
        ("hi\r\nto Oslo now", ("to", 6, 10), "Oslo"),  # It was counted before a checkout made the line ends CRLF.
        ("=1 to Oslo", ("to", 6, 10), "Oslo"),
    ],
)
def test_offsets_hold(read, text, entity, letters):
    one = record(text, entity)
    table = f'text,label,entities\r\n"{text}",' + as_csv([["go", json.dumps(one["entities"])]])
    assert marks(read([one], "a.json")) == marks(read(table)) == [[("to", letters)]]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (record("to New York", ("city", 3, 11), ("state", 7, 11)), "city 'New York' overlaps state 'York'"),
        (record("to Oslo", ("city", 3, 8)), "runs past the text, which has 7 characters"),
        (record("to Oslo", ("city", -4, 7)), "runs past the text"),
        (record("to Oslo", ("city", 3, 3)), "marks nothing"),
        (record("to Oslo", ("city", 3, 6, "Oslo")), "is 'Osl', not 'Oslo'"),
        (record("去北京吧", ("city", 1, 2, "北京")), "is '北', not '北京'"),
        (record("to Oslo", entities=[{"entity": "a", "start": 0, "end": 2, "text": "Oslo"}]), "is 'to', not 'Oslo'"),
        (record("to Oslo", ("city",)), "no whole number as its `start`"),
        (record("to Oslo", entities="Oslo"), "`entities` is not JSON"),
        (record("to Oslo", entities={"city": "Oslo"}), "no list of objects"),
        (record("to Oslo", arguments=["Oslo"]), "no object"),
        (record("to Oslo", arguments='{"n": 1e999}'), "is not JSON"),
        (record("to Oslo", ("city", 3, 7), arguments={"day": 1}), "city is among its entities, but not"),
        (record("to Oslo", asked=[1]), "no list of names"),
    ],
)
def test_a_row_whose_arguments_are_at_fault_is_reported_and_keeps_its_route(read, given, cause):
    reading = read(f"{json.dumps(record('hi'))}\n{json.dumps(given)}", "a.jsonl")
    assert (reading.rows[1].label, reading.rows[1].annotation) == ("go", None)
    ((place, reason),) = reading.arguments_left_out
    assert place.line == 2 and cause in reason


def test_a_file_whose_ends_are_all_inclusive_is_noticed_without_values(read):
    records = [record(f"to {city}", ("city", 3, 6)) for city in ("Oslo", "Rome", "Bern")]
    reading = read(records, "a.json")
    assert marks(reading) == [None] * 3 and "add 1 to each `end`" in reading.arguments_left_out[2].reason
    assert marks(read([record("my dogs", ("pet", 3, 6))], "a.json")) == [[("pet", "dog")]]


def test_a_value_that_is_a_synonym_is_no_sign_of_wrong_offsets(read):
    records = [
        record("my credit card", ("kind", 3, 14, "credit")),
        record("current balance", ("n", 8, 15, "current balance")),
    ]
    assert marks(read(records, "a.json")) == [
        [("kind", "credit card", "credit")],
        [("n", "balance", "current balance")],
    ]


def call(arguments):
    return {"type": "function", "function": {"name": "dim", "arguments": arguments}}


@pytest.mark.parametrize(
    ("reply", "arguments"),
    [
        ({"tool_calls": [call('{"level": 20, "room": null}')]}, {"level": 20}),
        ({"tool_calls": [call("")]}, {}),
        ({"function_call": {"name": "dim", "arguments": {"level": "20"}}}, {"level": "20"}),
        ({"content": [{"type": "tool_use", "name": "dim", "input": {"level": 20}}]}, {"level": 20}),
        ({"content": [{"toolUse": {"name": "dim", "input": {}}}]}, {}),
        ({"content": [{"type": "tool-call", "toolName": "dim", "args": {"level": 2.5}}]}, {"level": 2.5}),
        ({"tool_calls": [{"type": "custom", "custom": {"name": "dim", "input": "free text"}}]}, None),
        ({"tool_calls": [call('{"level": 2')]}, "is not JSON"),
        ({"tool_calls": [call('{"level": 2}'), call('{"level": 3}')]}, "several times"),
    ],
)
def test_a_logged_call_gives_its_arguments_and_the_log_its_tools_schemas(read, reply, arguments):
    schema = {"type": "object", "properties": {"level": {"type": "number", "maximum": 100}}}
    log = {
        "messages": [user("dim to 20"), {"role": "assistant", **reply}],
        "tools": [{"name": "dim", "input_schema": schema}],
    }
    reading = read([log], "log.json")
    asked, *derived = reading.rows
    assert asked.label == "dim" and reading.schemas == {"dim": schema | {"required": []}}
    assert asked.annotation == (Annotation(arguments=arguments) if isinstance(arguments, dict) else None)
    assert [arguments in reason for _, reason in reading.arguments_left_out] == [True] * isinstance(arguments, str)
    assert {row.annotation for row in derived} == {None}


def test_a_schema_in_yaml_has_numbers_where_they_are_not_quoted(read):
    tool = "- name: dim\n  parameters:\n    properties: {a: {enum: [1, '2', on, 007], maximum: 1.5}}\n"
    reading = read(f"{tool}    additionalProperties: false\n", "tools.yml")
    properties = {"a": {"enum": [1, "2", "on", "007"], "maximum": 1.5}}
    assert reading.schemas == {"dim": {"properties": properties, "additionalProperties": False, "required": []}}


def test_geminis_capitals_name_the_same_types(read):
    reading = read(
        [{"name": "a", "parameters": {"type": "OBJECT", "properties": {"n": {"type": "INTEGER"}}}}], "a.json"
    )
    assert reading.schemas == {"a": {"type": "object", "properties": {"n": {"type": "integer"}}, "required": []}}


def test_a_faulty_schema_is_reported_and_its_sound_parts_are_kept(read):
    schema = {
        "type": "dict",
        "properties": {"a": {"type": "str"}, "b": {"required": True, "maximum": 9}},
        "required": ["a"],
    }
    reading = read([{"name": "dim", "parameters": schema}], "tools.json")
    assert reading.schemas == {"dim": {"properties": {"a": {}, "b": {"maximum": 9}}, "required": ["a", "b"]}}
    assert "the schema of dim cannot be used" in reading.arguments_left_out[0].reason


def test_a_schema_past_a_limit_refuses_a_file_but_not_the_other_tools_of_a_server(read):
    schema = {}
    for _ in range(20):
        schema = {"properties": {"a": schema}, "required": ["a"]}
    tools = [{"name": "deep", "inputSchema": schema}, {"name": "flat", "inputSchema": {"type": "object"}}]
    with pytest.raises(BadInput, match=r"the schema of deep is over a limit.*32 levels"):
        read(tools, "tools.json")
    schemas = read_tools(Path("servers.json"), tools).schemas
    assert schemas == {"deep": {"properties": {"a": {}}, "required": ["a"]}, "flat": {"type": "object"}}
