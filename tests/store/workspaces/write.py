"""Writes a workspace in today's format, and what it shows: `python -m tests.store.workspaces.write`.

Run it once for each new format version. The files of a released version are never written again.
"""

import json
import shutil
import tarfile
import tempfile
from contextlib import chdir
from pathlib import Path

from godel import Router, Skills
from godel.demo.episodes import install_tools, record_episodes
from godel.service.export import as_json_lines
from godel.service.history import public
from godel.service.imports import list_imports
from godel.service.status import status
from godel.store.migration import FORMAT_VERSION
from godel.store.store import Store
from tests.helpers import PLAIN_RECIPE, SMALL, UNRELATED, all_turns, godel_json, write_csv
from tests.programs.test_applications import EXAMPLES, LIST
from tests.programs.test_cores import rows
from tests.tiny import tiny_encoder

FOLDER = Path(__file__).resolve().parent
TAUGHT, PINNED = "put the kettle on", "is it wet outside"
REQUESTS = [
    TAUGHT,
    PINNED,
    *(f"{text} now" for text, _ in SMALL[::4]),
    *(row[0] for row in rows(1)[:6]),
    *UNRELATED[:4],
]


def contents(home):
    with Store(home) as store, Router(home) as router, Skills(home) as skills:
        return {
            "examples": [json.loads(line) for line in as_json_lines(store).splitlines()],
            "ledger": [public(line) for line in store.ledger.lines()],
            "status": status(store).model_dump(
                mode="json", include={"variant", "routes", "examples", "test_reads", "live"}
            ),
            "imports": [(one.number, one.state) for one in list_imports(store)],
            "answers": [decision.model_dump(mode="json") for decision in router.route_many(REQUESTS)],
            "skill": skills.run("find_note_then_read_note", about="bicycle"),
            "application": skills.run_app("shopping", "items"),
        }


def _use(home):
    """Leaves something in each table that a user would miss."""
    home.mkdir(mode=0o700)
    (home / "godel.toml").write_text(PLAIN_RECIPE + "[tools.functions]\n")
    train = write_csv(Path("train.csv"), [*((*row, "") for row in SMALL), *rows(0)], ("text", "label", "family"))
    test = write_csv(Path("test.csv"), [(f"well then, {text}", label) for text, label in SMALL[::2]])
    godel_json(home, "init", train, "--test", test, "--encoder", tiny_encoder(Path("model")))
    install_tools(home)
    Path("requests.txt").write_text("\n".join(UNRELATED[4:24]))
    Path("shopping.py").write_text(LIST)
    Path("contract.json").write_text(json.dumps({"name": "shopping", "description": "A list.", "examples": EXAMPLES}))
    for command in (
        ("teach", TAUGHT, "kettle"),
        ("observe", "requests.txt"),
        ("app", "submit", "shopping.py", "--contract", "contract.json"),
        ("approve", "shopping"),
        ("app", "run", "shopping", "add", "item=milk"),
    ):
        godel_json(home, *command)
    with Store(home) as store:
        record_episodes(store)
    for question in godel_json(home, "review"):
        if question["kind"] == "audit":
            godel_json(home, "teach", question["text"], "--none")
    godel_json(home, "add", write_csv(train, SMALL[:3]), "--sync")
    godel_json(home, "add", write_csv(Path("slip.csv"), [("ring the bell", "bell")]))
    godel_json(home, "undo", 4)
    godel_json(home, "night", "--now")
    godel_json(home, "forget", SMALL[1][0])
    with Store(home) as store:
        all_turns(store, "refit")
    for command in (("rollback",), ("pin", PINNED, SMALL[0][1]), ("routes", "rename", "kettle", "boil")):
        godel_json(home, *command)


def _anonymous(member):
    return None if "cache" in member.name else member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        _use(home := Path("home"))
        shutil.rmtree("model")
        Path("contents.json").write_text(json.dumps(contents(home), indent=1))
        with tarfile.open(FOLDER / f"format-{FORMAT_VERSION}.tar.xz", "w:xz") as archive:
            for path in (home, "contents.json"):
                archive.add(path, filter=_anonymous)
