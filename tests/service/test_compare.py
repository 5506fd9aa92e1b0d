import cProfile
import json
import pstats
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from godel import BadInput, compare
from godel.cli import app_for
from tests.helpers import write_csv


def sides(fixed, broken, same=20, **columns):
    """Each column is a function of the row's position."""
    marks = [("off", "on")] * fixed + [("on", "off")] * broken + [("on", "on")] * same
    shared = [{"label": "on"} | {name: value(at) for name, value in columns.items()} for at in range(len(marks))]
    return [[row | {"prediction": mark[side]} for row, mark in zip(shared, marks, strict=True)] for side in (0, 1)]


def noes(result):
    return [verdict.judge for verdict in result.verdicts if not verdict.passed]


def word(number):
    return "w" * (number + 1)


def as_files(tmp_path, *both):
    return [
        str(write_csv(tmp_path / f"{at}.csv", [row.values() for row in rows], rows[0])) for at, rows in enumerate(both)
    ]


@pytest.mark.parametrize(
    ("fixed", "broken", "options", "refusers"),
    [
        (6, 0, {}, []),
        (5, 0, {}, ["paired"]),
        (0, 0, {}, ["paired"]),
        (4, 10, {}, ["paired", "no_harm"]),
        (12, 3, {}, ["paired"]),
        (12, 3, {"level": 0.05}, []),
        (0, 4, {"no_harm_only": True}, []),
        (4, 10, {"no_harm_only": True}, ["no_harm"]),
    ],
)
def test_the_judges_decide(fixed, broken, options, refusers):
    result = compare(*sides(fixed, broken), **options)
    assert (noes(result), result.passed, bool(result)) == (refusers, not refusers, not refusers)
    assert (len(result.fixed), len(result.broken)) == (fixed, broken)
    assert (result.accuracy_before, result.accuracy_after) == tuple((20 + n) / result.rows for n in (broken, fixed))


