import json

import pytest

from godel import Router
from godel.formats import read_examples
from godel.formats.columns import Columns
from godel.formats.tools import read_tools
from godel.service import edit, export
from godel.service.create import create
from godel.store import Store
from godel.store.tables.examples import all_examples
from tests.formats.samples import TOOLS, pairs, reasons
from tests.helpers import UNRELATED, WITHOUT_DEEP, one_turn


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
        {"tools": [{"type": "namespace", "name": "office", "tools": list(map(as_openai, TOOLS))}]},
    ],
    ids=["result", "envelope", "pages", "chat completions", "responses", "functions", "namespace"],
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
        assert [one_turn(store, axis).outcome for axis in ("adapter", "rule", "core")] == ["refused"] * 3

        assert edit.add(store, [file]).added == 0
        intake = edit.add(store, [save("tools.json", [TOOLS[0] | {"description": "Get tide times."}, *TOOLS[1:]])])
        assert (intake.added, intake.outdated) == (1, 1)
        assert not any("forecast" in example.text for example in all_examples(store.db))
        assert one_turn(store, "refit").outcome == "adopted"
        assert router.route("when is high tide").route == "get_weather"


def test_a_custom_tool_needs_no_schema(read):
    tool = {"name": "run_sql", "format": {"type": "text"}}
    for shape in (tool, {"custom": tool}):
        assert {row.label for row in read([{"type": "custom", **shape}], "tools.json").rows} == {"run_sql"}


def test_a_hint_in_yaml_may_be_capitalised(save):
    file = save("tools.yaml", "tools:\n- {name: look, annotations: {readOnlyHint: True}}")
    assert read_examples([file], Columns(), trust_hints=True).rows[0].read_only
