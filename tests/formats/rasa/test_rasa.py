from godel.cli.intake import intake_as_json, say_intake
from godel.formats import read_examples
from godel.formats.columns import Columns
from godel.service import edit
from tests.formats.samples import RASA, lists, marks, reasons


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
    assert reasons(reading) == [(11, "an example must start with a dash"), (31, "the intent has no examples")]
    assert reasons(reading, "arguments_left_out") == [(9, "person 'Cy' overlaps firm 'Cy'; keep one of them")]


def nlu(*examples, intent="go"):
    return f"nlu:\n- intent: {intent}\n  examples: |\n" + "".join(f"    - {one}\n" for one in examples)


def test_marks_in_each_spelling_give_arguments_values_and_lists(read):
    reading = read(RASA, "nlu.yml")
    assert marks(reading) == [
        [("person", "Ana")],
        [("person", "my mum", "mother")],
        [("person.payee", "Bo")],
        None,
        [],
        [("how", "ahead")],
        [],
        [],
    ]
    people = ("open", {"Ana": set(), "mother": {"my mum", "mum"}})
    assert lists(reading) == {"person": people, "code": ("open", {}, r"\d{4}")}


def test_offsets_hold_in_any_script_and_spacing(read):
    examples = '  👩‍🚀  to [Cafe\u0301  Noir ](at) by [two][{"entity": "n", "value": 2}]', "去[北京](to)吧"
    assert marks(read(nlu(*examples), "a.yml")) == [[("at", "Café Noir"), ("n", "two", 2)], [("to", "北京")]]


def test_a_bare_text_has_no_entities_only_if_some_file_marks_them(save):
    bare, marked = save("a.yml", nlu("hi", intent="greet")), save("b.yml", nlu("to [NYC](city)"))
    synonyms = save("c.yml", "nlu:\n- synonym: New York\n  examples: '- nyc'\n- synonym: x\n  examples: '- y'\n")
    assert marks(read_examples([bare], Columns())) == [None]
    reading = read_examples([synonyms, bare, marked], Columns())
    assert marks(reading) == [[], [("city", "NYC")]]
    assert lists(reading) == {"city": ("open", {"New York": {"nyc"}})}
    assert [reason[:27] for _, reason in reading.arguments_left_out] == ["no entity has the value 'x'"]


def test_what_cannot_be_used_is_reported_with_its_line_and_the_route_stays(save, empty, capsys):
    examples = (
        "to [Oslo]{entity: city}",
        "to [ ](city) now",
        'to [Rome]{"role": "to"}',
        '[a]{"entity": "b", "group": 1}',
    )
    say_intake(intake := edit.add(empty, [save("a.yml", nlu(*examples) + "- regex: r\n  examples: '- (a'\n")]))
    assert intake.added == 4
    causes = {4: "is not JSON", 5: "marks nothing", 6: "has no name", 9: "no regular expression"}
    reported = intake_as_json(intake)["arguments_left_out"]
    assert [one["line"] for one in reported if causes[one["line"]] in one["reason"]] == list(causes)
    said = capsys.readouterr().out
    assert "a.yml line 5: city at " in said and "1 of them are read without their groups" in said


def test_a_rasa_project_gives_its_training_data_and_one_line_on_the_rest(save, tmp_path, empty, capsys):
    save("bot/data/nlu.yml", "nlu:\n- intent: greet\n  examples: |\n    - hi\n- lookup: city\n")
    save("bot/data/stories.yml", "stories:\n- story: a\n")
    save("bot/domain.yml", "intents: [greet]\n")
    for name in (".gitignore", "README.md", "data/lookups/city.txt", "tests/test_nlu.yml"):
        save(f"bot/{name}", RASA)
    say_intake(intake := edit.add(empty, [tmp_path / "bot"]))
    assert capsys.readouterr().out.splitlines()[1:] == [
        "Added 1 example, 1 new route (import 1).",
        "Left out 6 files with no examples to learn, which --json lists.",
    ]
    listed = sorted(row["file"].rpartition("/")[2] for row in intake_as_json(intake)["left_out"])
    assert listed == [".gitignore", "README.md", "city.txt", "domain.yml", "stories.yml", "tests"]
