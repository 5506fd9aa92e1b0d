import os
import pty
import re
import subprocess
import termios
import time

from godel.store import Store
from godel.store.tables import examples, traffic
from tests.helpers import command, godel, godel_json, one_refit, write_csv

TORN = ["play some rain sounds", "email me the forecast", "set a timer for this song"]
CLEAR = ["what is the weather forecast today", "play some rock music"]
PIZZA = [f"{verb} a {kind} pizza" for verb in ("order", "get me", "deliver") for kind in ("large", "cheese", "veggie")]


def observe(home, texts):
    (home.parent / "requests.txt").write_text("\n".join(texts))
    assert godel_json(home, "observe", home.parent / "requests.txt")[0]["new"] == len(texts)


def origins(home):
    with Store(home) as store:
        return {example.text: example.origin for example in examples.all_examples(store.db)}


def test_it_asks_about_the_least_sure_requests_and_marks_their_answers_as_chosen(home, tmp_path):
    observe(home, CLEAR + TORN + PIZZA)
    asked = [question["text"] for question in godel_json(home, "review", "-n", 3) if question["kind"] == "unsure"]
    assert asked[0] in TORN
    assert asked[1] not in CLEAR
    godel_json(home, "add", write_csv(tmp_path / "a.csv", [(asked[0], "music"), (CLEAR[0], "weather")]))
    godel_json(home, "teach", asked[1], "email")
    assert [origins(home)[text] for text in (*asked, CLEAR[0])] == ["question", "question", "file"]
    assert not set(asked) & {question["text"] for question in godel_json(home, "review")}


def test_a_cluster_of_unrouted_requests_is_shown_as_a_possible_route(home):
    observe(home, CLEAR + TORN + PIZZA)
    (cluster,) = godel_json(home, "review", "--clusters")
    assert cluster["requests"] == len(PIZZA)
    assert "A possible new route" in godel(home, "review").stdout


def test_a_held_label_is_asked_about_and_the_answer_replaces_it(assistant, tmp_path):
    text = "will it snow or rain this weekend"
    assert godel_json(assistant, "add", write_csv(tmp_path / "a.csv", [(text, "delete_file")]), "--now")[0]["refit"][
        "held"
    ]
    question = godel_json(assistant, "review")[0]
    assert (question["text"], question["kind"], question["label"]) == (text, "doubtful label", "delete_file")
    assert godel_json(assistant, "add", tmp_path / "a.csv", "--now")[0]["refit"] is None, "the same file is no answer"
    assert godel_json(assistant, "add", write_csv(tmp_path / "b.csv", [(text, "get_weather")]))[0]["relabelled"] == 1
    with Store(assistant) as store:
        assert one_refit(store).held == 0


def test_on_a_terminal_each_answer_is_one_key(home):
    observe(home, TORN + CLEAR)
    questions = godel_json(home, "review")
    keyboard, terminal = pty.openpty()
    with subprocess.Popen(command(home, "review"), stdin=terminal, stdout=terminal, stderr=terminal) as review:
        os.close(terminal)
        shown = b""
        for number, key in enumerate("2nsq", 1):
            while shown.count(b"[q] quit") < number:
                shown += os.read(keyboard, 4096)
            _when_it_reads_keys(keyboard)
            os.write(keyboard, key.encode())
    assert review.returncode == 0
    assert godel_json(home, "route", questions[0]["text"])[0]["route"] == questions[0]["choices"][1]
    assert godel_json(home, "route", questions[1]["text"])[0]["route"] is None
    assert {one["text"] for one in godel_json(home, "review")} == {one["text"] for one in questions[3:]}


def _when_it_reads_keys(keyboard):
    """A key typed before the terminal leaves line mode is thrown away."""
    for _ in range(3000):
        if not termios.tcgetattr(keyboard)[3] & termios.ICANON:
            return
        time.sleep(0.01)


def test_on_a_terminal_arguments_are_shown_and_their_marks_can_be_edited(orders):
    text = "book a table for two in Bern"
    with Store(orders) as store, store.writing():
        traffic.observe(store.db, [text], 9)
    keyboard, terminal = pty.openpty()
    with subprocess.Popen(command(orders, "review"), stdin=terminal, stdout=terminal, stderr=terminal) as review:
        os.close(terminal)
        shown = b""
        for awaited, times, keys in [(b"[q] quit", 1, None), (b"[q] quit", 2, b"e"), (b"(city)", 2, b"\x7f.to)\r")]:
            while shown.count(awaited) < times:
                shown += os.read(keyboard, 4096)
            _when_it_reads_keys(keyboard)
            os.write(keyboard, keys or re.search(rb"\[(\d)\] book_table", shown)[1])
    assert review.returncode == 0 and b'book_table people=2 city="Bern"' in shown
    with Store(orders) as store:
        (taught,) = [one for one in examples.all_examples(store.db) if one.text == text]
    assert (taught.origin, [mark.name for mark in taught.annotation.marks]) == ("question", ["people", "city.to"])
