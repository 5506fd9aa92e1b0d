import pytest

from godel.errors import BadInput
from godel.runtime.arguments.schemas.validation import check_schema, violation


def taking(own, **rest):
    return {"type": "object", "properties": {"x": own}, **rest}


def nested(depth):
    return taking(nested(depth - 1)) if depth else {}


DOUBLING = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 8} for n in range(12)}


@pytest.mark.parametrize(
    ("schema", "words"),
    [
        ([], "no object"),
        ({"type": "string"}, "must describe an object"),
        (taking({"type": "text"}), "at properties.x.type"),
        (taking({"minimum": "1"}), "at properties.x.minimum"),
        (taking({"pattern": "("}), "no regular expression"),
        (taking({"pattern": "((a{999}){999}){999}"}), "repeats"),
        (taking({"$ref": "#/notes"}, notes={"type": 3}), "at properties.x.type"),
        (nested(200), "32 levels"),
        (taking({"enum": list(range(30_000))}), "20,000 values"),
        (taking({"$ref": "#/$defs/d0"}, **{"$defs": DOUBLING}), "20,000 values"),
    ],
)
def test_a_bad_schema_is_refused_with_its_cause(schema, words):
    with pytest.raises(BadInput, match=f"the schema of lamp cannot be used: .*{words}"):
        check_schema(schema, "the schema of lamp")


@pytest.mark.parametrize(
    ("own", "good", "bad", "words"),
    [
        ({"type": "integer", "maximum": 100}, 100, 300, "300 is above the highest x, 100"),
        ({"type": "number", "minimum": 1}, 1, 0.5, "below the lowest"),
        ({"type": "integer"}, 2.0, True, "takes integer values"),
        ({"enum": [1, "b"]}, 1, True, 'no known x: 1, "b"'),
        ({"type": "array", "items": {"maxLength": 2}}, ["ab"], ["ab", "abc"], "longer"),
        ({"anyOf": [{"type": "null"}, {"multipleOf": 5}]}, 10, 7, "no valid x"),
        ({"pattern": r"^\p{L}+$"}, "Zoë", "Zoë2", "does not match"),
        ({"pattern": "^(a|aa)+$"}, "aaa", "a" * 80 + "!", "takes too long"),
        ({"$ref": "#/$defs/small"}, 3, 4, "above"),
    ],
)
def test_a_value_is_checked_against_its_schema(own, good, bad, words):
    schema = taking(own, **{"$defs": {"small": {"maximum": 3}}})
    check_schema(schema, "it")
    assert violation(schema, "x", good) is None
    assert words in violation(schema, "x", bad)


@pytest.mark.parametrize("reference", ["#", "#/properties/x", "#/nowhere", "other.json#/a"])
def test_a_reference_that_loops_or_leaves_the_schema_allows_anything(reference):
    schema = taking({"$ref": reference, "maximum": 3})
    check_schema(schema, "it")
    assert violation(schema, "x", 3) is None
    assert violation(schema, "x", 4)


def test_only_a_closed_schema_refuses_other_names():
    assert violation(taking({}), "y", 1) is None
    assert violation(taking({}, additionalProperties=False), "y", 1) == "the route takes no y"
