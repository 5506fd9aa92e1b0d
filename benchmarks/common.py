"""What the benchmarks share: the data, and godel as its users call it."""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from godel import Decision, Router

CORPORA = ("clinc150", "banking77")
WITHOUT_DEEP = '[night]\nresting = ["deep"]\n'
Rows = list[tuple[str, str]]


class Run(NamedTuple):
    output: list[dict[str, Any]]
    seconds: float
    peak_gigabytes: float


def read(path: Path) -> Rows:
    with path.open(encoding="utf-8", newline="") as file:
        return [(row["text"], row["label"]) for row in csv.DictReader(file)]


def write(path: Path, rows: Iterable[tuple[str, str]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *rows])
    return path


def restyled(text: str, chance: random.Random) -> str:
    """As people type into a chat window: with filler, shorthand and slips, unlike the corpora."""
    short = {"you": "u", "please": "pls", "to": "2", "are": "r", "what": "wat", "my": "ma", "the": "", "a": "", "i": ""}
    words = [short.get(word, word) for word in text.lower().replace("'", "").replace("?", "").split()]
    at = chance.randrange(len(words))
    words[at] = words[at][:2] + words[at][3:] if len(words[at]) > 4 else words[at]
    opening = chance.choice(["hey", "hi sir", "ok so", "umm", "hello team", "yo", "", "plz help", "quick q"])
    return " ".join(filter(None, [opening, *words, chance.choice(["", "thx", "asap", "??", "lol", "pls reply"])]))


@contextmanager
def workspace(settings: str = "") -> Iterator[Path]:
    """A new workspace folder. Its parent is free for files."""
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home")
        home.mkdir()
        if settings:
            (home / "godel.toml").write_text(settings)
        yield home


def godel(home: Path, *arguments: object, watch_memory: bool = False) -> Run:
    """Run a command in a new process. Memory is the proportional set size of all its processes."""
    command = [sys.executable, "-m", "godel", *map(str, arguments), "--home", str(home), "--json"]
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen(command, stdout=output)
        while watch_memory and process.poll() is None:
            peak = max(peak, _memory(process))
            time.sleep(2)
        if process.wait() not in (0, 1):
            raise subprocess.CalledProcessError(process.returncode, command)
        seconds = time.perf_counter() - start
        output.seek(0)
        return Run([json.loads(line) for line in output], seconds, peak / 1e9)


def peer_command(*arguments: object) -> list[str]:
    return [os.environ["PEER_PYTHON"], str(Path(__file__).with_name("peers.py")), *map(str, arguments)]


def peer(*arguments: object) -> dict[str, Any]:
    return json.loads(subprocess.check_output(peer_command(*arguments)).splitlines()[-1])


def _memory(process: psutil.Process) -> int:
    try:
        return sum(p.memory_full_info().pss for p in (process, *process.children(recursive=True)))
    except psutil.Error:
        return 0


def decide(home: Path, rows: Rows) -> list[Decision]:
    with Router.open(home) as router:
        return router.route_many(text for text, _ in rows)


def percent(marks: Iterable[bool]) -> float:
    marks = list(marks)
    return round(100 * sum(marks) / len(marks), 2)


def accuracy(home: Path, rows: Rows) -> float:
    return percent(d.best == label for d, (_, label) in zip(decide(home, rows), rows, strict=True))


def adoptions(night: Run) -> list[str]:
    return [f"{line['axis']}: {line['proposal']}" for line in night.output if line.get("outcome") == "adopted"]


def report(check: str, **figures: object) -> None:
    print(json.dumps({"check": check, **figures}), flush=True)


def main(*checks: Callable[[Path], None]) -> None:
    by_name = {check.__name__: check for check in checks}
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds clinc150/, banking77/ and the other corpora")
    parser.add_argument("--only", nargs="+", choices=list(by_name), default=list(by_name))
    arguments = parser.parse_args()
    for name in arguments.only:
        by_name[name](arguments.data)
