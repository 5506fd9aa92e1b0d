"""Model-written examples, and shortcuts that several test folders use."""

import csv
import json
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from textwrap import dedent
from unittest.mock import Mock

from godel.judges.evidence import Pairs
from godel.night.day_crew import DayCrew
from godel.night.loop import take_turns
from godel.sandbox.program import Program
from godel.service import submissions
from godel.service.nights import refit_now
from godel.settings import load_settings

# Deep training has tests of its own, and would slow every other night.
WITHOUT_DEEP = '[night]\nresting = ["deep"]\n'
PLAIN_RECIPE = WITHOUT_DEEP + "[recipe]\nregularisation = 1000\n"

DATA = Path(__file__).with_name("data")
SMALL = [tuple(line.split(",")) for line in (DATA / "small.csv").read_text().splitlines()[1:]]
UNRELATED = (DATA / "unrelated.txt").read_text(encoding="utf-8").splitlines()[1:]


def write_csv(path, rows, header=("text", "label")):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def command(home, *arguments):
    return [sys.executable, "-m", "godel", "--home", str(home), *map(str, arguments)]


def godel(home, *arguments, **options):
    return subprocess.run(command(home, *arguments), capture_output=True, text=True, timeout=400, **options)


def godel_json(home, *arguments, **options):
    done = godel(home, *arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def crew_for(store):
    return DayCrew(store, load_settings(store.home))


def in_place_of_ray(monkeypatch, crew):
    """Returns the stand-in for Ray's start."""
    crew.dashboard = None
    monkeypatch.setattr("godel.actors.launch.ray_crew", start := Mock(return_value=nullcontext(crew)))
    return start


def one_turn(store, axis=None):
    crew = crew_for(store)
    return crew.take(crew.plan(axis).turn)


def all_turns(store, axis=None):
    turns = take_turns(crew_for(store), lambda event: None, axis)
    assert not turns.failures
    return turns.lines


def verdict(line, judge):
    return next(found for found in line.verdicts if found.judge == judge)


def pairs_of(*groups, family=None):
    """Each group is (count, right before, right after[, confident before, confident after])."""
    rows = [(*marks, True, True)[:4] for count, *marks in groups for _ in range(count)]
    columns = [[bool(row[at]) for row in rows] for at in range(4)]
    ids = list(range(len(rows)))
    names = ("right_before", "right_after", "confident_before", "confident_after")
    return Pairs(text=ids, family=list(map(family, ids)) if family else ids, **dict(zip(names, columns, strict=True)))


def changes(fixed, broken, family=None):
    return pairs_of((fixed, 0, 1), (broken, 1, 0), (100, 1, 1), family=family)


def program(source, kind="skill", author="person", **fields):
    return Program(kind=kind, name="tried", source=dedent(source), author=author, **fields)


def submit(store, source, kind="skill", name="tried", **options):
    file = store.home.parent / f"{name}.py"
    file.write_text(dedent(source))
    return submissions.submit(store, kind, file, **options)


def refusers(line):
    return [found.judge for found in line.verdicts if not found.passed]


def one_refit(store):
    (line,) = refit_now(store)
    return line
