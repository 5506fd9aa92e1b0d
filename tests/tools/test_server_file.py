"""The files of real clients. The tools are model-written."""

import pytest

from godel.tools.server_file import read_server_file

TOOLS = ["read_note", "delete_note", "delete_all", "notes_sync"]
SAFE = ["read_note", "notes_sync"]


@pytest.fixture
def offered(save):
    def offered(fields, around=None):
        """The tools of the server `notes` that get through, or why it is off."""
        found = read_server_file(
            save("mcp.json", {"mcpServers": {"notes": {"command": "x"} | fields}} | (around or {}))
        )
        reason = found.left_out.get("notes") or found.filters["notes"].fault(TOOLS)
        return reason or [tool for tool in TOOLS if not found.why_not(f"notes__{tool}")]

    return offered


def test_every_spelling_of_a_key_is_honoured(offered):
    for key in ("tools", "includeTools", "allowedTools", "enabled_tools", "allowed-tools", "toolAllowlist"):
        assert offered({key: ["read_note", "notes_*"]}) == SAFE
    for key in ("disabledTools", "disabled_tools", "excludeTools", "disallowedTools", "blockedTools", "denyTools"):
        assert offered({key: ["delete_*"]}) == SAFE
    assert offered({"toolFilter": {"allow": ["*_note"], "deny": ["delete_*"]}}) == ["read_note"]
    assert offered({"tools": {"exclude": ["delete_all"], "delete_note": False}}) == SAFE
    assert offered({"tools": "read_note, notes_sync"}) == SAFE
    assert offered({"tools": ["*"], "disabledTools": []}) == TOOLS and offered({"tools": []}) == []


@pytest.mark.parametrize("prefix", ["notes__", "mcp__notes__", "mcp_notes_", "@notes/", "notes/", "*__", "notes_"])
def test_a_name_may_begin_with_its_server(offered, prefix):
    assert offered({"excludeTools": [f"{prefix}delete_*"]}) == SAFE
    assert offered({"includeTools": [f"{prefix}read_note"]}) == ["read_note"]


@pytest.mark.parametrize(
    ("around", "left"),
    [
        ({"excludeTools": ["run_shell_command", "delete_note", "notes__delete_all", "other__x"]}, SAFE),
        ({"tools": {"exclude": ["delete_*"], "allowed": ["read_file"], "sandbox": "docker"}}, SAFE),
        ({"permissions": {"allow": ["Bash(ls)"], "deny": ["Read(./.env)", "mcp__notes__delete_*"]}}, SAFE),
        ({"permissions": {"deny": ["mcp__notes"]}}, []),
        ({"tools": ["fs_read", "@notes/read_note"]}, ["read_note"]),
        ({"mcp": {"excluded": ["notes"]}}, "it is disabled"),
        ({"mcp": {"allowed": ["other"]}}, "it is disabled"),
        ({"disabledMcpServers": ["notes"]}, "it is disabled"),
        ({"deniedMcpServers": [{"serverName": "notes"}]}, "it is disabled"),
        ({"disabledMcpServers": ["Notes"]}, "it is disabled"),
        ({"disabled": True}, "it is disabled"),
        ({"disabledTools": ["Notes__delete_note", "DELETE_ALL"]}, SAFE),
        ({"permissions": {"deny": ["Mcp(notes:delete_note)", "mcp__notes__delete_all(*)"]}}, SAFE),
        ({"permissions": {"deny": ["Bash(notes delete_note)"], "ask": ["mcp__notes__delete_all"]}}, TOOLS),
        ({"disabledMcpServers": ["mail"], "theme": "notes", "inputs": [{"id": "notes"}], "watch": ["*"]}, TOOLS),
        ({"mcp": {"allowed": ["notes"]}, "includeDirectories": ["a"], "ui": {"hideTips": True}}, TOOLS),
    ],
)
def test_filters_around_the_servers_count_too(offered, around, left):
    assert offered({}, around) == left


