import sys

import pytest

from tests.formats.samples import SEMANTIC_ROUTER, pairs, reasons


def test_a_semantic_router_is_read_without_importing_what_it_names(read):
    reading = read(SEMANTIC_ROUTER, "layer.yaml")
    assert pairs(reading) == [("off", "no"), ("007", "no"), ("not now", "no")]
    assert reading.rows[0].description == "Declines"
    assert [line for line, _ in reasons(reading)] == [8, 9]
    assert "antigravity" not in sys.modules


@pytest.mark.parametrize("wrap", [lambda route: {"routes": [route]}, lambda route: [route], lambda route: route])
def test_semantic_routes_may_come_alone(read, wrap):
    assert pairs(read(wrap({"name": "chat", "utterances": ["hi"]}), "routes.json")) == [("hi", "chat")]


def test_a_routes_one_function_gives_its_schema(read):
    schema = {"type": "object", "properties": {"zone": {"type": "string"}}, "required": ["zone"]}
    function = {"type": "function", "function": {"name": "get_time", "parameters": schema}}
    routes = [{"name": "a" * n, "utterances": ["hi" * n], "function_schemas": [function] * n} for n in (1, 2)]
    reading = read({"routes": routes}, "router.json")
    assert reading.schemas == {"a": schema}
    assert reasons(reading, "arguments_left_out") == [
        ("route 2", "a route has one schema; give it one function, with its `parameters`")
    ]
