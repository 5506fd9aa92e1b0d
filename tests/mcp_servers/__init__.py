"""Small real MCP servers, and the files that start them."""

import json
import sys
import time
from pathlib import Path

import psutil

HERE = Path(__file__).parent
NOTES = {"command": sys.executable, "args": [str(HERE / "notes.py")]}


def tool(name, description="", **fields):
    return {"name": name, "description": description, "inputSchema": {"type": "object"}, **fields}


def plain(folder, name, tools, *faults):
    """The entry of a server that lists these tools."""
    (folder / f"{name}.json").write_text(json.dumps(tools))
    return {"command": sys.executable, "args": ["-S", str(HERE / "plain.py"), name, *faults]}


def write_servers(folder, **entries):
    (folder / "mcp.json").write_text(json.dumps({"mcpServers": entries}))
    return folder / "mcp.json"


def noted(folder, name, key):
    log = folder / f"{name}.log"
    events = map(json.loads, log.read_text().split("\n")[:-1]) if log.exists() else []
    return [event[key] for event in events if key in event]


def running(folder, name):
    return [pid for pid in noted(folder, name, "pid") if psutil.pid_exists(pid)]


def eventually(check):
    deadline = time.monotonic() + 120
    while not (found := check()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found
