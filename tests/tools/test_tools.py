import json
import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from godel import BadInput, Skills
from godel.cli import app_for
from godel.programs.powers import Powers
from godel.sandbox.limits import SKILL_LIMITS
from godel.sandbox.process import PowerFailed, Sandbox
from godel.settings import ToolSettings
from godel.tools.toolbox import Toolbox
from tests.helpers import command, program, submit, verdict


@pytest.fixture(autouse=True)
def _own_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_a_tools_file_imports_its_neighbours_and_is_run_once_whatever_the_threads(empty):
    (empty.home / "neighbour_of_mine.py").write_text("runs = []")
    (empty.home / "mine.py").write_text(
        "import time, neighbour_of_mine as n\nn.runs.append(time.sleep(0.05))\ndef count(): return len(n.runs)\n"
    )
    boxes = [Toolbox(empty, ToolSettings(functions={"count": "mine.py:count"})) for _ in range(3)]
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(lambda tools: tools.call("count", {}), boxes)) == [1, 1, 1]


def test_a_tool_that_exits_fails_alone(empty):
    (empty.home / "script.py").write_text("raise SystemExit(2)")
    tools = Toolbox(empty, ToolSettings(functions={"leave": "sys:exit", "script": "script.py:main"}))
    with pytest.raises(PowerFailed, match="SystemExit"):
        tools.call("leave", {})
    with pytest.raises(BadInput, match="cannot be imported"):
        tools.call("script", {})


def test_a_compiled_function_can_be_registered_and_only_true_means_read_only(empty):
    skills = Skills(empty.home)
    skills.register(math.isclose)
    skills.register(round)
    tools = Toolbox(empty, ToolSettings())
    assert (tools.call("isclose", {"a": 1, "b": 2}), tools.call("round", {"number": 1.2})) == (False, 1)
    with pytest.raises(BadInput, match="True or False"):
        skills.register(round, read_only="no")


def test_a_tool_that_hangs_ends_the_run_and_keeps_no_process_alive(home, store):
    (home / "slow.py").write_text("import time\ndef nap(seconds): time.sleep(seconds)\n")
    settings = '[tools]\nread_only = ["nap"]\nfunctions = { nap = "slow.py:nap" }\n'
    stubborn = (
        "def run(s):\n    while True:\n        try: return call('nap', seconds=s)\n        except ToolError: pass\n"
    )
    (home / "godel.toml").write_text(settings)
    name = submit(store, stubborn, arguments={"s": 0}).proposal
    (home / "godel.toml").write_text(f"{settings}seconds = 0.05\n")
    done = subprocess.run(command(home, "skill", "run", name, "s:=600"), capture_output=True, text=True, timeout=120)
    assert done.returncode == 1 and "nap gave no answer in 0.05 s" in done.stderr
    assert "raise tools.seconds" in verdict(submit(store, stubborn, arguments={"s": 600}), "runs").reason


def test_a_tool_may_keep_a_connection_that_belongs_to_one_thread(empty):
    (empty.home / "kept.py").write_text(
        "import sqlite3\ndb = sqlite3.connect(':memory:')\ndef one(): return db.execute('SELECT 1').fetchone()[0]\n"
    )
    settings = ToolSettings(functions={"one": "kept.py:one"})
    assert [Toolbox(empty, settings).call("one", {}) for _ in range(3)] == [1, 1, 1]
    tools = Toolbox(empty, settings, {"one": lambda: empty.db.execute("SELECT 2").fetchone()[0]})
    assert tools.call("one", {}) == 2


def test_what_a_tool_prints_stays_out_of_the_json(home, tmp_path):
    (home / "godel.toml").write_text('[tools]\nread_only = ["say"]\nfunctions = { say = "builtins:print" }')
    (tmp_path / "loud.py").write_text("def run(): return call('say', end='noise')")
    for arguments in (["submit", "loud.py"], ["run", "loud"]):
        done = CliRunner().invoke(app_for([]), ["skill", *arguments, "--json", "--home", str(home)])
        assert done.exit_code == 0 and json.loads(done.stdout) and "noise" in done.stderr


@pytest.mark.parametrize("nap", [0.02, 30])
def test_a_run_ends_at_its_own_limit_however_short_its_calls(empty, nap):
    (empty.home / "naps.py").write_text("import time\ndef nap(seconds): time.sleep(seconds)\n")
    settings = ToolSettings(functions={"nap": "naps.py:nap"}, read_only=("nap",), run_seconds=0.2)
    skill = program(
        f"def run():\n    while True:\n        try: call('nap', seconds={nap})\n        except Exception: pass"
    )
    with Sandbox(skill, SKILL_LIMITS) as sandbox:
        failure = sandbox.call("run", {}, Powers(skill, Toolbox(empty, settings)).by_name()).failure
    assert "the run passed 0.2 s" in failure and Toolbox(empty, ToolSettings()).run_seconds == 600