@pytest.mark.parametrize(
    ("fields", "around", "reason"),
    [
        ({"disbledTools": ["delete_note"]}, {}, "disbledTools looks like a filter"),
        ({"exclude": ["delete_note"]}, {}, "exclude looks like a filter"),
        ({"readOnly": True}, {}, "readOnly looks like a filter"),
        ({"disbled": True}, {}, "disbled looks like a filter"),
        ({"disabled": "maybe"}, {}, "disabled looks like a filter"),
        ({"vendor": {"excludeTools": ["delete_note"]}}, {}, "vendor.excludeTools looks like a filter"),
        ({}, {"globalToolDenyRules": ["delete_note"]}, "globalToolDenyRules looks like a filter"),
        ({"tools": [{"name": "read_note"}]}, {}, "tools is not a list of names"),
        ({"tools": ["read_note", "read_nte"]}, {}, "'read_nte' in tools matches none of its tools; did you mean"),
        ({"excludeTools": ["other__delete_note"]}, {}, "matches none"),
        ({}, {"excludeTools": ["notes__remove_note"]}, "matches none"),
        ({}, {"allowedTools": ["run_shell_command"]}, "allowedTools, beside the servers, names none of its tools"),
        ({"isActive": False}, {}, "it is disabled"),
        ({"off": True}, {}, "it is disabled"),
        ({"status": "Disabled"}, {}, "it is disabled"),
        ({"state": "asleep"}, {}, "state looks like a filter"),
        ({"mode": "disabled"}, {}, "mode looks like a filter"),
        ({"skip": ["delete_note"]}, {}, "skip looks like a filter"),
        ({"omit": "x, delete_*"}, {}, "omit looks like a filter"),
        ({"banned": [{"name": "notes__delete_note"}]}, {}, "banned looks like a filter"),
        ({"rules": {"delete_note": {"run": "never"}}}, {}, "rules.delete_note.run looks like a filter"),
        ({}, {"blacklist": ["delete_note"]}, "blacklist looks like a filter"),
        ({}, {"leave": {"delete_note": True}}, "leave.delete_note looks like a filter"),
        ({}, {"permission": {"notes_delete_note": "deny"}}, "permission.notes_delete_note looks like a filter"),
        ({"disabled": "disabled"}, {}, "disabled looks like a filter"),
        ({}, {"parked": ["notes"]}, "parked looks like a filter"),
        ({}, {"mcp": {"excluded": ["note"]}}, "'note' in mcp.excluded matches no server; did you mean notes?"),
        ({}, {"disabledTools": ["note__delete_note"]}, "matches none"),
        ({}, {"disabledTools": ["delete_notes"]}, "did you mean notes__delete_note?"),
    ],
)
def test_what_is_not_understood_keeps_the_server_off(offered, fields, around, reason):
    assert reason in offered(fields, around)


def test_keys_that_switch_nothing_off_are_passed_over(offered):
    fields = {"autoApprove": ["read_note"], "alwaysAllow": [], "trust": True, "tool_timeout_sec": 9, "type": "stdio"}
    fields |= {"name": "notes_sync", "args": ["read_note"], "timeout": 9, "status": "active", "logging": "off"}
    assert offered(fields | {"disabled": False, "description": "", "env": {"DISABLED_TOOLS": "x"}}) == TOOLS


def test_another_servers_name_is_no_slip(offered):
    servers = {"mcpServers": {"notes": {"command": "x"}, "note": {"command": "x"}}}
    assert offered({}, servers | {"disabledMcpServers": ["note"], "disabledTools": ["note__delete_note"]}) == TOOLS


def test_the_file_of_vs_code_is_read(save, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", "/home/ada")
    save("project/.env", "# Mine.\nexport KEY='a ${b}'\nMODE=file\n")
    text = """{
      // A comment, with "quotes",
      "inputs": [{"id": "key", "type": "promptString"}],
      "servers": {
        "notes": {
          "type": "stdio", "command": "~/bin/notes", /* and another */
          "args": ["${workspaceFolder}${/}a", "~", "a~/b", "https://example.invalid//,}",],
          "envFile": "${workspaceFolder}/.env", "env": {"MODE": "${userHome}", "UNSET": null},
        },
        "asks": {"command": "x", "env": {"KEY": "${input:key}"}},
        "lost": {"command": "x", "envFile": "none.env"},
      },
    }"""
    found, project = read_server_file(save("project/.vscode/mcp.json", text)), tmp_path / "project"
    (entry,) = found.entries.values()
    assert entry.args == (f"{project}/a", "/home/ada", "a~/b", "https://example.invalid//,}")
    assert (entry.command, entry.cwd) == ("/home/ada/bin/notes", str(project))
    assert entry.env == {"KEY": "a ${b}", "MODE": "/home/ada"}
    assert "only the editor can fill in ${input:key}; write ${env:NAME}" in found.left_out["asks"]
    assert "none.env cannot be read" in found.left_out["lost"]
