import pytest

from godel import BadInput
from godel.formats.requests import read_requests
from godel.service import edit
from tests.helpers import godel_json


@pytest.mark.parametrize(
    ("name", "content", "column"),
    [
        ("a.txt", "hi, you\n\nbye\n", None),
        ("a.csv", 'id,Text\n1,"hi, you"\n2,\n3,bye\n', None),
        ("a.log", "id;said\n1;hi, you\n2;\n3;bye\n", "said"),
        ("a.jsonl", '{"text": "hi, you"}\n{"text": null}\n{"text": "bye", "label": "x"}\n', None),
    ],
)
def test_a_row_with_no_text_keeps_its_place_among_requests(save, name, content, column):
    assert [row.text for row in read_requests(save(name, content), column).rows] == ["hi, you", "", "bye"]


def test_a_table_of_one_column_needs_no_quotes(save):
    reading = read_requests(save("a.csv", '```csv\ntext\nhi, you\n"so\nlong"\n"see\nyou"\n```\n'))
    assert [row.text for row in reading.rows] == ["hi, you", "so long", "see you"]


@pytest.mark.parametrize("header", ["text", "text,label"])
def test_a_lone_cell_of_several_lines_may_be_several_requests(save, header):
    with pytest.raises(BadInput, match=r"line 2 opens a quote.*line 4.*one line.*JSON lines"):
        read_requests(save("a.csv", f'{header}\n"what is this\nunlock the door\nthe 5"\nsend it\n'))


@pytest.mark.parametrize(("name", "content"), [("a.txt", "\n"), ("a.csv", "id,text\n1,\n")])
def test_there_must_be_a_request_to_observe(save, empty, name, content):
    with pytest.raises(BadInput, match="is empty of requests"):
        edit.observe(empty, save(name, content))


def test_a_table_with_no_header_is_not_taken_for_requests(save):
    with pytest.raises(BadInput, match=r"no text column.*\.txt"):
        read_requests(save("a.csv", "1,hi\n2,bye\n"))


def test_route_answers_the_text_column_of_a_spreadsheets_file(home, save):
    file = save("requests.csv", "id\ttext\r\n1\tis it raining in Tromsø\r\n2\t\r\n".encode("utf-16"))
    assert [one["route"] for one in godel_json(home, "route", "--file", file, "--encoding", "utf-16")] == [
        "weather",
        None,
    ]
