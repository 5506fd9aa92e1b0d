"""A damaged file, of any format and given to any reader, is read or refused as bad input."""

import copy
import json
from contextlib import suppress

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from godel import BadInput, compare
from godel.formats.requests import read_requests
from godel.service import edit
from godel.service.skills import record_file
from godel.settings import load_settings
from tests.formats.assistants.exports import ALEXA, DIALOGFLOW, LUIS, SNIPS, SNIPS_ENTITY, SNIPS_INTENT, zipped
from tests.formats.samples import CHATS, RASA, SEMANTIC_ROUTER, TEMPLATES, TOOLS, book, rewritten, user

TABLE = [["id", "text", "label", "prediction", "pinned", "read_only"], ["1", "hi, you", "greet", "greet", "no", "no"]]
RECORDS = [dict(zip(*TABLE, strict=True))]
ARGUMENTS = {
    "entities": [{"entity": "who", "start": 4, "end": 7, "value": "me"}],
    "arguments": {"who": "me"},
    "asked": ["who"],
    "godel_schema": {"properties": {"who": {"type": "string"}}, "required": ["who"]},
    "godel_values": {"name": "who", "values": [{"value": "me", "synonyms": ["you"]}], "patterns": ["a+"]},
}
DOCUMENTS = {
    "rasa": yaml.load(RASA, yaml.BaseLoader) | {"godel_rows": RECORDS},
    "semantic-router": yaml.load(SEMANTIC_ROUTER, yaml.BaseLoader),
    "templates": yaml.load(TEMPLATES, yaml.BaseLoader),
    "tools": {"tools": [{"type": "namespace", "tools": TOOLS[:1]}, TOOLS[3]]},
    "chats": [*CHATS, {"input": [user("hi")], "output": [{"type": "function_call", "name": "wave"}]}],
    "records": [RECORDS[0] | ARGUMENTS],
    "luis": LUIS,
    "snips": SNIPS,
    "alexa": ALEXA,
}
EPISODES = [{"request": "hi", "calls": [{"tool": "wave", "arguments": {"at": 1}, "result": [2]}], "success": True}]
BOOK = book(one=TABLE)
NAMES = st.sampled_from(["name", "text", "data", "range", "tools", "role", "type", "function", "result", "lists"])
TEXTS = st.text("ab <>{}[]()|;:.1-\\\n\ud800", max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=3,
)
fuzz = settings(suppress_health_check=list(HealthCheck))


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


@st.composite
def with_another_value(draw, document):
    document = copy.deepcopy(document)
    parent, key = draw(st.sampled_from(list(slots(document))))
    parent[key] = draw(VALUES)
    return document


@st.composite
def with_other_bytes(draw, data):
    at = draw(st.integers(0, len(data)))
    return data[:at] + draw(st.binary(max_size=3) | TEXTS.map(ascii).map(str.encode)) + data[at + 1 :]


def damaged(document, name, dump):
    whole = with_another_value(document).map(lambda changed: dump(changed).encode())
    return st.tuples(st.just(name), whole | with_other_bytes(dump(document).encode()))


def damaged_tables():
    texts = {
        name: "".join(delimiter.join(f'"{cell}"' for cell in row) + "\n" for row in TABLE).encode()
        for name, delimiter in (("a.csv", ","), ("a.tsv", "\t"), ("a.txt", ";"))
    }
    files = [st.tuples(st.just(name), with_other_bytes(data)) for name, data in (texts | {"a.xlsx": BOOK}).items()]
    # A changed byte of a workbook seldom gets past its checksum.
    inside = st.sampled_from([b'r="2"', b'r="B2"', b't="inlineStr"', b"<t>greet</t>", b'state="visible"']).flatmap(
        lambda part: with_other_bytes(part).map(lambda changed: ("a.xlsx", rewritten(BOOK, part, changed)))
    )
    return st.one_of(*files, inside)


FILES = {
    format: damaged(document, "a.json", json.dumps) | damaged(document, "a.yml", yaml.dump)
    for format, document in DOCUMENTS.items()
} | {
    "tables": damaged_tables(),
    "snips yaml": damaged([*yaml.safe_load_all(f"{SNIPS_INTENT}---\n{SNIPS_ENTITY}")], "a.yml", yaml.dump_all),
    "dialogflow": st.tuples(
        st.just("a.zip"), with_another_value(DIALOGFLOW).map(zipped) | with_other_bytes(zipped(DIALOGFLOW))
    ),
}


@pytest.mark.parametrize("format", FILES)
@fuzz
@given(data=st.data())
def test_examples(save, empty, format, data):
    with suppress(BadInput):
        assert edit.add(empty, [save(*data.draw(FILES[format]))]).files


@fuzz
@given(FILES["tables"] | FILES["chats"] | FILES["records"])
def test_requests(save, file):
    with suppress(BadInput):
        assert all(row.text == row.text.encode().decode().strip() for row in read_requests(save(*file), "text").rows)


@fuzz
@given(FILES["tables"] | FILES["records"])
def test_predictions(save, file):
    with suppress(BadInput):
        result = compare(path := save(*file), path)
        assert json.loads(result.model_dump_json())["fixed"] == []


@fuzz
@given(damaged(EPISODES, "a.json", json.dumps))
def test_episodes(save, empty, file):
    with suppress(BadInput):
        assert record_file(empty, save(*file)).read


@fuzz
@given(with_other_bytes(b'profile = "fast"\n[gate]\nstart = "02:00"\nidle_minutes = 1\n[night]\nresting = ["deep"]\n'))
def test_settings(save, content):
    with suppress(BadInput):
        assert load_settings(save("godel.toml", content).parent).limits