def test_a_family_counts_once():
    def timer(at):
        return f"Set a timer for {at} minutes"

    assert noes(compare(*sides(12, 0, family=lambda at: at // 6))) == ["paired"]
    assert compare(*sides(12, 0, text=timer)).families == 1
    assert compare(*sides(12, 0, text=timer, family=str)).passed
    assert compare(*sides(12, 0, text=word)).passed


@pytest.mark.parametrize("no_harm_only", [False, True])
def test_one_broken_pin_in_either_file_refuses(no_harm_only):
    before, after = sides(30, 2)
    after[31]["pinned"] = True
    result = compare(before, after, no_harm_only=no_harm_only)
    assert noes(result) == ["pinned"]
    assert [(change.row, change.pinned) for change in result.broken] == [(32, True), (31, False)]
    before[31]["prediction"] = None
    result = compare(before, after, no_harm_only=no_harm_only)
    assert result.passed
    assert "1 wrong both before and after" in result.verdicts[-1].reason


@given(st.permutations(range(12)), st.sampled_from(["id", "text"]))
def test_the_order_of_rows_with_a_key_changes_nothing(order, key):
    before, after = sides(5, 3, 4, **{key: word})
    result = compare(before, (after[at] for at in order))
    assert (result, result.paired_by) == (compare(before, after), key)


def test_repeated_texts_pair_by_label():
    rows = [{"text": "play", "label": label, "prediction": "music"} for label in ("music", "video", "music")]
    result = compare(rows, [rows[1] | {"text": " Play"}, rows[0], rows[2] | {"prediction": ""}])
    assert ([change.row for change in result.broken], result.fixed) == ([3], [])


@pytest.mark.parametrize("abstention", [None, "", " ", float("nan"), "oos"])
def test_abstaining_is_right_only_where_no_route_fits(abstention):
    before = [{"label": label, "prediction": "on"} for label in ("on", None, "oos")]
    result = compare(before, [row | {"prediction": abstention} for row in before], none_label="oos")
    assert ([c.row for c in result.broken], [c.row for c in result.fixed], result.notes) == ([1], [2, 3], [])


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        (["Get Weather", "timer", None], "before row 1 predicts 'Get Weather', but the label is spelled 'get_weather'"),
        (["get_weather", "timer", "None"], "before row 3 predicts 'None'.*leave it empty"),
        ([0, 1, None], "no prediction of before is a label"),
    ],
)
def test_another_spelling_does_not_pass_for_a_worse_model(answers, cause):
    after = [{"label": label, "prediction": label} for label in ("get_weather", "timer", None)]
    with pytest.raises(BadInput, match=cause):
        compare([row | {"prediction": answer} for row, answer in zip(after, answers, strict=True)], after)


def test_a_row_is_read_in_few_calls(tmp_path):
    files = as_files(tmp_path, *sides(50, 50, 900, id=str, text=lambda at: f"set a timer for {at} minutes"))
    compare(*files)
    profile = cProfile.Profile()
    assert profile.runcall(compare, *files).rows == 1_000
    assert pstats.Stats(profile).total_calls < 140 * 1_000


def test_a_blank_label_means_abstain_only_when_declared():
    rows = [{"id": 1, "label": "", "prediction": ""}]
    with pytest.raises(BadInput, match="before row 1 has no label"):
        compare(rows, rows)
    assert compare(rows, rows, none_label="").accuracy_after == 1
    with pytest.raises(BadInput, match="add an id or a text"):
        compare([{"label": "", "prediction": ""}], rows, none_label="")


def test_numbers_and_truths_match_however_they_were_written(tmp_path):
    import numpy as np

    (tmp_path / "a.csv").write_text(
        'id,label,prediction,pinned\n1.0,1,1.000e+00,1.0\n2,TRUE,True,\n3,"0,00",0,\n4,1.10,1.1,\n'
    )
    values = [np.int64(1), np.True_, np.float32(0), "1.10"]
    result = compare(tmp_path / "a.csv", [{"id": at, "label": v, "prediction": v} for at, v in enumerate(values, 1)])
    assert (result.accuracy_before, result.accuracy_after) == (0.75, 1)
    assert result.notes == ["before has predictions that are no row's label, and count as wrong: '1.1' (1)"]
    assert result.verdicts[-1].reason.startswith("1 pinned")


@pytest.mark.parametrize(
    ("columns", "edit", "cause"),
    [
        ("id", {"id": "x"}, "before row 2 has the id 'ww', and no row of after"),
        ("id", {"id": "w"}, "after row 1 and after row 2 have the same id 'w'"),
        ("id", {"id": ""}, "after row 2 has no id"),
        ("id", {"label": "off"}, "pair by id, but the label is 'on' in one and 'off'"),
        ("id text", {"text": "x"}, "the text is 'ww' in one and 'x'"),
        ("id family", {"family": "x"}, "the family is 'ww' in one and 'x'"),
        ("text", {"text": "w"}, "before row 2 has the text 'ww'"),
        ("text", {"label": None}, "the label is 'on' in one and null"),
        ("", {"label": "off"}, "pair by order.*add an id column"),
        ("", {"pinned": "maybe"}, "pinned is 'maybe'"),
        ("", {"prediction": ["on"]}, "the prediction is a list"),
        ("", {"text": "x" * 20_001}, "the limit is 20,000"),
    ],
)
def test_a_row_that_does_not_pair_or_cannot_be_read_is_named(columns, edit, cause):
    before, after = sides(1, 1, 1, **dict.fromkeys(columns.split(), word))
    after[1] |= edit
    with pytest.raises(BadInput, match=cause):
        compare(before, after)


@pytest.mark.parametrize(
    ("after", "options", "cause"),
    [
        (sides(0, 0, 2)[0], {}, "the rows number 1 before and 2 after"),
        ([], {}, "after holds no predictions"),
        (["on"], {}, "after row 1 is a str"),
        (None, {}, "after is a NoneType"),
        ([{"label": "on", "guess": "on"}], {}, "no prediction column.*--prediction-column"),
        ("missing.csv", {}, "cannot be read"),
        *((sides(0, 0, 1)[0], {"level": level}, "above 0 and below 1") for level in (0, 5, float("nan"))),
    ],
)
def test_bad_input_is_refused(after, options, cause):
    with pytest.raises(BadInput, match=cause):
        compare(sides(0, 0, 1)[0], after, **options)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "\ufeffRun 7\r\n\r\nText;Intent;Prediction;score\r\ndim;on;;0,1\r\n;;;\r\nlight;on;on;0,9\r\n"),
        ("a.tsv", "\tlabel\tprediction\ttext\n0\ton\t\tdim\n1\ton\t on \tlight\n"),
        ("a.jsonl", '{"text":"dim","label":"on","prediction":null}\n\n{"prediction":"on","label":"on","text":"light"}'),
    ],
)
def test_files_are_read_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    before = [{"text": text, "label": "on", "prediction": "on"} for text in ("light", "dim")]
    result = compare(before, tmp_path / name)
    assert ([(c.text, c.after) for c in result.broken], result.rows) == ([("dim", None)], 2)


