import os
import stat

from godel import Skills
from godel.workspace import edit
from godel.workspace.create import create
from godel.workspace.nights import refit_now
from tests.helpers import SMALL, write_csv
from tests.tiny import tiny_encoder


def test_no_one_else_can_read_a_workspace_even_in_a_folder_that_was_open(tmp_path):
    earlier, home = os.umask(0), tmp_path / "open"
    try:
        home.mkdir(mode=0o755)
        create(home, [write_csv(tmp_path / "a.csv", SMALL)], encoder=tiny_encoder(tmp_path / "model"))
        Skills.open(home).record("a request", [{"tool": "a"}], success=True)
    finally:
        os.umask(earlier)
    assert [path.name for path in home.rglob("*") if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_the_cache_does_not_grow_with_refits(store):
    sizes = []
    for number in range(14):
        edit.teach(store, "is it damp", ["weather", "music"][number % 2])
        edit.describe_route(store, "weather", "w" * (number + 1))
        refit_now(store)
        sizes.append(store.cache._db.execute("SELECT count(*) FROM probes").fetchone()[0])
    assert sizes[0] < sizes[-4] == sizes[-1] == 6 * 8
