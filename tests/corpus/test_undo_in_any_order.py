"""Whatever comes before and after an import, undoing it leaves the corpus as if it had never come."""

import shutil
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from godel import BadInput
from godel.corpus import forgetting
from godel.corpus.standing import derive_examples, derive_routes
from godel.masking import DETECTED
from godel.service import edit, imports
from godel.store import Store
from godel.store.tables.texts import find_text, store_text
from tests.corpus.by_hand import add, corpus, names, row, tool, write

TEXTS = st.sampled_from(["red", "Red", "green", "blue", "pink", "paint wall"])
NAMES = st.sampled_from(["base", "on_air", "On Air", "paint", "wash"])
LABELS = st.one_of(NAMES, NAMES, st.none())
MARKS = st.sampled_from(
    [("file", "")] * 6 + [("pin", "goal"), ("correction", "goal"), ("question", "answer"), ("call", "")]
)
TABLES = st.builds(
    lambda rows, **of_all: [
        row(text, label, godel_origin=origin, godel_exact=exact, **of_all) for text, label, (origin, exact) in rows
    ],
    st.lists(st.tuples(TEXTS, LABELS, MARKS), min_size=1, max_size=4),
    description=st.sampled_from(["", "Old", "New"]),
    read_only=st.sampled_from(["", "yes", "no"]),
)
TOOLS = st.dictionaries(st.sampled_from(["on_air", "paint"]), st.sampled_from(["Paint wall", "Green"]), min_size=1).map(
    lambda tools: [tool(*one) for one in tools.items()]
)
FILES = st.sampled_from(["a.json", "folder/b.json", "folder/c.json"])
ADDS = st.tuples(st.just("add"), FILES, st.one_of(TABLES, TABLES, TOOLS), st.booleans(), st.booleans(), st.booleans())
"""A file, what it now holds, and whether to give its folder, to sync, and to undo it later."""
COMMANDS = st.one_of(
    ADDS,
    ADDS,
    ADDS,
    st.tuples(st.sampled_from(["teach", "pin"]), TEXTS, LABELS),
    st.tuples(st.just("forget"), TEXTS),
    st.tuples(st.just("rename"), st.integers(0, 9), st.sampled_from(["x", "y", "base"])),
    st.tuples(st.just("merge"), st.integers(0, 9), st.integers(0, 9)),
    st.tuples(st.just("describe"), st.integers(0, 9)),
    st.tuples(st.just("undo"), st.integers(0, 9)),
)


class Twins:
    """Two workspaces that get the same commands, but `never` does not get the imports that `undone` will undo.

    A pin, rename or merge that only one of them can take is given to neither. Other tests show what becomes of those.
    """

    def __init__(self, blank):
        self.folder = Path(tempfile.mkdtemp(dir="."))
        self.undone, self.never = self.both = [Store(shutil.copytree(blank, self.folder / name)) for name in "ab"]
        self.doomed, self.forgotten = [], set()
        for store in self.both:
            store.db.execute("PRAGMA synchronous = OFF")
            store.erase_traces = lambda **_: None  # It only rewrites files, which is slow and has tests of its own.
            add(store, self.folder / "first.json", "grey base")

    def add(self, name, rows, whole_folder, sync, is_doomed):
        file = write(self.folder / name, *rows)
        source = file.parent if whole_folder and file.parent != self.folder else file
        with suppress(BadInput), self.undone.writing(), self.never.writing():  # Its read-only marks may disagree.
            numbers = add(self.undone, source, sync=sync).imports
            if is_doomed:
                self.doomed += numbers
            else:
                add(self.never, source, sync=sync)

    def teach(self, text, label):
        self._in_both(edit.teach, text, label)
        self.forgotten.discard(text.lower())

    def pin(self, text, label):
        if self._in_both(edit.pin, text, label):
            self.forgotten.discard(text.lower())

    def forget(self, text):
        """It holds even if only an undone import had the text."""
        for store in self.both:
            store_text(store.db, text)
            with store.writing():
                forgetting.forget(store.db, text, DETECTED, lambda _: False)
        self.forgotten.add(text.lower())

    def rename(self, at, name):
        self._in_both(edit.rename_route, self._name(at), name)

    def merge(self, at, into):
        self._in_both(edit.merge_routes, self._name(at), self._name(into))

    def describe(self, at):
        self._in_both(edit.describe_route, self._name(at), "Mine")

    def undo(self, at):
        if self.doomed:
            imports.undo(self.undone, self.doomed.pop(at % len(self.doomed)))

    def check(self):
        shown = corpus(self.undone)
        assert not [text for text in self.forgotten if find_text(self.undone.db, text)]
        assert self.doomed or shown == corpus(self.never)
        assert not any(derive_examples(self.undone.db, None))
        derive_routes(self.undone.db)
        assert corpus(self.undone) == shown

    def close(self):
        for store in self.both:
            store.close()

    def _name(self, at):
        return names(self.never)[at % len(names(self.never))]

    def _in_both(self, command, *arguments):
        with suppress(BadInput), self.undone.writing(), self.never.writing():
            return [command(store, *arguments) for store in self.both]
        return None


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    with Store.create(tmp_path_factory.mktemp("blank")) as store:
        return store.home


@given(commands=st.lists(COMMANDS, min_size=8, max_size=14))
def test_an_undone_import_is_as_if_it_had_never_come(blank, commands):
    with closing(Twins(blank)) as twins:
        for name, *arguments in commands:
            getattr(twins, name)(*arguments)
            twins.check()
        while twins.doomed:
            twins.undo(0)
        twins.check()
