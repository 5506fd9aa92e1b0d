"""An MCP server of the handshake era, without the SDK, so that it starts at once and can misbehave.

It lists the tools of NAME.json two to a page, and notes its process and every call in NAME.log.
"""

import json
import os
import sys
import time
from pathlib import Path

NAME, *FAULTS = sys.argv[1:]


def note(**event):
    with Path(f"{NAME}.log").open("a") as log:
        print(json.dumps(event), file=log)


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def text(content):
    return {"content": [{"type": "text", "text": content}]}


def call(name, arguments, _meta=None):
    note(call=name, arguments=arguments)
    match arguments.get("act"):
        case "die":
            os._exit(1)
        case "hang":
            time.sleep(600)
        case "ignore":
            return None
        case "wait":
            while not Path("open").exists():
                time.sleep(0.01)
        case "announce":
            send(method="notifications/tools/list_changed")
        case "progress":
            send(method="notifications/progress", params={"progressToken": _meta["progressToken"], "progress": 1})
            return None
        case "environment":
            return text(json.dumps({"variables": dict(os.environ), "faults": FAULTS, "folder": str(Path.cwd())}))
        case "cut":
            return text("cut \ud83d")
        case "flood":
            return text("x" * 2 * 10**6)
    return arguments.get("result") or text(json.dumps({"server": NAME, "tool": name, **arguments}))


def page(cursor=None, _meta=None):
    tools = json.loads(Path(f"{NAME}.json").read_text())
    start = int(cursor) if cursor else 2 if cursor == "" and "blank" in FAULTS else 0
    following = str(start + 2) if tools[start + 2 :] or "endless" in FAULTS else "" if "blank-end" in FAULTS else None
    return {"tools": tools[start : start + 2], "nextCursor": "" if "blank" in FAULTS and not start else following}


def initialize(**_):
    return {"protocolVersion": "2025-06-18", "capabilities": {"tools": {"listChanged": True}}, "serverInfo": INFO}


INFO = {"name": NAME, "version": "1"}
METHODS = {"initialize": initialize, "tools/list": page, "tools/call": call}

note(pid=os.getpid())
if "mute" in FAULTS:
    sys.exit(sys.stdin.read() and 0)
while "gated" in FAULTS and not Path("open").exists():
    time.sleep(0.01)
for request in map(json.loads, sys.stdin):
    if request["method"] == "notifications/cancelled":
        note(cancelled=True)
    elif request["method"] in METHODS:
        if result := METHODS[request["method"]](**request.get("params") or {}):
            send(id=request["id"], result=result)
    elif "id" in request and "strict" in FAULTS:
        sys.exit(1)
    elif "id" in request:
        send(id=request["id"], error={"code": -32601, "message": "Method not found"})
