import os
import shutil
from pathlib import Path

from tests.helpers import SMALL, godel, godel_json, write_csv
from tests.programs.test_cores import rows


def test_a_real_night_adopts_a_part_and_an_axis_that_one_file_defines(tmp_path, monkeypatch):
    # Python imports this name as it starts, so the commands and Ray's workers all have the file.
    (tmp_path / "site").mkdir()
    shutil.copy(Path(__file__).with_name("shape_axis.py"), tmp_path / "site/sitecustomize.py")
    plain = dict(os.environ)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    home, header = tmp_path / "home", ("text", "label", "family")
    godel_json(home, "init", write_csv(tmp_path / "a.csv", [*((*row, "") for row in SMALL), *rows(0)], header))
    (tmp_path / "unseen.txt").write_text("\n".join(text for text, *_ in rows(1)))

    def share_right():
        decisions = godel_json(home, "route", "--file", tmp_path / "unseen.txt")
        return sum(one["route"] == label for one, (_, label, _) in zip(decisions, rows(1), strict=True)) / len(
            decisions
        )

    before = share_right()
    line, _ = godel_json(home, "night", "--now", "--axis", "shape")
    assert (line["outcome"], line["recipe"]["shapes"]) == ("adopted", {"weight": 1.0})
    assert share_right() > before + 0.1
    assert godel_json(home, "verify")[0]["ok"]

    assert "has a part, shapes, that this godel lacks" in godel(home, "route", "hello", env=plain).stderr
    assert godel(home, "verify", env=plain).returncode == godel(home, "rollback", env=plain).returncode == 0
