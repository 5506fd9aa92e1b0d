import os
import pty
import sqlite3
import subprocess
import sys

import pytest
from filelock import FileLock

from godel import Decision
from tests.helpers import SMALL, command, godel, godel_json, write_csv


def contents(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file() and path.suffix != ".lock"}


def assert_refused(done, cause):
    assert (done.returncode, done.stdout) == (2, "")
    (line,) = done.stderr.splitlines()
    assert cause in line


def test_a_day_of_use(tmp_path):
    home, rows = tmp_path / "new", [*SMALL, ("who are you", "oos"), ("sure", "yes"), ("nothing", "None")]
    assert godel(home, "init", write_csv(tmp_path / "a.csv", rows), "--none-label", "oos").returncode == 0
    assert home.stat().st_mode & 0o077 == 0
    (status,) = godel_json(home, "status")
    assert (status["routes"], status["examples"], status["test_reads"]) == (6, 35, 0)

    (tmp_path / "requests.txt").write_bytes(b"\xef\xbb\xbfis it raining\r\n\r\nplay a tune\r\n")
    decisions = godel_json(home, "route", "--file", tmp_path / "requests.txt")
    assert [decision["route"] for decision in decisions] == ["weather", None, "music"]
    assert godel(home, "route", "--file", "-", input="is it raining\n").stdout.startswith("weather (")
    assert (
        set(decisions[0])
        == set(Decision.model_fields)
        > {"route", "best", "confidence", "confident", "alternatives", "variant"}
    )
    assert decisions[0]["variant"] == status["variant"]

    assert "If you meant weather" in godel(home, "teach", "is it foggy", "wether").stdout
    assert godel(home, "routes", "remove", "wether").returncode == 0
    assert godel_json(home, "pin", "hello there", "oos")[0]["route"] is None
    (added,) = godel_json(home, "add", write_csv(tmp_path / "b.csv", [("is it foggy", "weather")]), "--now")
    assert added["refit"]["outcome"] == "adopted"
    assert godel_json(home, "rollback")[0]["variant"] == status["variant"]
    ledger = godel_json(home, "ledger")
    assert [(line["number"], line["outcome"]) for line in ledger] == [
        (1, "adopted"),
        (2, "adopted"),
        (3, "rolled_back"),
    ]
    assert "no_drift" in godel(home, "show", 2).stdout
    assert godel(home, "verify").returncode == 0
    assert "is it foggy,weather" in godel(home, "export").stdout


def test_the_same_files_give_the_same_variant(home, tmp_path):
    (made,) = godel_json(tmp_path / "again", "init", write_csv(tmp_path / "a.csv", SMALL))
    assert made["variant"] == godel_json(home, "status")[0]["variant"]


def test_init_shows_progress_on_a_terminal(tmp_path):
    reader, terminal = pty.openpty()
    arguments = command(tmp_path / "new", "init", write_csv(tmp_path / "a.csv", SMALL))
    with subprocess.Popen(arguments, stderr=terminal, stdout=terminal, env=os.environ | {"TERM": "xterm"}):
        shown = b""
        while b"On your examples" not in shown and b"godel:" not in shown and b"Traceback" not in shown:
            shown += os.read(reader, 65536)
    assert b"fitting" in shown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["init", "good.csv"], "is a workspace already"),
        (["add", "good.csv", "bad.csv"], "no label column"),
        (["add", "absent.csv"], "absent.csv cannot be read"),
        (["undo", "7"], "there is no import 7"),
        (["accept", "0"], "there is no import 0"),
        (["undo", "1"], "no route would have an example"),
        (["routes", "merge", "music", "music"], "merged into itself"),
        (["eval", "good.csv"], "names a route"),
        (["route"], "either a request or --file"),
        (["teach", "", "music"], "text is empty"),
        (["pin", "hi", "musik"], "did you mean 'music'"),
        (["forget", "never said"], "no such text"),
        (["routes", "rename", "music", "timer"], "is taken"),
        (["show", "99"], "no line 99"),
        (["rollback"], "nothing to roll back"),
        (["night", "--axis", "luck"], "no axis 'luck'"),
        (["night", "--for", "soon"], "such as 90s"),
        (["export", "good.csv"], "exists already"),
        (["status", "--bogus"], "--bogus"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(home, tmp_path, arguments, cause):
    write_csv(tmp_path / "good.csv", [("new text", "new route")])
    write_csv(tmp_path / "bad.csv", [("a", "b")], ("text", "tool"))
    before = contents(home)
    assert_refused(godel(home, *arguments), cause)
    assert contents(home) == before


def test_a_first_use_without_the_network_leaves_nothing(tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "no models")}
    done = godel(tmp_path / "a/new", "init", write_csv(tmp_path / "a.csv", SMALL), env=offline)
    assert_refused(done, "could not be downloaded")
    assert not (tmp_path / "a").exists()


