"""Skills and applications as tools."""

import asyncio
import json
from contextlib import ExitStack, closing

import pytest
from mcp import types

from godel import BadInput, Router
from godel.gateway.gateway import Gateway
from godel.service.skills import record_file
from godel.service.submissions import approve, list_programs, submit
from godel.store import Store
from godel.trials.adopter import Adopter
from tests.gateway.agents import FILES, agent_at, switch_off
from tests.helpers import one_turn
from tests.mcp_servers import eventually, noted, plain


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


def test_a_program_whose_tool_is_switched_off_or_gone_is_neither_offered_nor_started(home, tmp_path):
    (home / "godel.toml").write_text('[tools]\nservers = "mcp.json"\nread_only = ["mail__search", "files__search"]\n')
    (tmp_path / "both.py").write_text('def run():\n    for s in "mail", "files": call(s + "__search")\n')
    (tmp_path / "any.py").write_text("def run(tool):\n    return call(tool)\n")
    (tmp_path / "app.py").write_text('def look(): inner()\ndef inner(): call("files__search")\ndef idle(): pass\n')
    contract, calls = tmp_path / "app.json", [{"command": "look"}, {"command": "idle", "returns": None}]
    contract.write_text(json.dumps({"name": "desk", "description": "A desk.", "examples": calls}))
    with Store(home) as store, agent_at(home) as agent, Router(home) as router:
        submit(store, "skill", tmp_path / "both.py")
        with pytest.raises(BadInput, match="adopted already"):
            submit(store, "skill", tmp_path / "both.py")
        router.teach("look everywhere", "both")
        submit(store, "skill", tmp_path / "any.py", arguments={"tool": "files__search"})
        submit(store, "app", tmp_path / "app.py", contract=contract)
        approve(store, "desk")
        everything, calls = set(agent.listed()), noted(home, "mail", "call") + noted(home, "files", "call")

        def assert_withheld(reason):
            assert router.route("look everywhere").route is None
            assert not {"skill_both", "app_desk-look"} & set(agent.find("skill_both", count=20))
            assert everything - set(agent.listed()) == {"skill_both", "app_desk-look"}
            assert reason in agent.call("skill_both").content[0].text and agent.call("app_desk-look").is_error
            assert agent.call("skill_any", tool="files__search").is_error
            assert [info.name for info in list_programs(store, "skill") if info.not_offered] == ["both"]
            assert noted(home, "mail", "call") + noted(home, "files", "call") == calls

        switch_off(home, "files", "search")
        assert_withheld("switches off 'search'")
        switch_off(home, "files")
        assert set(agent.listed()) == everything and router.route("look everywhere").route == "both"
        plain(home, "files", FILES[:3])
        agent.call("files__read_file", act="announce")
        calls.append("read_file")
        eventually(lambda: "skill_both" not in agent.listed())
        assert_withheld("has no tool 'search'")


def test_a_replay_comes_after_its_tool_unless_it_is_named(home, tmp_path):
    (home / "godel.toml").write_text('[tools]\nservers = "mcp.json"\nread_only = ["mail__search", "files__search"]\n')
    requests, calls = (
        ("my usual", "the usual round", "usual checks"),
        [{"tool": f"{s}__search"} for s in ("mail", "files")],
    )
    (tmp_path / "log.json").write_text(json.dumps([{"request": r, "calls": calls, "success": True} for r in requests]))
    with Store(home) as store, closing(Gateway(home)) as gateway:
        record_file(store, tmp_path / "log.json")
        skill = f"skill_{one_turn(store, 'skill').proposal}"
        found = [tool["name"] for tool in gateway.find("for requests like my usual", 20)]
        assert found[found.index(skill) - 1].endswith("__search")
        assert gateway.find(skill, 1)[0]["name"] == skill
