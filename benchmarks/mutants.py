"""Mutation testing of the judges, the error budget, the rotation and the adopter.

Fails unless the mutants that pass the tests are exactly those in equivalent_mutants.toml. It runs mutmut, as
pyproject.toml configures it, on one core and in a temporary copy.
"""

import argparse
import ast
import json
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from mutmut.stats import status_by_exit_code

ROOT = Path(__file__).resolve().parents[1]
REASONS = Path(__file__).with_name("equivalent_mutants.toml")
# Plug-ins would be loaded again for each mutant.
ENVIRONMENT = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Exposed(ast.NodeTransformer):
    """mutmut leaves constants and decorated functions alone, and the thresholds and χ² are just those."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._numbers = {n: v for n, v in names.items() if n.isupper() and isinstance(v, int | float | tuple)}

    def visit_Name(self, node: ast.Name) -> ast.expr:
        value = self._numbers.get(node.id)
        parts = value if isinstance(value, tuple) else [value]
        is_number = all(isinstance(part, int | float) for part in parts)
        return ast.Constant(value) if is_number and isinstance(node.ctx, ast.Load) else node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> list[ast.stmt]:
        self.generic_visit(node)
        decorators = [ast.unparse(decorator) for decorator in reversed(node.decorator_list)]
        if decorators == ["classmethod"]:
            return [node]
        node.decorator_list = []
        return [node, *(ast.parse(f"{node.name} = {name}({node.name})").body[0] for name in decorators)]


def copy_project() -> list[Path]:
    """Into the current folder. Returns the files to mutate."""
    for folder in ("godel", "tests"):
        shutil.copytree(ROOT / folder, folder, ignore=shutil.ignore_patterns("__pycache__"))
    settings = tomllib.loads(Path(shutil.copy(ROOT / "pyproject.toml", ".")).read_text(encoding="utf-8"))
    files = sorted(file for pattern in settings["tool"]["mutmut"]["only_mutate"] for file in Path().glob(pattern))
    for file in files:
        tree = Exposed(runpy.run_path(str(file))).visit(ast.parse(file.read_bytes()))
        file.write_text(ast.unparse(tree), encoding="utf-8")
    return files


def change(before: ast.FunctionDef, after: ast.FunctionDef) -> str:
    """The words that differ, with two on either side. Unlike a mutant's number, that survives other edits."""
    before.name = after.name
    old, new = ast.unparse(before).split(), ast.unparse(after).split()
    edits = [edit for edit in SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if edit[0] != "equal"]
    (_, start, _, new_start, _), (_, _, end, _, new_end) = edits[0], edits[-1]
    marked = f"«{' '.join(old[start:end])} → {' '.join(new[new_start:new_end])}»"
    return " ".join([*old[max(2, start - 2) : start], marked, *old[end : end + 2]])


def outcomes(file: Path) -> Iterator[tuple[str, str, str]]:
    """For each mutant that was run: its status, its function and, if it passed the tests, its change."""
    tree = ast.parse(Path("mutants", file).read_bytes())
    functions = {node.name: node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    for mutant, code in json.loads(Path(f"mutants/{file}.meta").read_bytes())["exit_code_by_key"].items():
        if code is not None:
            name, status = mutant.rpartition(".")[2], status_by_exit_code[code]
            function = name.partition("__mutmut_")[0]
            lives = status not in ("killed", "timeout")
            changed = change(functions[f"{function}__mutmut_orig"], functions[name]) if lives else ""
            yield status, f"{file.stem}.{function[2:].replace('ǁ', '.')}", changed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", nargs="*", help="only these, such as paired or adopter")
    modules = parser.parse_args().modules
    sys.path.insert(0, str(ROOT))
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        files = {file.stem: file for file in copy_project()}
        if unknown := set(modules) - set(files):
            parser.error(f"there is no module {', '.join(unknown)}; choose from {', '.join(files)}")
        chosen = [files[module] for module in modules or files]
        names = [".".join(file.with_suffix("").parts).replace(".__init__", "") + ".x*" for file in chosen]
        command = [sys.executable, "-m", "mutmut", "run", "--max-children", "1", *names]
        subprocess.run(command, check=True, stdout=sys.stderr, env=os.environ | ENVIRONMENT | {"TMPDIR": scratch})
        results = [outcome for file in chosen for outcome in outcomes(file)]
    survivors = Counter((function, changed) for _, function, changed in results if changed)
    explained = Counter(
        (entry["function"], changed)
        for entry in tomllib.loads(REASONS.read_text(encoding="utf-8"))["equivalent"]
        for changed in entry["changes"]
        if not modules or entry["function"].partition(".")[0] in modules
    )
    for problem, mutants in (("no test or reason", survivors - explained), ("no survivor", explained - survivors)):
        for function, changed in mutants.elements():
            print(f"{problem}: {function}: {changed}")
    counts = {"mutants": len(results), **Counter(status for status, _, _ in results)}
    print(json.dumps({"check": "mutants", **counts, "with a reason": (survivors & explained).total()}))
    return int(survivors != explained)


if __name__ == "__main__":
    sys.exit(main())
