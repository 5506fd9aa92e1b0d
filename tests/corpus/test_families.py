from collections import Counter

import pytest

from godel.service import edit
from godel.store.tables import examples
from godel.store.tables.families import TEST_SLICE
from godel.texts import masked
from tests.helpers import write_csv


def distinct(route, count, start=0):
    return [(f"{route} {'ab'[n % 2] * (n // 2 + 1)}", route) for n in range(start, start + count)]


def folds(store):
    return {example.text: example.fold for example in examples.all_examples(store.db)}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Set a timer for 5 minutes", "set a  timer for 12.5 minutes!"),
        ('search for "red shoes"', "search for 'hats'"),
        ("open /etc/hosts", "open ~/notes/todo.txt"),
        ("open report.pdf", "open C:\\budget.xlsx"),
        ("write to ann@example.com", "write to https://example.org/form"),
    ],
)
def test_texts_that_differ_only_in_slot_values_are_one_family(one, other):
    assert masked(one) == masked(other)


@pytest.mark.parametrize(
    ("one", "other"), [("lights on", "lights off"), ("don't go, it's late", "don't stay, it's late")]
)
def test_other_texts_are_not(one, other):
    assert masked(one) != masked(other)


def test_families_are_spread_evenly_within_each_route(empty, tmp_path):
    edit.add(empty, [write_csv(tmp_path / "a.csv", distinct("x", 10) + distinct("y", 7))])
    sizes = Counter((text[0], fold) for text, fold in folds(empty).items())
    assert [sizes["x", fold] for fold in range(5)] == [2] * 5
    assert sorted(sizes["y", fold] for fold in range(5)) == [1, 1, 1, 2, 2]


def test_a_named_family_stays_in_one_fold(empty, tmp_path):
    rows = [(text, route, f"f{n // 4}") for n, (text, route) in enumerate(distinct("x", 20))]
    edit.add(empty, [write_csv(tmp_path / "a.csv", rows, ("text", "label", "family"))])
    assert len({(family, folds(empty)[text]) for text, _, family in rows}) == 5


def test_a_tenth_of_a_large_route_is_the_test_slice(empty, tmp_path):
    edit.add(empty, [write_csv(tmp_path / "a.csv", distinct("x", 30) + distinct("y", 29))])
    assert [text[0] for text, fold in folds(empty).items() if fold == TEST_SLICE] == ["x"] * 3


def test_a_family_that_dwarfs_the_others_is_trained_on(empty, tmp_path):
    numbers = [(f"{n} {word}", "x") for word in "abcdefghijklmnopqrst" for n in range(21)]
    edit.add(empty, [write_csv(tmp_path / "a.csv", distinct("x", 40) + numbers)])
    assert [text[0] for text, fold in folds(empty).items() if fold == TEST_SLICE] == ["x"] * 6


def test_adding_data_never_moves_a_family(empty, tmp_path):
    edit.add(empty, [write_csv(tmp_path / "a.csv", distinct("x", 12))])
    before = folds(empty)
    edit.add(empty, [write_csv(tmp_path / "b.csv", distinct("x", 40, start=12))])
    assert before.items() <= folds(empty).items()


def test_a_correction_in_a_test_family_is_trained_on_and_spends_the_family(empty, tmp_path):
    edit.add(empty, [write_csv(tmp_path / "a.csv", distinct("x", 30))])
    held_out = examples.test_examples(empty.db)[0]
    edit.teach(empty, held_out.text + "!", "x")
    assert held_out not in examples.test_examples(empty.db)
    assert held_out.text + "!" in [example.text for example in examples.training_examples(empty.db)]


def test_a_near_duplicate_joins_a_named_family(empty, tmp_path):
    edit.add(empty, [write_csv(tmp_path / "a.csv", [("wait 5 minutes", "x", "f")], ("text", "label", "family"))])
    edit.add(empty, [write_csv(tmp_path / "b.csv", [("Wait 6 minutes!", "x")])])
    edit.teach(empty, "wait 7 minutes", "x")
    assert [example.family for example in examples.all_examples(empty.db)] == [1, 1, 1]


def test_a_route_that_is_removed_and_added_again_keeps_its_folds(empty, tmp_path):
    file = write_csv(tmp_path / "a.csv", distinct("x", 7) + distinct("y", 7))
    edit.add(empty, [file])
    before = folds(empty)
    edit.remove_route(empty, "x")
    edit.add(empty, [file])
    assert folds(empty) == before
