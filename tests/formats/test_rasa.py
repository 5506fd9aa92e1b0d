from godel.cli.intake import intake_as_json, say_intake
from godel.service import edit
from tests.formats.samples import RASA, reasons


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
