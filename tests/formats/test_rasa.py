from godel.formats import read_examples
from godel.formats.columns import Columns
from tests.formats.samples import RASA, pairs, reasons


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
    assert reasons(reading) == [
        (11, "an example must start with a dash"),
        (22, "a synonym is not an intent"),
        (25, "a regex is not an intent"),
        (28, "a lookup is not an intent"),
        (31, "the intent has no examples"),
    ]


def test_a_rasa_project_gives_its_training_data_alone(save, tmp_path):
    save("bot/data/nlu.yml", "nlu:\n- intent: greet\n  examples: |\n    - hi\n")
    save("bot/data/stories.yml", "stories:\n- story: a\n")
    save("bot/domain.yml", "intents: [greet]\n")
    save("bot/tests/test_nlu.yml", RASA)
    reading = read_examples([tmp_path / "bot"], Columns())
    assert pairs(reading) == [("hi", "greet")]
    assert [place.file.name for place, _ in reading.left_out] == ["domain.yml", "tests", "stories.yml"]
