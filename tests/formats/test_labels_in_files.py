import pytest

from godel import compare
from godel.cli.intake import say_intake
from godel.service import edit, export
from godel.service.create import create
from godel.service.evaluate import evaluate
from godel.store import Store


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.jsonl", "out.yml"])
def test_an_export_keeps_alike_routes_apart(save, empty, tmp_path, name):
    edit.add(empty, [save("a.csv", "text,label\nhello,Greet\nwave,other\nbye,leave\n")])
    edit.rename_route(empty, "other", "greet")
    export.write_file(empty, tmp_path / name)
    (tmp_path / "again").mkdir()
    with Store.create(tmp_path / "again") as again:
        edit.add(again, [tmp_path / name, save("b.csv", "text,label\nso long,Leave\n")])
        assert {route.name: route.examples for route in edit.list_routes(again)} == {"Greet": 1, "greet": 1, "leave": 2}


def test_a_none_label_that_matches_no_row_is_reported(save, tmp_path, capsys):
    file = save("a.csv", "text,label\nhello,greet\nsing,out_of_scope\n")
    say_intake(create(tmp_path / "new", [file], none_label="out_of_scop").intake)
    note = "--none-label 'out_of_scop' matches no row; the nearest label is 'out_of_scope'."
    assert note in capsys.readouterr().out
    with Store(tmp_path / "new") as store:
        assert [evaluate(store, [file], none_label=x).notes for x in ("out_of_scop", "Out of scope")] == [[note], []]
    rows = [{"label": "a", "prediction": "b"}]
    assert compare(rows, rows, none_label="c").notes[-1] == "--none-label 'c' matches no row"
    assert not compare(rows, rows, none_label="b").notes
