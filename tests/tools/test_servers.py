import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from godel import Skills
from godel.errors import BadInput
from godel.sandbox.process import PowerFailed, Stopped
from godel.service.submissions import list_programs, submit
from godel.settings import ToolSettings
from godel.tools.server_file import read_server_file
from godel.tools.servers import Servers
from godel.tools.toolbox import Toolbox
from tests.helpers import verdict
from tests.mcp_servers import NOTES, eventually, noted, plain, running, tool, write_servers

HINT = {"annotations": {"readOnlyHint": True}}
ECHO = [tool("echo")]


def servers_of(folder, entries, limits=None, **settings):
    write_servers(folder, **entries)
    return Servers(folder, ToolSettings(servers="mcp.json", **settings), **limits or {})


@pytest.fixture
def servers(tmp_path):
    with servers_of(tmp_path, {name: plain(tmp_path, name, ECHO) for name in "ab"}) as started:
        yield started
    assert not running(tmp_path, "a") + running(tmp_path, "b")


def test_nothing_is_imported_or_read_before_first_use():
    code = (
        "import sys, pathlib; from godel.tools.servers import Servers, ToolSettings;"
        "Servers(pathlib.Path(), ToolSettings(servers='missing.json')).close(); sys.exit('mcp' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_every_page_is_listed_and_a_name_holds_its_server(tmp_path):
    names = ["echo", "b__echo", "_echo", "four", "five"]
    entries = {"a": plain(tmp_path, "a", list(map(tool, [*names, "", "x" * 129]))), "b": plain(tmp_path, "b", ECHO)}
    with servers_of(tmp_path, entries) as servers:
        assert list(servers.tools()) == [*(f"a__{name}" for name in names), "b__echo"]
        assert servers.call("a__b__echo", {}) == {"server": "a", "tool": "b__echo"}
        assert servers.call("a___echo", {}) == {"server": "a", "tool": "_echo"}
        assert servers.call("b__echo", {}) == {"server": "b", "tool": "echo"}


@pytest.mark.parametrize("fault", ["blank", "blank-end"])
def test_an_empty_cursor_is_followed_even_if_it_was_meant_as_the_end(tmp_path, fault):
    with servers_of(tmp_path, {"a": plain(tmp_path, "a", list(map(tool, "vwxyz")), fault)}) as servers:
        assert list(servers.tools()) == [f"a__{name}" for name in "vwxyz"]


def test_what_the_file_switches_off_is_neither_offered_nor_called(tmp_path):
    switches = {"includeTools": ["w", "x", "y"], "excludeTools": ["x"], "disabledTools": ["y"]}
    entries = {"a": plain(tmp_path, "a", list(map(tool, "wxyz"))) | switches}
    with servers_of(tmp_path, entries | {"b": plain(tmp_path, "b", ECHO) | {"enabled": False}}) as servers:
        assert list(servers.tools()) == ["a__w"]
        for name in "xyz":
            with pytest.raises(PowerFailed, match="switches off"):
                servers.call(f"a__{name}", {})
    assert not noted(tmp_path, "a", "call") and not noted(tmp_path, "b", "pid")


def test_a_filter_that_matches_no_tool_keeps_its_server_off_until_the_file_is_mended(tmp_path, caplog):
    entries = {name: plain(tmp_path, name, [tool("read"), tool("delete")]) for name in "ab"}
    with servers_of(tmp_path, entries | {"a": entries["a"] | {"disabledTools": ["delte"]}}) as servers:
        assert list(servers.tools()) == ["b__read", "b__delete"] and "server a is kept off" in caplog.text
        with pytest.raises(PowerFailed, match=r"'delte' in disabledTools matches none .* did you mean delete"):
            servers.call("a__delete", {})
        write_servers(tmp_path, a=entries["a"] | {"disabledTools": ["delete"]})
        for name in ("a__delete", "a__DELETE", "a__delete ", "b__delete"):
            with pytest.raises(PowerFailed):
                servers.call(name, {})
        assert list(servers.tools()) == ["a__read"] and len(noted(tmp_path, "a", "pid")) == 1
        eventually(lambda: not running(tmp_path, "b"))
    assert not noted(tmp_path, "a", "call") + noted(tmp_path, "b", "call")


def test_a_bad_definition_is_mended_and_drops_no_other(tmp_path):
    good = {"type": "object", "properties": {"a": {"type": "string"}}}
    slips = [
        {},
        None,
        "object",
        {"type": "string"},
        good | {"required": True},
        {"properties": good["properties"] | {"b": "string"}},
    ]
    tools = [tool(f"t{at}", inputSchema=schema) for at, schema in enumerate(slips)]
    tools += [{"name": 7}, None, {"name": "bare"}, tool("odd", 7, annotations=[], outputSchema={"type": "array"})]
    with servers_of(tmp_path, {"a": plain(tmp_path, "a", tools)}) as servers:
        schemas = [found.definition["inputSchema"] for found in servers.tools().values()]
        assert servers.call("a__odd", {"result": {"structuredContent": [1, 2]}}) == [1, 2]
    bare = {"type": "object"}
    assert schemas == [*[bare] * 4, good, good | {"properties": good["properties"] | {"b": {}}}, bare, bare]


def test_half_a_surrogate_pair_fails_no_list_and_no_call(tmp_path, caplog):
    text = "x\ud800y \U0001f600 \\ud800 \\\udc00 " * 5000  # Longer than one read of a pipe.
    mended = text.replace("\ud800", "\ufffd").replace("\udc00", "\ufffd")
    with servers_of(tmp_path, {"a": plain(tmp_path, "a", [*ECHO, tool("cut", text)])}) as servers:
        assert [one.definition["description"] for one in servers.tools().values()] == ["", mended]
        assert servers.call("a__echo", {"act": "cut"}) == "cut \ufffd"
    assert "Traceback" not in caplog.text


def test_an_unknown_key_that_names_a_tool_stops_a_call_that_no_search_came_before(tmp_path):
    with servers_of(tmp_path, {"a": plain(tmp_path, "a", ECHO) | {"omit": ["echo"]}}) as servers:
        with pytest.raises(PowerFailed, match="omit looks like a filter"):
            servers.call("a__echo", {})
        assert not servers.tools() and not noted(tmp_path, "a", "call")


def test_variables_are_expanded_and_an_unset_one_is_named(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("TOKEN", "t")
    env = {"ONE": "${TOKEN}", "TWO": "${env:TOKEN}", "THREE": "${UNSET:-3}", "FOUR": "$TOKEN"}
    with servers_of(tmp_path, {"a": plain(tmp_path, "a", ECHO, "${TOKEN}", "${UNSET}/") | {"env": env}}) as servers:
        seen = servers.call("a__echo", {"act": "environment"})
    assert [seen["variables"].get(name) for name in (*env, "TOKEN")] == ["t", "t", "3", "$TOKEN", None]
    assert seen["faults"] == ["t", "${UNSET}/"] and "server a needs UNSET," in caplog.text


def test_a_change_that_is_not_announced_is_found_when_the_list_is_old(servers, tmp_path, monkeypatch):
    servers.tools()
    plain(tmp_path, "a", [tool("new")])
    monkeypatch.setattr("godel.tools.server_link._LIST_LASTS_SECONDS", 0)
    assert eventually(lambda: "a__new" in servers.tools())


def test_a_time_out_ends_a_programs_run(empty):
    write_servers(empty.home, a=plain(empty.home, "a", ECHO))
    with Toolbox(empty, ToolSettings(servers="mcp.json", seconds=0.1)) as tools:
        with pytest.raises(Stopped, match=r"a__echo gave no answer in 0\.1 s"):
            tools.call("a__echo", {"act": "ignore"})
        eventually(lambda: noted(empty.home, "a", "cancelled"))


def test_only_the_user_or_a_trusted_hint_makes_a_tool_read_only(tmp_path):
    tools = [tool("hinted", **HINT), tool("declared"), tool("silent")]
    entries = {name: plain(tmp_path, name, tools) for name in ("trusted", "other")}
    with servers_of(tmp_path, entries, read_only=("other__declared", "silent"), trust_hints=("trusted",)) as servers:
        read_only = {name for name, found in servers.tools().items() if found.read_only}
    assert read_only == {"trusted__hinted", "other__declared"}


def test_a_result_is_its_structured_content_else_its_text(servers):
    def value(*texts, **fields):
        content = [{"type": "text", "text": text} if isinstance(text, str) else text for text in texts]
        return servers.call("a__echo", {"result": {"content": content, **fields}})

    assert value("[1]", structuredContent={}) == {}
    assert value('{"a": [1]}') == {"a": [1]}
    assert value("NaN") == "NaN"
    assert value("one", {"type": "resource", "resource": {"uri": "file:///b", "text": "two"}}) == "one\ntwo"
    link = {"type": "resource_link", "uri": "file:///b", "name": "b"}
    assert value("see", link) == [{"type": "text", "text": "see"}, link]
    with pytest.raises(PowerFailed, match="a__echo failed: no such note"):
        value("no such note", isError=True)
    with pytest.raises(PowerFailed, match="breaks the protocol"):
        value({"type": "text"})
    with pytest.raises(PowerFailed, match="there is no tool 'c__echo'"):
        servers.call("c__echo", {})


def test_a_server_gets_its_own_environment_and_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PRIVATE", "1")
    (tmp_path / "inner").mkdir()
    entry = plain(tmp_path / "inner", "a", ECHO) | {"env": {"PORT": 80}, "cwd": "inner", "autoApprove": []}
    monkeypatch.chdir("/")
    with servers_of(tmp_path, {"a": entry}) as servers:
        seen = servers.call("a__echo", {"act": "environment"})
    assert {"PORT", "PATH", "PRIVATE"} & set(seen["variables"]) == {"PORT", "PATH"}
    assert seen["folder"] == str(tmp_path / "inner")


def test_threads_share_one_process_and_each_gets_its_own_answer(servers, tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda n: servers.call("a__echo", {"n": n})["n"], range(40))) == list(range(40))
    assert len(noted(tmp_path, "a", "pid")) == 1


def test_a_changed_list_is_followed_in_both_eras_of_the_protocol(tmp_path):
    with servers_of(tmp_path, {"a": plain(tmp_path, "a", ECHO), "notes": NOTES}) as servers:
        assert set(servers.tools()) == {"a__echo", "notes__read_note", "notes__unlock"}
        plain(tmp_path, "a", [tool("new")])
        servers.call("a__echo", {"act": "announce"})
        servers.call("notes__unlock", {})
        eventually(lambda: set(servers.tools()) == {"a__new", "notes__read_note", "notes__unlock", "notes__forecast"})
        assert servers.call("notes__read_note", {"title": "tea"}) == {"title": "tea", "text": "all about tea"}


def test_a_call_that_kills_its_server_is_not_repeated(servers, tmp_path):
    with pytest.raises(PowerFailed, match="ended before it answered"):
        servers.call("a__echo", {"act": "die"})
    assert servers.call("b__echo", {})["server"] == "b"
    assert servers.call("a__echo", {})["server"] == "a"
    assert noted(tmp_path, "a", "arguments") == [{"act": "die"}, {}]


def test_a_server_that_dies_while_idle_starts_again_at_next_use(servers, tmp_path, caplog):
    servers.tools()
    os.kill(*running(tmp_path, "a"), signal.SIGKILL)
    eventually(lambda: "server a stopped" in caplog.text)
    assert len(noted(tmp_path, "a", "pid")) == 1
    assert set(servers.tools()) == {"a__echo", "b__echo"}


def test_servers_that_cannot_start_hold_up_no_other(tmp_path, caplog):
    entries = {
        "missing": {"command": str(tmp_path / "nothing")},
        "exits": {"command": sys.executable, "args": ["-S", "-c", ""]},
        "mute": plain(tmp_path, "mute", ECHO, "mute"),
        "endless": plain(tmp_path, "endless", ECHO, "endless"),
        "strict": plain(tmp_path, "strict", ECHO, "strict"),
        "remote": {"url": "https://example.invalid/mcp"},
        "off": plain(tmp_path, "off", ECHO) | {"disabled": True},
    }
    with servers_of(tmp_path, entries) as servers:
        assert eventually(lambda: list(servers.tools(patience=0))) == ["strict__echo"]
        causes = {"missing": "No such file", "exits": "process ended", "endless": "1,000 pages", "remote": "has a url"}
        for name, cause in causes.items():
            with pytest.raises(PowerFailed, match=cause):
                servers.call(f"{name}__echo", {})
    assert "server missing did not start" in caplog.text
    assert not noted(tmp_path, "off", "pid") and not running(tmp_path, "mute")


def test_a_server_that_never_answers_is_given_up(tmp_path):
    with servers_of(tmp_path, {"a": plain(tmp_path, "a", ECHO, "mute")}, {"start_seconds": 0.2}) as servers:
        assert servers.tools() == {}
        with pytest.raises(PowerFailed, match="did not answer in time"):
            servers.call("a__echo", {})


def test_a_slow_call_times_out_and_only_a_server_that_hangs_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr("mcp.client.stdio.PROCESS_TERMINATION_TIMEOUT", 0.1)
    with servers_of(tmp_path, {"a": plain(tmp_path, "a", ECHO)}, {"start_seconds": 1.5}) as servers:
        eventually(servers.tools)
        first = noted(tmp_path, "a", "pid")[-1]
        for act in ("ignore", "hang"):
            assert first in running(tmp_path, "a")
            with pytest.raises(PowerFailed, match=r"no answer in 0\.1 s"):
                servers.begin("a__echo", {"act": act}, 0.1).result()
        eventually(lambda: first not in running(tmp_path, "a") and servers.tools())
        assert servers.call("a__echo", {})["server"] == "a"
    assert noted(tmp_path, "a", "arguments") == [{"act": "ignore"}, {"act": "hang"}, {}]


def test_closing_ends_a_server_in_the_middle_of_a_call(servers, tmp_path, monkeypatch):
    monkeypatch.setattr("mcp.client.stdio.PROCESS_TERMINATION_TIMEOUT", 0.1)
    with ThreadPoolExecutor() as pool:
        call = pool.submit(servers.call, "a__echo", {"act": "hang"})
        eventually(lambda: noted(tmp_path, "a", "call"))
        servers.close()
        assert not running(tmp_path, "a")
        assert isinstance(call.exception(), PowerFailed)
    with pytest.raises(PowerFailed, match="closed"):
        servers.call("a__echo", {})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot be read"),
        ("{,}", r"not valid JSON \(.*line 1"),
        ('{"tools": {}}', "no mcpServers or servers"),
        ('{"servers": {"a": {"tools": [], "tools": ["*"]}}} // twice', "has 'tools' twice"),
        ({"a": []}, "must be an object"),
        ({"a": {}}, "has no command"),
        ({"a": {"command": "x", "args": "-v"}}, "server 'a': args is '-v'"),
        ({"a": {"command": "x", "env": ["KEY=secret"]}}, "env must be an object of strings$"),
        ({"a__b": {"command": "x"}}, "rename server 'a__b'"),
        ({"a_": {"command": "x"}}, "rename server 'a_'"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    if content:
        (tmp_path / "mcp.json").write_text(content if isinstance(content, str) else json.dumps({"mcpServers": content}))
    with Servers(tmp_path, ToolSettings(servers="mcp.json")) as servers, pytest.raises(BadInput, match=cause):
        servers.tools()


def test_a_file_that_lists_the_gateway_does_not_start_it(tmp_path):
    file = write_servers(
        tmp_path,
        script={"command": "/opt/bin/godel", "args": ["mcp", "mcp.json"]},
        module={"command": "python", "args": ["-m", "godel", "--home", "/my home", "mcp"]},
        other={"command": "uv", "args": ["--directory", "/src/godel", "run", "mcp"]},
    )
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes())
    found = read_server_file(file)
    assert (list(found.entries), list(found.left_out)) == (["other"], ["script", "module"])


@pytest.fixture
def skill(home, tmp_path):
    write_servers(home, a=plain(home, "a", [tool("look", **HINT)]))
    (tmp_path / "peek.py").write_text('def run(word):\n    return call("a__look", word=word)["word"].upper()\n')
    return tmp_path / "peek.py"


def test_a_submitted_skill_calls_a_read_only_tool(home, store, skill):
    (home / "godel.toml").write_text('[tools]\nservers = "mcp.json"\ntrust_hints = ["a"]\n')
    assert submit(store, "skill", skill, arguments={"word": "tea"}).outcome == "adopted"
    with Skills.open(home) as skills:
        assert skills.run("peek", word="milk") == "MILK"
    assert noted(home, "a", "pid") and not running(home, "a")


def test_a_skill_that_relies_on_an_untrusted_hint_is_refused_without_a_call(home, store, skill):
    (home / "godel.toml").write_text('[tools]\nservers = "mcp.json"\n')
    line = submit(store, "skill", skill, arguments={"word": "tea"})
    assert line.outcome == "refused" and not verdict(line, "runs").passed
    assert list_programs(store)[0].needs == ("a__look",)
    assert noted(home, "a", "pid") and not noted(home, "a", "call")
