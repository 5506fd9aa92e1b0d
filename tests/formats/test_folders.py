import json

from godel.cli.intake import intake_as_json, say_intake
from godel.service import edit
from godel.store.tables.examples import all_examples


def test_a_folder_accounts_for_every_file(save, tmp_path, empty, capsys):
    for name in ("a.csv", "sub/b.CSV", ".git/c.csv", "home/d.csv", "notes.txt"):
        save(f"all/{name}", f"text,label\n{name},x\n")
    save("all/home/godel.toml", "")
    save("all/prices.csv", "item,price\ntea,2\n")
    (tmp_path / "all/sub/loop").symlink_to(tmp_path / "all")
    intake = edit.add(empty, [tmp_path / "all"])
    assert [example.text for example in all_examples(empty.db)] == ["a.csv", "sub/b.CSV"]
    assert [place.file.name for place, _ in intake.left_out] == ["notes.txt", "prices.csv"]
    assert [place.file.name for place, _ in intake.passed_over] == [".git", "home", "loop"]
    first = json.loads(json.dumps(intake_as_json(intake)))["files"][0]
    assert first == {"file": str(tmp_path / "all/a.csv"), "format": "table", "examples": 1, "note": None}
    say_intake(intake)
    assert "prices.csv: line 1 has no text column" in capsys.readouterr().out
