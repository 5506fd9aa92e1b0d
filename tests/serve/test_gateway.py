"""The official client, through the gateway, to real servers. Tools and requests are model-written."""

import asyncio
import json
import os
import shutil
import signal
import subprocess
from contextlib import ExitStack, closing, contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters, types

from godel import Router
from godel.corpus.episodes import find_episode
from godel.corpus.examples import Origin, all_examples, taught_answers
from godel.corpus.routes import all_routes
from godel.errors import BadInput
from godel.night.adopter import Adopter
from godel.serve.gateway import mcp_server
from godel.settings import load_settings
from godel.store import Store
from godel.workspace import edit
from godel.workspace.gateway import Gateway, remember_servers
from godel.workspace.programs import approve, submit
from tests.helpers import all_turns, command
from tests.mcp_servers import eventually, noted, plain, running, tool, write_servers

PATH = {"type": "object", "properties": {"path": {"type": "string", "minLength": 1}}, "required": ["path"]}
FILES = [
    tool("read_file", "Read the contents of a file on disk.", inputSchema=PATH, annotations={"readOnlyHint": True}),
    tool("delete_file", "Remove a file from the disk for good."),
    tool("list_folder", "List the files in a directory."),
    tool("search", "Search for a phrase."),
]
MAIL = [
    tool("send_email", "Send an email message to a recipient."),
    tool("find_contact", "Look up a person's address in the contacts."),
    tool("add_event", "Put a meeting on the calendar."),
    tool("search", "Search for a phrase."),
]
FORECAST = tool("forecast", "Get tomorrow's weather for a city.")
PICTURE = {"type": "image", "data": "iVBORw0KGgo=", "mimeType": "image/png"}


class Agent:
    def __init__(self, portal, client, heard):
        self.portal, self.client, self.heard = portal, client, heard

    def use(self, tool, /, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def listed(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def found(self, request, **options):
        result = self.use("find_tools", request=request, **options)
        assert not result.is_error, result
        return json.loads(result.content[0].text)["tools"]

    def find(self, request, **options):
        return [tool["name"] for tool in self.found(request, **options)]

    def call(self, name, /, **arguments):
        return self.use("call_tool", name=name, arguments=arguments)


@contextmanager
def connected(server, mode="auto"):
    heard = []

    async def hear(message):
        heard.append(message)

    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, mode=mode, message_handler=hear, cache=None)) as client,
    ):
        yield Agent(portal, client, heard)


def agent_at(home, mode="auto", **options):
    return connected(mcp_server(Gateway(home, **options)), mode)


def write_both(folder, *faults):
    return write_servers(folder, files=plain(folder, "files", FILES, *faults), mail=plain(folder, "mail", MAIL))


def candidates(home):
    with Store(home) as store:
        routes = all_routes(store.db)
        return {e.text: routes[e.route].name for e in all_examples(store.db) if e.origin == Origin.CALL}


def episodes(home):
    with Store(home) as store:
        return [find_episode(store.db, id) for (id,) in store.db.execute("SELECT id FROM episodes ORDER BY id")]


def examples_of(home, name):
    with Store(home) as store:
        routes = all_routes(store.db)
        return [e.text for e in all_examples(store.db) if routes[e.route].name == name]


@pytest.fixture(scope="module")
def _fitted(tmp_path_factory):
    home = tmp_path_factory.mktemp("gateway")
    write_both(home)
    (home / "godel.toml").write_text('[tools]\nservers = "mcp.json"\ntrust_hints = []\n')
    with closing(Gateway(home)) as gateway:
        gateway.find("anything", 1)
    return home


