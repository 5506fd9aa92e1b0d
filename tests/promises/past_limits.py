"""Gives every reader input that is past a limit, with little memory to spare, and prints how each ended."""

import io
import json
import os
import resource
import sys
import threading
import zipfile
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path

import psutil

from godel import compare
from godel.cli.routing import route
from godel.formats import limits
from godel.service import edit
from godel.service.create import create
from godel.service.skills import record_file
from godel.settings import MAX_DOTS_IN_A_LINE, MAX_SETTINGS_BYTES, load_settings
from godel.store import Store
from godel.store.tables.episodes import MAX_EPISODE_BYTES
from godel.texts import MAX_TEXT_LENGTH
from tests.formats.samples import book, one_template, rewritten

SPARE_BYTES = 10**9
HUGE = "x" * 20 * 10**6
HEADER = "text,label,prediction\n"
BOOK = book(one=[["text", "label", "prediction"]])


def holding(content):
    def make(path):
        path.write_bytes(data.encode() if isinstance(data := content(), str) else data)

    return make


def oversize(path):
    path.touch()
    os.truncate(path, 10 * limits.BYTES.most)  # It takes no room on the disk.


def endless(path):
    def pour():
        while True:  # Once for each reader.
            with suppress(BrokenPipeError), path.open("wb", buffering=0) as pipe:
                while True:
                    pipe.write(b"a,b\n" * 2**18)

    os.mkfifo(path)
    threading.Thread(target=pour, daemon=True).start()


def crowded(path):
    path.mkdir()
    (first := path / "0").touch()
    for number in range(1, limits.ENTRIES.most + 1):
        (path / str(number)).hardlink_to(first)