def test_a_second_night_is_refused_and_nothing_else_is(home):
    with FileLock(home / "night.lock"):
        assert_refused(godel(home, "night", "--now"), "another night is running")
        assert godel(home, "teach", "is it foggy", "weather").returncode == 0


def test_a_workspace_from_a_newer_version_is_refused(home):
    sqlite3.connect(home / "godel.db").execute("PRAGMA user_version = 99").connection.close()
    assert_refused(godel(home, "status"), "upgrade godel")


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("godel.toml", "[gate]\nidle_minute = 3\n", "gate.idle_minute is not a known name"),
        ("godel.toml", '[gate]\nstart = "25:00"\n', "gate.start is '25:00'"),
        ("godel.toml", "profile = \n", "not valid TOML"),
        ("ray_config.yaml", "num_cpus: 0\n", "num_cpus is 0"),
    ],
)
def test_a_bad_setting_is_named(home, file, content, cause):
    (home / file).write_text(content)
    assert_refused(godel(home, "night"), cause)


def test_terminal_escapes_in_a_name_stay_text(home):
    godel(home, "teach", "hello", "\x1b]0;owned\x07[red]")
    assert "\\x1b]0;owned\\x07[red]" in godel(home, "routes").stdout


@pytest.mark.parametrize("arguments", [["next"], ["status"], ["ledger"], ["--help"], ["night"]])
def test_light_commands_load_neither_ray_nor_an_encoder(home, arguments):
    (home / "godel.toml").write_text("[gate]\nidle_minutes = 1e9\nstart = 00:00:00\nend = 00:00:00.000001\n")
    done = subprocess.run([sys.executable, "-X", "importtime", *command(home, *arguments)[1:]], capture_output=True)
    modules = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert done.returncode == 0
    assert "typer" in modules
    assert not modules & {"ray", "onnxruntime", "numpy", "scipy", "torch"}


def test_a_missed_night_is_shown_with_its_reason(home):
    (home / "godel.toml").write_text("[gate]\nstart = 00:00:00\nend = 00:00:00.000001\n")
    assert "the gate is shut" in godel(home, "night").stdout
    (night,) = godel_json(home, "status")[0]["nights"]
    assert night["missed"]
    assert "quiet window" in night["reason"]


def test_the_demo_tells_its_whole_story(tmp_path):
    told = subprocess.run([sys.executable, "-m", "godel", "demo", "--home", "kept"], capture_output=True, text=True)
    assert told.returncode == 0, told.stderr
    lines = [(line["axis"], line["outcome"]) for line in godel_json(tmp_path / "kept", "ledger")]
    assert {("refit", "adopted"), ("refit", "refused"), ("adapter", "refused"), ("rollback", "rolled_back")} <= set(
        lines
    )
    assert {("skill", "adopted"), ("skill", "refused")} <= set(lines) and "NO   repeats" in told.stdout
    assert "Import 2 is now held" in told.stdout
    assert "tyres take 5 bar" in told.stdout and "0 problems" in told.stdout
    assert not (tmp_path / ".godel").exists()
