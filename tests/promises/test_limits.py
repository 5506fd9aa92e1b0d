"""Input past a stated limit is refused, by every reader and under a memory cap, in one line that names the limit."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from godel.formats import limits
from godel.service.export import as_json_lines
from tests.promises.past_limits import CASES

ROOT = Path(__file__).parents[2]
LIMITS = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")
def test_every_reader_refuses_input_past_a_limit(home, store, tmp_path):
    before = as_json_lines(store)
    command = [sys.executable, "-m", "tests.promises.past_limits", home, tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    endings, wrong = json.loads(done.stdout.splitlines()[-1]), {}
    for name, (_, limit, readers) in CASES.items():
        named = rf"limit (of|is) {limit:,}[ ;]" if isinstance(limit, int) else f"{limit} limit"
        for case in (f"{reader} {name}" for reader in readers):
            if not re.fullmatch(f"BadInput: .{{,300}}{named}.{{,100}}", ending := endings.get(case, "accepted")):
                wrong[case] = ending[:400]
    assert wrong == {}
    assert as_json_lines(store) == before
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("limit", LIMITS, ids=str)
def test_a_limit_is_stated_once(limit):
    assert (ROOT / "docs/corpus.md").read_text(encoding="utf-8").count(f"| {limit} |") == 1