def zipped(chunk, times):
    saved = io.BytesIO(BOOK)
    with zipfile.ZipFile(saved, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, archive.open("x", "w") as part:
        for _ in range(times):
            part.write(chunk)
    return saved.getvalue()


def sheet(rows):
    return rewritten(BOOK, b"</sheetData>", f"{rows}</sheetData>".encode())


def shared_text():
    """Each cell refers to one long text."""
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listed = f'<Override PartName="/texts.xml" ContentType="{kind}"/></Types>'
    saved = io.BytesIO(rewritten(sheet('<row><c t="s"><v>0</v></c></row>' * 300), b"</Types>", listed.encode()))
    with zipfile.ZipFile(saved, "a") as archive:
        space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
        archive.writestr("texts.xml", f'<sst xmlns="{space}"><si><t>{"x" * 10**6}</t></si></sst>')
    return saved.getvalue()


def aliases():
    return "a: &a [x]\n" + "".join(f"{b}: &{b} [{f'*{a},' * 9}]\n" for a, b in pairwise("abcdefghijklmnop"))


def doubling(template, times):
    return one_template(template, r0="x", **{f"r{n + 1}": f"<r{n}><r{n}>" for n in range(times)})


def many(document, times):
    document["intents"]["A"]["data"][0]["sentences"] *= times
    return json.dumps(document)


def described():
    return json.dumps({"name": "a", "description": "x" * MAX_TEXT_LENGTH, "utterances": ["hi"] * 200_000})


def episode(request, result):
    return json.dumps({"request": request, "calls": [{"tool": "a", "result": result}], "success": True})


# The readers that a file is given to. `init`, `add`, `observe` and `compare` share theirs, so slow cases take one.
EXAMPLES = ("init", "add", "observe", "compare")
LINES = ("observe", "route", "route -")
EVERY = (*EXAMPLES, "route", "episodes")
CASES = {
    "oversize.csv": (oversize, limits.BYTES.most, EVERY),
    "oversize.xlsx": (oversize, limits.BYTES.most, EXAMPLES),
    "endless": (endless, limits.BYTES.most, (*EVERY, "route -")),
    "crowded": (crowded, limits.ENTRIES.most, ["add"]),
    "lines.csv": (holding(lambda: HEADER + "a,b,c\n" * 3 * 10**6), limits.ROWS.most, EXAMPLES),
    "lines.txt": (holding(lambda: "a\n" * 3 * 10**6), limits.ROWS.most, LINES),
    "lines.yml": (holding(lambda: "- a\n" * 3 * 10**6), limits.ROWS.most, EXAMPLES),
    "list.json": (holding(lambda: f"[{'null,' * 3 * 10**6}null]"), limits.ROWS.most, ["add"]),
    "cells.csv": (holding(lambda: HEADER + "," * 20 * 10**6), limits.VALUES.most, EXAMPLES),
    "values.json": (holding(lambda: f"[{'[],' * 6 * 10**6}[]]"), limits.VALUES.most, ["add", "episodes"]),
    "values.yml": (holding(lambda: f"[{'a,' * 11 * 10**6}]"), limits.VALUES.most, ["add"]),
    "one-line.csv": (holding(lambda: f"{HEADER}{HUGE},b,c"), limits.CELL.most, EXAMPLES),
    "one-line.tsv": (holding(lambda: f"{HEADER}{HUGE},b,c".replace(",", "\t")), MAX_TEXT_LENGTH, EXAMPLES),
    "one-line.txt": (holding(lambda: HUGE), MAX_TEXT_LENGTH, LINES),
    "one-line.json": (holding(lambda: f'{{"text":"{HUGE}","label":1,"prediction":1}}'), MAX_TEXT_LENGTH, EXAMPLES),
    "one-line.yml": (holding(lambda: f"nlu: [{{intent: a, examples: [{HUGE}]}}]"), MAX_TEXT_LENGTH, ["add"]),
    "request.jsonl": (holding(lambda: episode(HUGE, 1)), MAX_TEXT_LENGTH, ["episodes"]),
    "result.jsonl": (holding(lambda: episode("a", HUGE)), MAX_EPISODE_BYTES, ["episodes"]),
    "nested.json": (holding(lambda: "[" * 101 + "]" * 101), limits.NESTING.most, (*EXAMPLES, "episodes")),
    "abyss.json": (holding(lambda: "[" * 10**6), limits.NESTING.most, (*EXAMPLES, "episodes")),
    "abyss.yml": (holding(lambda: "[" * 10**6), limits.NESTING.most, EXAMPLES),
    "aliases.yml": (holding(aliases), limits.ALIASES.most, EXAMPLES),
    "described.json": (holding(described), limits.CHARACTERS.most, ["add"]),
    "unzips.xlsx": (holding(lambda: zipped(bytes(10**6), 201)), limits.BYTES.most, EXAMPLES),
    "nested.xlsx": (holding(lambda: zipped(b"<a>" * 10**6, 11)), limits.VALUES.most, ["add"]),
    "far-row.xlsx": (holding(lambda: sheet('<row r="999999999999"/>')), limits.ROWS.most, ["add"]),
    "shared.xlsx": (holding(shared_text), limits.CHARACTERS.most, ["add"]),
    "doubling.json": (holding(lambda: many(doubling("<r60>", 60), 1)), limits.NESTING.most, ["add"]),
    "sentence.json": (holding(lambda: many(doubling("<r20>", 20), 1)), limits.TEMPLATE.most, ["init", "observe"]),
    "template.json": (holding(lambda: many(one_template(HUGE), 1)), limits.TEMPLATE.most, ["add"]),
    "brackets.json": (holding(lambda: many(one_template("(" * 600 + ")" * 600), 1)), limits.NESTING.most, ["add"]),
    "templates.json": (holding(lambda: many(one_template("a"), 20_001)), limits.TEMPLATES.most, ["add"]),
    "expansion.json": (holding(lambda: many(doubling("<r9>", 9), 20_000)), limits.EXPANSION.most, ["add"]),
    "oversize/godel.toml": (oversize, MAX_SETTINGS_BYTES, ["settings"]),
    "dotted/godel.toml": (holding(lambda: "a." * 40_000 + "a = 1"), MAX_DOTS_IN_A_LINE, ["settings"]),
    "nested/godel.toml": (holding(lambda: "a = " + "[" * 50_000), "recursion", ["settings"]),
}


def route_standard_input(home, path):
    with path.open() as sys.stdin:
        route(file=Path("-"), home=home)


def main(home, folder):
    store = Store(home)
    readers = {
        "init": lambda path: create(folder / "new", [path]),
        "add": lambda path: edit.add(store, [path]),
        "observe": partial(edit.observe, store),
        "compare": lambda path: compare(path, path),
        "route": lambda path: route(file=path, home=home),
        "route -": partial(route_standard_input, home),
        "episodes": partial(record_file, store),
        "settings": lambda path: load_settings(path.parent),
    }
    route("hi", home=home)  # What the router maps into memory is not the readers' doing.
    cap = psutil.Process().memory_info().vms + SPARE_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    endings = {}
    for name, (make, _, given_to) in CASES.items():
        (path := folder / name).parent.mkdir(exist_ok=True)
        make(path)
        for reader in given_to:
            try:
                readers[reader](path)
            except Exception as error:
                endings[f"{reader} {name}"] = f"{type(error).__name__}: {error}"
        if path.is_file():
            path.unlink()
    print(json.dumps(endings))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
