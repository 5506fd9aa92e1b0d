"""Skills and applications as tools."""

import asyncio
import json
from contextlib import ExitStack, closing

import pytest
from mcp import types

from godel.gateway.gateway import Gateway
from godel.service.submissions import approve, submit
from godel.store import Store
from godel.trials.adopter import Adopter
from tests.gateway.agents import agent_at
from tests.mcp_servers import eventually, noted


def test_a_cancelled_skill_calls_no_further_tool(home, tmp_path):
    (home / "godel.toml").write_text('[tools]\nservers = "mcp.json"\nread_only = ["mail__search", "files__search"]\n')
    (tmp_path / "both.py").write_text('def run(act):\n    call("mail__search", act=act)\n    call("files__search")\n')
    with Store(home) as store:
        assert submit(store, "skill", tmp_path / "both.py", arguments={"act": ""}).outcome == "adopted"
    in_the_trial = noted(home, "files", "call")

    async def cancel(gateway):
        call = asyncio.create_task(gateway.call("skill_both", {"act": "wait"}))
        await asyncio.to_thread(eventually, lambda: {"act": "wait"} in noted(home, "mail", "arguments"))
        call.cancel()
        await asyncio.wait([call])
        (home / "open").touch()

    with closing(Gateway(home)) as gateway:
        asyncio.run(cancel(gateway))  # It waits for the skill's thread.
    assert noted(home, "files", "call") == in_the_trial


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_client_is_told_when_a_program_comes_and_goes(home, tmp_path, monkeypatch, mode):
    monkeypatch.setattr("godel.gateway.stdio._LOOK_FOR_ADOPTIONS_SECONDS", 0.02)
    file = tmp_path / "files__halve.py"
    file.write_text('def run(number, by=2):\n    """Divide a number in half."""\n    return number / by\n')
    with agent_at(home, mode) as agent, Store(home) as store, ExitStack() as stack:
        if mode == "auto":
            stack.enter_context(agent.portal.wrap_async_context_manager(agent.client.listen(tools_list_changed=True)))
        assert len(agent.listed()) == 2
        assert submit(store, "skill", file, arguments={"number": 4}).outcome == "adopted"
        eventually(lambda: [m for m in agent.heard if isinstance(m, types.ToolListChangedNotification)])
        (skill,) = list(agent.listed().values())[2:]
        assert "__" not in skill.name and skill.input_schema["required"] == ["number"]
        assert agent.find("what is half of ninety")[0] == skill.name
        assert agent.call(skill.name, number=9).content[0].text == "4.5"
        assert "ZeroDivisionError" in agent.use(skill.name, number=9, by=0).content[0].text
        Adopter(store).rollback(None)
        eventually(lambda: len([m for m in agent.heard if isinstance(m, types.ToolListChangedNotification)]) == 2)
        assert len(agent.listed()) == 2 and agent.call(skill.name, number=9).is_error


def test_an_applications_commands_are_tools_and_those_past_the_list_can_be_found(home, tmp_path, monkeypatch):
    monkeypatch.setattr("godel.gateway.stdio._MOST_PROGRAMS_LISTED", 1)
    source, contract = tmp_path / "tally.py", tmp_path / "tally.json"
    source.write_text(
        'def add(by):\n    write("n", total() + by)\n\ndef total():\n    return read("n") or 0\n',
    )
    calls = [{"command": "add", "arguments": {"by": 2}}, {"command": "total", "returns": 2}]
    contract.write_text(json.dumps({"name": "tally", "description": "Keeps a running count.", "examples": calls}))
    with Store(home) as store, agent_at(home) as agent:
        submit(store, "app", source, contract=contract)
        assert len(agent.listed()) == 2
        approve(store, "tally")
        assert list(agent.listed())[2:] == ["app_tally-add"]
        assert not agent.use("app_tally-add", by=5).is_error
        assert agent.find("what is the tally's total")[0] == "app_tally-total"
        assert agent.call("app_tally-total").content[0].text == "5"
