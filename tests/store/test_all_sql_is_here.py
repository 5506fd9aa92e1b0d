import ast
from pathlib import Path

import godel

SOURCE = Path(godel.__file__).parent


def runs_sql(file):
    nodes = ast.walk(ast.parse(file.read_bytes()))
    return any(getattr(node, "attr", None) in ("execute", "executemany", "executescript") for node in nodes)


def test_only_the_store_runs_sql():
    assert {file.relative_to(SOURCE).parts[0] for file in SOURCE.rglob("*.py") if runs_sql(file)} == {"store"}
