"""Starting the gateway, and finding and calling its servers' tools."""

import json
import os
import signal
import subprocess
from contextlib import closing

import pytest
from mcp import MCPError, StdioServerParameters

from godel import Router
from godel.errors import BadInput
from godel.gateway.gateway import Gateway, remember_servers
from godel.service import edit
from godel.settings import load_settings
from godel.store import Store
from godel.store.tables.examples import all_examples
from godel.store.tables.routes import all_routes
from tests.gateway.agents import FILES, FORECAST, MAIL, PICTURE, agent_at, connected, episodes, switch_off, write_both
from tests.helpers import command
from tests.mcp_servers import eventually, noted, plain, running, tool, write_servers


def examples_of(home, name):
    with Store(home) as store:
        routes = all_routes(store.db)
        return [e.text for e in all_examples(store.db) if routes[e.route].name == name]


def test_the_command_answers_before_it_has_a_workspace_then_makes_one(tmp_path):
    file, home = write_both(tmp_path, "gated"), tmp_path / "new"
    program, *arguments = command(home, "mcp", file.name, "--log")
    with connected(StdioServerParameters(command=program, args=arguments, env=dict(os.environ)), "legacy") as agent:
        assert agent.client.server_capabilities.tools.list_changed
        assert list(agent.listed()) == ["find_tools", "call_tool"]
        assert not (home / "godel.db").exists()
        (tmp_path / "open").touch()
        found = agent.found("show me what is in notes.txt")
        assert len(found) == 5 and FILES[0] | {"name": "files__read_file"} in found
        assert not agent.call("files__read_file", path="notes.txt").is_error
        assert not [message for message in agent.heard if isinstance(message, Exception)]  # A stray line of output.
    assert load_settings(home).tools.servers == str(file)
    assert [episode.request for episode in episodes(home)] == ["show me what is in notes.txt"]
    assert not running(tmp_path, "files") + running(tmp_path, "mail")
    with Store(home) as store:
        assert len(all_routes(store.db)) == 8 and not any(route.read_only for route in all_routes(store.db).values())


def test_a_signal_ends_the_servers_and_standard_output_holds_only_the_protocol(home):
    entries = json.loads((home / "mcp.json").read_text())["mcpServers"]
    write_servers(home, **entries, remote={"url": "https://example.invalid"})
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    hang = {"name": "call_tool", "arguments": json.dumps({"name": "mail__search", "arguments": {"act": "ignore"}})}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command(home, "mcp"), text=True, **pipes) as process:
        for id, (method, params) in enumerate({"initialize": hello, "tools/call": hang}.items()):
            message = {"jsonrpc": "2.0", "id": id, "method": method, "params": params}
            print(json.dumps(message), file=process.stdin, flush=True)
        eventually(lambda: noted(home, "mail", "call"))
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 128 + signal.SIGTERM
        assert {json.loads(line)["jsonrpc"] for line in process.stdout} == {"2.0"}
        assert "godel: server remote is not started: it has a url" in process.stderr.read()
    assert not running(home, "files") + running(home, "mail")


def test_a_file_is_remembered_beside_the_users_settings_and_a_bad_one_changes_nothing(tmp_path):
    home, file = tmp_path / "new", tmp_path / "mcp.json"
    with pytest.raises(BadInput, match="godel mcp FILE"):
        Gateway(home)
    file.write_text("{}")
    with pytest.raises(BadInput, match="no mcpServers"):
        remember_servers(home, file)
    assert not home.exists()
    home.mkdir()
    (home / "godel.toml").write_text('# Mine.\n[tools.functions]\nfind = "notes.py:find"\n')
    remember_servers(home, write_both(tmp_path))
    assert load_settings(home).tools.servers == str(file) and list(load_settings(home).tools.functions) == ["find"]
    assert "# Mine." in (home / "godel.toml").read_text()


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_results_and_errors_pass_through_whole(home, mode):
    whole = {"content": [{"type": "text", "text": "a"}, PICTURE], "structuredContent": {"n": 1}, "isError": True}
    with agent_at(home, mode) as agent:
        assert agent.find("email Ada that I am late")[0] == "mail__send_email"
        assert set(agent.find("search for a phrase", count=2)) == {"files__search", "mail__search"}
        result = agent.call("mail__search", result=whole | {"_meta": {"trace": 7}})
        assert result.model_dump(by_alias=True, exclude_none=True).items() >= whole.items()
        assert result.meta["trace"] == 7
        listing = agent.call("mail__search", result={"content": [], "structuredContent": [1]})
        assert listing.structured_content == ({"result": [1]} if mode == "legacy" else [1]) and not listing.is_error
        for given, sent in (('{"to": "Ada"}', {"to": "Ada"}), (None, {}), ("", {}), ("null", {})):
            assert not agent.use("call_tool", name="mail__search", arguments=given).is_error
            assert noted(home, "mail", "arguments")[-1] == sent
        assert len(agent.find("mail", count=None)) == 5
        refusals = {
            "arguments is": [agent.use("call_tool", name="mail__search", arguments=bad) for bad in ("{to", "[1]")],
            "there is no tool": [agent.call("nothing"), agent.call("other__search")],
            "request is missing": [agent.use("find_tools")],
            "count is 0": [agent.use("find_tools", request="mail", count=0)],
            "is empty": [agent.use("find_tools", request=" ")],
            "limit is 20,000": [agent.use("find_tools", request="x" * 20_001)],
        }
        for cause, results in refusals.items():
            assert all(result.is_error and cause in result.content[0].text for result in results)
        with pytest.raises(MCPError, match="not listed"):
            agent.use("mail__search")


