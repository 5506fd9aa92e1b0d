import json
import math
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from godel import BadInput, Skills
from godel.cli import app_for
from godel.programs.tools import Toolbox
from godel.sandbox.process import PowerFailed
from godel.settings import ToolSettings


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


def test_what_a_tool_prints_stays_out_of_the_json(home, tmp_path):
    (home / "godel.toml").write_text('[tools]\nread_only = ["say"]\nfunctions = { say = "builtins:print" }')
    (tmp_path / "loud.py").write_text("def run(): return call('say', end='noise')")
    for arguments in (["submit", "loud.py"], ["run", "loud"]):
        done = CliRunner().invoke(app_for([]), ["skill", *arguments, "--json", "--home", str(home)])
        assert done.exit_code == 0 and json.loads(done.stdout) and "noise" in done.stderr
