"""The demo's templates, filled in and dealt out."""

import json
import random
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import yaml


class Request(NamedTuple):
    text: str
    label: str | None
    family: str
    read_only: bool | None = None
    description: str | None = None


def requests(templates: slice, fillings: int = 1) -> list[Request]:
    """Requests from some of each route's 26 templates, and from the same part of the *none* templates."""
    corpus = yaml.safe_load(Path(__file__).with_name("corpus.yaml").read_bytes())
    groups = {**corpus["routes"], None: {"templates": corpus["none"]}}
    made = {}
    for label, group in groups.items():
        shuffled = random.Random(str(label)).sample(group["templates"], len(group["templates"]))
        for template in shuffled[templates]:
            for filling in range(fillings):
                text = _filled(template, corpus["values"], random.Random(f"{template} {filling}"))
                made[text] = Request(text, label, template, group.get("read_only"), group.get("description"))
    return list(made.values())


def write(path: Path, rows: Iterable[Request]) -> Path:
    path.write_text("".join(json.dumps(row._asdict()) + "\n" for row in rows), encoding="utf-8")
    return path


def _filled(template: str, values: dict[str, list[str]], chooser: random.Random) -> str:
    return re.sub(r"\{(\w+)\}", lambda gap: chooser.choice(values[gap[1]]), template)