def test_a_workbook_pairs_with_a_json_array(tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for row in (["id", "label", "prediction"], [1, 7, None], [2, 8, 8.0]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    (tmp_path / "b.json").write_text(json.dumps([{"id": n, "label": n + 6.0, "prediction": 7} for n in (2, 1)]))
    result = compare(tmp_path / "a.xlsx", tmp_path / "b.json")
    assert ([c.id for c in result.fixed], [c.id for c in result.broken]) == (["1"], ["2"])


def test_a_row_that_is_left_out_is_named():
    before, after = sides(0, 0, 2)
    del after[1]["prediction"]
    with pytest.raises(BadInput, match="after row 2 was left out: it has no prediction"):
        compare(before, after)
    assert compare(before[:1], after).notes == ["after row 2 was left out: it has no prediction"]


def test_the_command_lists_changes_as_text_and_exits_for_ci(tmp_path):
    files = as_files(tmp_path, *sides(17, 18, text=lambda at: f"\x1b[2J{word(at)}"))
    refused = CliRunner().invoke(app_for([]), ["compare", *files], color=True)
    assert refused.exit_code == 1
    assert 'row 1 "\\x1b[2Jw": off -> on' in refused.stdout
    assert "and 3 more, which --json lists" in refused.stdout
    allowed = CliRunner().invoke(app_for([]), ["compare", *files, "--no-harm-only", "--json"])
    assert (allowed.exit_code, len(json.loads(allowed.stdout)["broken"])) == (0, 18)


def test_it_needs_no_workspace_and_no_encoder(tmp_path):
    files = as_files(
        tmp_path, *([{"label": r["label"], "intent": r["prediction"]} for r in rows] for rows in sides(6, 0))
    )
    command = ["compare", *files, "--prediction-column", "intent"]
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "godel", *command], capture_output=True, text=True)
    modules = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, modules & {"typer", "tokenizers", "onnxruntime"}) == (0, {"typer"})


@pytest.mark.parametrize(
    ("role", "right", "wrong"),
    [
        ("arguments", {"people": 4}, {"people": "4"}),
        ("entities", [{"entity": "people", "start": 4, "end": 8}], [{"entity": "people", "start": 0, "end": 8}]),
    ],
)
def test_a_whole_call_is_right_only_with_its_arguments(role, right, wrong, save):
    def side(found):
        return [{"label": "book", "prediction": "book", role: right, f"predicted_{role}": found}] * 6

    result = compare(save("before.json", side(wrong)), side(right))
    assert (result.passed, result.whole_calls, result.accuracy_before) == (True, 6, 0)
    assert (result.fixed[0].arguments_before, result.fixed[0].arguments_after) == (wrong, right)
    assert compare(side(right), side(None)).accuracy_after == 0
    routes_only = [{"label": "book", "prediction": "book", role: right}] * 6
    assert "only routes" in compare(routes_only, routes_only).notes[0]
    with pytest.raises(BadInput, match="not held to the same arguments"):
        compare(side(wrong), routes_only)
