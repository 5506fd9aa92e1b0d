import random

import pytest

from godel import Router
from godel.demo.corpus import Request, requests, write
from godel.service import edit, history
from godel.service.create import create
from godel.service.nights import refit_now
from godel.store import Store
from tests.helpers import SMALL, crew_for, one_refit, verdict, write_csv

LATER = requests(slice(12, 26), fillings=4)
SWAPS = {"get_weather": "get_news", "get_news": "get_weather", "set_timer": "set_alarm", "set_alarm": "set_timer"}


@pytest.fixture
def store(assistant):
    with Store(assistant) as opened:
        yield opened


def refit(store, rows):
    edit.add(store, [write(store.home.parent / "new.jsonl", rows)])
    return one_refit(store)


def test_true_labels_are_adopted(store):
    before = store.ledger.line(1).summary
    line = refit(store, requests(slice(12, 20)))
    assert line.outcome == "adopted"
    assert line.summary.accuracy > before.accuracy


def test_swapped_labels_are_refused_and_the_router_stays(store):
    head = store.ledger.head()
    line = refit(store, [Request(r.text, SWAPS[r.label], r.text) for r in LATER if r.label in SWAPS])
    assert not verdict(line, "no_drift").passed
    assert (line.outcome, store.ledger.head()) == ("refused", head)
    assert not refit_now(store)


def test_a_pinned_sentence_vetoes_a_refit_that_unlearns_it(store):
    edit.pin(store, "what is the weather forecast for tomorrow", "get_weather")
    endings = ["", " please", " now", " then", " exactly", " again"]
    line = refit(store, [Request(f"what's the weather forecast for tomorrow{e}", "other", e) for e in endings])
    assert [v.judge for v in line.verdicts if not v.passed] == ["goals"]
    assert history.details(store, line).broken_goals[0].went_to == "other"
    edit.pin(store, "what is the weather forecast for tomorrow", "other")
    assert one_refit(store).outcome == "adopted"


def test_a_surprising_label_is_held_until_the_user_teaches_it(store):
    text = "will it snow or rain this weekend"
    with Router.open(store.home) as router:
        assert router.route(text).best == "get_weather"
    line = refit(store, [Request(text, "delete_file", text)])
    assert history.details(store, line).held_texts == [text]
    edit.teach(store, text, "delete_file")
    assert one_refit(store).held == 0


def test_corrections_are_trained_on_but_never_scored(store):
    scored = store.ledger.line(1).summary.examples
    edit.teach(store, "make the room gloomy", "dim_lights")
    assert one_refit(store).summary.examples == scored


def test_a_corpus_can_grow_by_many_routes(tmp_path):
    rows = [row for row in requests(slice(0, 26)) if row.label]
    first = sorted({row.label for row in rows})[::3]
    create(tmp_path / "new", [write(tmp_path / "a.jsonl", [row for row in rows if row.label in first])])
    with Store(tmp_path / "new") as store:
        line = refit(store, rows)
    assert line.outcome == "adopted"
    assert "new routes now answer" in verdict(line, "no_drift").reason


def test_a_new_route_made_of_stray_texts_is_no_excuse(store, tmp_path):
    strays = random.Random(0).sample(requests(slice(0, 12)), 150)
    edit.add(
        store, [write_csv(tmp_path / "a.csv", [(f"{row.text} ok", f"junk_{n % 3}") for n, row in enumerate(strays)])]
    )
    assert not verdict(one_refit(store), "no_drift").passed


def test_a_trial_gives_the_same_variant_with_and_without_cached_probes(store):
    crew = crew_for(store)
    turn = crew.plan("adapter").turn
    assert len(store.cache.probes(None)) == 2  # The probe, and the steady parts.
    cached = crew.propose(turn).variant
    assert len(store.cache.probes(None)) == 3
    store.cache._db.execute("DELETE FROM probes")
    assert crew.propose(turn).variant == cached


def test_a_refit_encodes_no_old_row_again(store, encoded, tmp_path):
    edit.add(store, [write_csv(tmp_path / "new.csv", [("is it muggy outside", "weather")])])
    assert one_refit(store).outcome == "adopted"
    assert encoded & {"is it muggy outside", *(text for text, _ in SMALL)} == {"is it muggy outside"}