def test_a_search_returns_each_tool_that_it_names_unless_the_file_keeps_it_off(home):
    with agent_at(home) as agent:
        named = ["files__list_folder", "mail__add_event", "files__delete_file"]
        assert agent.find("select:files__list_folder,add_event,mcp__files__delete_file", count=1) == named
        assert agent.find("email Ada, after list_folder and `add_event`.", count=3) == [*named[:2], "mail__send_email"]
        assert agent.find("search", count=1) == ["files__search", "mail__search"]
        assert agent.find("search my contacts for Ada's address", count=1) == ["mail__find_contact"]
        switch_off(home, "files", "delete_*")
        switch_off(home, "mail", "send_mail")
        answer = json.loads(agent.use("find_tools", request="files__delete_file mail__send_email").content[0].text)
        assert {one["name"] for one in answer["tools"]} == {"files__read_file", "files__list_folder", "files__search"}
        assert "did you mean send_email?" in answer["serversKeptOff"]["mail"]
        assert agent.call("files__delete_file").is_error and agent.call("mail__send_email").is_error
    assert not noted(home, "files", "call") + noted(home, "mail", "call")


def test_progress_and_cancellation_pass_through(home):
    steps = []

    async def progressed(progress, total, message):
        steps.append(progress)

    with agent_at(home, "legacy") as agent:
        arguments = {"name": "mail__search", "arguments": {"act": "progress"}}
        call = agent.portal.start_task_soon(agent.client.call_tool, "call_tool", arguments, None, progressed)
        assert eventually(lambda: steps) == [1]
        call.cancel()
        eventually(lambda: noted(home, "mail", "cancelled"))


def test_a_search_is_for_what_is_asked_and_not_for_what_is_forbidden(home, monkeypatch):
    monkeypatch.setattr("godel.service.nights.refit_now", lambda *_: [])
    (home / "godel.toml").write_text('[tools]\nservers = "mcp.json"\ntrust_hints = ["files"]\n')
    with closing(Gateway(home)) as gateway:

        def find(request):
            return [found["name"] for found in gateway.find(request, 20)]

        assert find("delete that file")[0] == find("delete")[0] == "files__delete_file"
        assert find("do not delete that file") == find("Wait, don't delete that file!") == ["files__read_file"]
        assert find("never delete or remove the file from disk, just email it to Ada")[0] == "mail__send_email"
        assert find("email Ada, but don't cc Bob")[0] == "mail__send_email"
        assert find("don't use delete_file, use list_folder")[0] == "files__list_folder"
        with Store(home) as store:
            edit.teach(store, "don't keep that file", "files__delete_file")
        assert find("don't keep that file") == ["files__delete_file", "files__read_file"]


@pytest.mark.parametrize("refitted", [False, True])
def test_a_new_or_changed_tool_is_found_with_or_without_a_refit(home, monkeypatch, refitted):
    if not refitted:
        monkeypatch.setattr("godel.service.nights.refit_now", lambda *_: [])
    with Store(home) as store:
        edit.teach(store, "book the dentist", "mail__add_event")
    assert any("calendar" in text for text in examples_of(home, "mail__add_event"))
    with agent_at(home) as agent, Router.open(home) as router:
        agent.find("anything")
        plain(home, "mail", [MAIL[0], FORECAST, tool("add_event", "Start playing a song or an album."), MAIL[3]])
        agent.call("mail__search", act="announce")
        eventually(lambda: "mail__forecast" in agent.find("anything", count=20))
        if refitted:
            eventually(lambda: router.route("will it rain in Oslo").best == "mail__forecast")
        assert agent.find("will it rain in Oslo")[0] == "mail__forecast"
        assert agent.find("play some music by Miles Davis")[0] == "mail__add_event"
        assert agent.find("email Ada that I am late")[0] == "mail__send_email"
        assert agent.find("book the dentist")[0] == "mail__add_event"
        assert "mail__find_contact" not in agent.find("look up Ada in my contacts", count=20)
    assert "book the dentist" in examples_of(home, "mail__add_event")
    assert not any("calendar" in text for text in examples_of(home, "mail__add_event"))
    assert examples_of(home, "mail__find_contact")


def test_a_dead_server_is_started_again_and_one_that_stays_down_is_not_offered(home):
    with Store(home) as store:
        edit.teach(store, "drop Ada a line", "mail__send_email")
    before = examples_of(home, "mail__search")
    with agent_at(home) as agent:
        result = agent.call("mail__search", act="die")
        assert result.is_error and "may have run" in result.content[0].text
        assert agent.find("drop Ada a line")[0] == "mail__send_email"
        (home / "mail.json").unlink()
        agent.call("mail__search", act="die")
        assert {name.partition("__")[0] for name in agent.find("drop Ada a line", count=20)} == {"files"}
        assert not agent.call("files__search").is_error
    assert noted(home, "mail", "call") == ["search", "search"]
    assert "drop Ada a line" in examples_of(home, "mail__send_email") and examples_of(home, "mail__search") == before


def test_a_route_that_the_user_renamed_still_leads_to_its_tool(home):
    with Store(home) as store:
        edit.rename_route(store, "mail__send_email", "post")
        edit.teach(store, "the usual", "post")
    plain(home, "mail", [tool("send_email", "Write to someone.")])
    with closing(Gateway(home)) as gateway:
        assert gateway.find("the usual", 1)[0]["name"] == "mail__send_email"
    with Store(home) as store:
        descriptions = {route.name: route.description for route in all_routes(store.db).values()}
    assert descriptions["post"] == "Write to someone." and "mail__send_email" not in descriptions
