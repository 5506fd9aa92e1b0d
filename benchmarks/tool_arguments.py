"""Whole calls of GitHub's tools, on model-written requests: ten for each of twenty tools, half of them taught."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from common import godel, main, report, workspace
from jsonschema import Draft202012Validator

from godel import Decision, Router

REQUESTS = [json.loads(line) for line in Path(__file__).with_suffix(".jsonl").read_text("utf-8").splitlines()]


def outcome(decision: Decision, request: dict[str, Any]) -> str:
    is_right = (decision.route, decision.arguments) == (request["label"], request["arguments"])
    if decision.ready:
        return "ready_and_right" if is_right else "ready_and_wrong"
    if decision.reason == "missing":
        return "missing_rightly" if is_right else "missing_wrongly"
    return "held_back_though_right" if is_right else "held_back"


def github(data: Path) -> None:
    definitions = data / "formats/mcp/github_tools.json"
    schemas = {tool["name"]: tool["inputSchema"] for tool in json.loads(definitions.read_text("utf-8"))["tools"]}
    held_out = [request for request in REQUESTS if not request["taught"]]
    with workspace() as home:
        taught = home.parent / "taught.jsonl"
        rows = ({key: one[key] for key in ("text", "label", "arguments")} for one in REQUESTS if one["taught"])
        taught.write_text("\n".join(map(json.dumps, rows)), "utf-8")
        godel(home, "init", definitions, taught)
        with Router.open(home) as router:
            decisions = router.route_many(request["text"] for request in held_out)
    values, outcomes = Counter[str](), Counter(map(outcome, decisions, held_out))
    for decision, request in zip(decisions, held_out, strict=True):
        for call in decision.calls:
            for name, value in call.arguments.items():
                own = schemas[call.route]["properties"].get(name, False)
                is_marked = any(entity.entity == name for entity in decision.entities)
                values["values"] += 1
                values["invalid"] += not Draft202012Validator(own).is_valid(value)
                # It stands nowhere in the request, and is not what the request implies.
                values["invented"] += not is_marked and request["arguments"].get(name) != value
    right_route = sum(decision.best == one["label"] for decision, one in zip(decisions, held_out, strict=True))
    outcomes.update(ready_and_wrong=0, missing_wrongly=0)
    report("GitHub's tools", requests=len(held_out), right_route=right_route, **outcomes, **values)


if __name__ == "__main__":
    main(github)
