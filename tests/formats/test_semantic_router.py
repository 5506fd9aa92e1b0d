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
