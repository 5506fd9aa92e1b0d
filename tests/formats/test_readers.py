import pytest
from hypothesis import given
from hypothesis import strategies as st

from godel import BadInput
from godel.formats.table import _from_cell, as_cell
from tests.formats.samples import pairs, reasons

CLEAN = [("hello, café", "greet"), ("bye", "leave")]


@pytest.mark.parametrize(
    "content",
    [
        'text,label\n"hello, café",greet\nbye,leave\n',
        '\ufefftext,label\r\n"hello, café",greet\r\nbye,leave',
        'text,label\r"hello, café",greet\rbye,leave\r',
        "Sentence;INTENT\nhello, café;greet\nbye;leave\n",
        "category\tquery\ngreet\thello, café\nleave\tbye\n",
        'My examples\n\n utterance , route ,\n"hello, café", greet ,\n,,\n\nbye,leave,\n',
        "sep=;\nid;text;label;notes\n1;hello,\u00a0cafe\u0301;greet;x\n2;bye;leave\n",
        'text,label\n"hello,\ncafé",greet\nbye,leave\n',
        'text,"Notes\n(optional)",label\n"hello, café",,greet\nbye,x,leave\n',
        'text\t"Notes\n(optional)"\tlabel\nhello, café\t\tgreet\nbye\tx\tleave\n',
        'text;label;"notes\nhello, café;greet\nbye;leave\n',
        "| text | label |\n|:---|---:|\n| hello, café | greet |\n| bye | leave |\n",
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(read, content):
    assert pairs(read(content)) == CLEAN


def test_labels_that_look_like_other_things_are_names(read):
    labels = ["yes", "no", "None", "NA", "1", "null", "01"]
    assert [row.label for row in read("text,label\n" + "".join(f"t,{x}\n" for x in labels)).rows] == labels


def test_json_labels_keep_their_spelling_and_null_means_none(read):
    content = "".join(f'{{"text": "a\u2028b", "intent": {x}}}\n' for x in ["1", "1.0", "true", '"None"', "null"])
    assert [row.label for row in read(content, "a.jsonl").rows] == ["1", "1.0", "true", "None", None]


def test_a_json_array_of_records_names_the_item_that_it_leaves_out(read):
    reading = read([{"text": "bye"}, {"text": "hi", "label": 1}], "a.json")
    assert (pairs(reading), reasons(reading)) == ([("hi", "1")], [("item 1", "it has no label")])


def test_a_blank_in_yaml_is_not_none(read):
    reading = read("- {text: a, label: null}\n- {text: b, label: !!str null}\n- text: c\n  label:\n", "a.yml")
    assert (pairs(reading), reasons(reading)) == ([("a", None), ("b", "null")], [(3, "it has no label")])


def test_columns_can_be_named(read):
    reading = read("q,text,group\nhi,greet,g1\n", text="q", label="text", family="group")
    assert [(row.text, row.label, row.family) for row in reading.rows] == [("hi", "greet", "g1")]


def test_every_row_left_out_is_reported_with_its_line(read):
    reading = read('text,label\n"a\nb",x\n,x\nno label,\ntext,label\n')
    assert [(place.line, reason) for place, reason in reading.left_out] == [
        (4, "it has no text"),
        (5, "it has no label"),
        (6, "it repeats the header"),
    ]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "a.csv", "is empty"),
        ("text,label\n", "a.csv", "holds no examples"),
        ("text,tool\na,b\n", "a.csv", "no label column.*--label-column"),
        ("text,label,intent\na,1,b\n", "a.csv", "'label' and 'intent' could each be the label"),
        ("text,label\nhello, you,greet\n", "a.csv", "line 2 has more cells"),
        ('text,label\nok,a\n"open,greet\nbye,leave\n', "a.csv", "line 3 is not valid CSV"),
        (f"text,label\n{'a' * 20_001},b\n", "a.csv", "line 2.*limit is 20,000"),
        ("text,label,read_only\na,b,maybe\n", "a.csv", "write true or false"),
        ('{"text": "a", "label": "b"}\n{"text": \n', "a.jsonl", "line 2 is not JSON"),
        ("text,label,godel_origin\na,b,skill\n", "a.csv", "write file or correction"),
        ('{"mcpServers": {}}', "a.json", "godel mcp"),
        ('{"rasa_nlu_data": {}}', "a.json", "rasa data convert"),
        ("## intent:greet\n- hi\n", "a.md", "rasa data convert"),
        ('{"greet": ["hi"]}', "a.json", "no format that godel reads.*list of objects"),
        ('"a"\n', "a.jsonl", "not an object"),
        ('{"text": "a", "label": "b", "label": "c"}', "a.json", "'label' twice"),
        ("a: &a [*a]", "a.yml", "no finished anchor"),
        ("nlu: []\nnlu: []", "a.yml", "line 2 repeats 'nlu'"),
        ("nlu:\n\t- intent: a", "a.yml", "line 2 is not YAML.*tabs"),
        ("version:\u00a03\nnlu: []", "a.yml", "line 2 is not YAML.*no-break spaces"),
        ("nlu:\n- intent: [a]\n", "a.yml", "line 2: the intent is a list"),
        ('{"messages": [{"role": "human", "content": "hi"}]}', "a.jsonl", "the role is 'human'"),
        ("stories: []", "a.yml", "no `nlu` section"),
        ("text,label\na,b", "a.xlsx", "not a workbook"),
        ("text,label\na,b", "a.xls", "save it as .xlsx"),
        ('{"text": "a", "label": ["b"]}\n', "a.jsonl", "label is a list"),
        ('{"text": "\\ud800", "label": "b"}\n', "a.jsonl", "not valid Unicode"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(read, content, name, cause):
    with pytest.raises(BadInput, match=cause):
        read(content, name)


@given(st.text("'\"=+-@a; ", max_size=6))
def test_an_exported_cell_is_no_formula_and_reads_back_whole(text):
    assert not any(cell.lstrip('"').startswith(tuple("=+-@")) for cell in as_cell(text).split(";"))
    assert _from_cell(as_cell(text)) == text


def test_a_quote_in_a_tsv_is_text_unless_it_encloses_the_cell(read):
    texts = ['"hello', '"Yesterday" by them', 'a tv of 55"']
    content = "text\tlabel\n" + "".join(f"{text}\tx\n" for text in [*texts, '"say ""hi"""'])
    assert [row.text for row in read(content, "a.tsv").rows] == [*texts, 'say "hi"']