@pytest.fixture
def home(_fitted, tmp_path):
    return shutil.copytree(_fitted, tmp_path / "home", ignore=shutil.ignore_patterns("*.log"))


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
    hang = {"name": "call_tool", "arguments": {"name": "mail__search", "arguments": {"act": "ignore"}}}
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
        refusals = {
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


def test_a_search_is_for_what_is_asked_and_not_for_what_is_forbidden(home, monkeypatch):
    monkeypatch.setattr("godel.workspace.nights.refit_now", lambda *_: None)
    (home / "godel.toml").write_text('[tools]\nservers = "mcp.json"\ntrust_hints = ["files"]\n')
    with closing(Gateway(home)) as gateway:

        def find(request):
            return [found["name"] for found in gateway.find(request, 20)]

        assert find("delete that file")[0] == find("delete")[0] == "files__delete_file"
        assert find("do not delete that file") == find("Wait, don't delete that file!") == ["files__read_file"]
        assert find("never delete or remove the file from disk, just email it to Ada")[0] == "mail__send_email"
        assert find("email Ada, but don't cc Bob")[0] == "mail__send_email"
        with Store(home) as store:
            edit.teach(store, "don't keep that file", "files__delete_file")
        assert find("don't keep that file") == ["files__delete_file", "files__read_file"]


@pytest.mark.parametrize("refitted", [False, True])
def test_a_new_or_changed_tool_is_found_with_or_without_a_refit(home, monkeypatch, refitted):
    if not refitted:
        monkeypatch.setattr("godel.workspace.nights.refit_now", lambda *_: None)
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


def test_with_logging_off_nothing_is_stored(home):
    with agent_at(home) as agent:
        agent.find("email Zebedee")
        assert not agent.call("mail__send_email", to="Zebedee").is_error
    assert not [path for path in home.glob("*.db*") if b"zebedee" in path.read_bytes().lower()]


def test_calls_after_a_search_become_examples_and_episodes(home, caplog):
    (home / "godel.toml").write_text('[tools]\nservers = "mcp.json"\n[traffic]\nlog_requests = true\n')
    failure = {"content": [{"type": "text", "text": "no"}], "isError": True}
    with agent_at(home) as agent:
        agent.call("files__search")  # After no search.
        assert "mail__find_contact" in agent.find("email Ada that I am late")[1:]
        agent.call("mail__find_contact", person="Ada")
        agent.call("mail__send_email", result=failure)
        agent.call("mail__send_email", to="ada")
        agent.find("remove that file")
        agent.find("put lunch on my calendar")
        agent.call("files__delete_file", result=failure)
        agent.call("mail__add_event")
        agent.find("order a pizza by email", count=1)
        agent.call("files__list_folder")  # It was not shown.
        agent.find("read the huge file")
        assert len(agent.call("files__read_file", act="flood").content[0].text) == 2 * 10**6
    assert candidates(home) == {
        "email Ada that I am late": "mail__send_email",
        "put lunch on my calendar": "mail__add_event",
        "read the huge file": "files__read_file",
    }
    assert [(e.request, [call.tool for call in e.calls], e.success) for e in episodes(home)] == [
        ("email Ada that I am late", ["mail__find_contact", "mail__send_email"], True),
        ("remove that file", ["files__delete_file"], False),
        ("put lunch on my calendar", ["mail__add_event"], True),
        ("order a pizza by email", ["files__list_folder"], True),
    ]
    assert episodes(home)[0].calls[0].result == {"server": "mail", "tool": "find_contact", "person": "Ada"}
    assert "an episode was not stored" in caplog.text
    with Store(home) as store:
        assert not taught_answers(store.db)


def test_a_pause_ends_a_run(home, monkeypatch):
    monkeypatch.setattr("godel.serve.gateway._LOOK_FOR_ADOPTIONS_SECONDS", 0.02)
    with agent_at(home, log=True) as agent:
        agent.find("read the file")
        agent.call("files__read_file")
        monkeypatch.setattr("godel.workspace.journal._PAUSE_THAT_ENDS_A_RUN_SECONDS", 0)
        eventually(lambda: episodes(home))


def test_the_loop_feeds_itself(home):
    (home / "godel.toml").write_text(
        '[tools]\nservers = "mcp.json"\nread_only = ["mail__find_contact", "mail__search"]\n'
    )
    with agent_at(home, log=True) as agent:
        for person in ("Ada", "Grace", "Alan"):
            agent.find(f"search for the address of {person}", count=20)
            agent.call("mail__find_contact", person=person)
            agent.call("mail__search", phrase=person)
        unlikely = agent.find("do the thingummy")[-1]
        agent.call(unlikely)
    with Store(home) as store:
        assert [line.outcome for line in all_turns(store, "skill")] == ["adopted"]
    with agent_at(home, log=True) as agent:
        eventually(lambda: agent.find("please do the thingummy now")[0] == unlikely)
        (skill,) = list(agent.listed().values())[2:]
        assert skill.input_schema["properties"] == {"person": {"type": "string"}}
        assert json.loads(agent.use(skill.name, person="Edsger").content[0].text)["phrase"] == "Edsger"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_client_is_told_when_a_program_comes_and_goes(home, tmp_path, monkeypatch, mode):
    monkeypatch.setattr("godel.serve.gateway._LOOK_FOR_ADOPTIONS_SECONDS", 0.02)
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
    monkeypatch.setattr("godel.serve.gateway._MOST_PROGRAMS_LISTED", 1)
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
