import pytest

from godel.demo.corpus import requests
from godel.service import edit, erasure
from godel.service.nights import night, refit_now
from godel.service.review import Review
from godel.service.verify import verify
from godel.store import Store
from godel.store.lines import LedgerLine
from godel.store.tables import traffic
from godel.store.tables.erasure import tainted
from godel.trials.adopter import Adopter
from godel.trials.pending import find_pending
from tests.helpers import all_turns, crew_for, in_place_of_ray, one_refit, one_turn, write_csv

TRUTH = {request.text: request.label for request in requests(slice(0, 26), fillings=3) if request.label}


@pytest.fixture
def store(plain):
    """A truly better candidate is pending, because it was tried at a level that its lead cannot meet."""
    with Store(plain) as store:
        crew = crew_for(store)
        trial = crew.propose(crew.plan("adapter").turn.but(level=1e-300))
        assert crew.conclude(trial, crew.judge(trial)).outcome == "refused"
        assert crew.make_pending(trial).level == 0.005
        with store.writing():
            traffic.observe(store.db, TRUTH, most=10_000)
        yield store


def disagreements(store, count):
    return [question for question in Review(store).questions(count) if question.kind == "disagreement"]


def answer(store, labelled):
    edit.add(store, [write_csv(store.home.parent / "answers.csv", labelled)])


def sound(store):
    return verify(store).problems == ["line 2 was tested at a level that the error budget did not grant"]


def test_true_labels_settle_it_and_join_the_corpus_unscored(store):
    scored = store.ledger.line(1).summary.examples
    answer(store, [(question.text, TRUTH[question.text]) for question in disagreements(store, 150)])
    refit, settled = one_turn(store), one_turn(store)
    assert (refit.axis, refit.outcome) == ("refit", "adopted")
    assert (settled.axis, settled.outcome, settled.settles) == ("adapter", "adopted", 3)
    assert [verdict.judge for verdict in settled.verdicts] == ["betting", "restraint", "goals", "structure", "cost"]
    assert settled.summary.examples == scored
    assert store.in_force().recipe["probe"]["adapter"]
    assert store.in_force().corpus_revision == store.artefacts.variant(refit.variant).corpus_revision
    assert find_pending(store) is None
    assert sound(store)


def test_labels_that_favour_the_router_in_force_end_it(store):
    weights = store.artefacts.variant(find_pending(store).variant).weights
    store.db.executemany("INSERT INTO bets (pending, gain) VALUES (3, ?)", [(-1,)] * 20)
    assert disagreements(store, 10) == []
    line = one_turn(store)
    assert (line.outcome, line.settles, find_pending(store)) == ("refused", 3, None)
    assert not (store.home / "artefacts" / weights).exists()
    assert sound(store)


def test_a_label_is_scored_once_against_the_answers_stored_with_its_question(store):
    first, second, *_ = disagreements(store, 8)
    assert disagreements(store, 8)[:2] == [first, second]
    assert first.choices == tuple(sorted(first.choices))
    edit.teach(store, first.text, TRUTH[first.text])
    scored = find_pending(store).bets
    edit.teach(store, first.text, "get_news")
    edit.teach(store, "a text that nobody asked about", "get_news")
    assert len(scored) == 1
    assert find_pending(store).bets == scored


def test_it_is_refitted_whenever_the_router_is_and_leaves_no_old_files(store):
    old = store.artefacts.variant(find_pending(store).variant)
    edit.teach(store, "is it foggy", "get_weather")
    assert one_refit(store).outcome == "adopted"
    new = store.artefacts.variant(find_pending(store).variant)
    assert (new.recipe, new.parent) == (old.recipe, store.ledger.head())
    assert not (store.home / "artefacts" / old.weights).exists()
    assert sound(store)


@pytest.mark.parametrize("change", ["adoption", "rollback"])
def test_it_ends_when_the_router_that_it_led_is_gone(store, change):
    if change == "adoption":
        assert one_turn(store, "adapter").outcome == "adopted"
    else:
        edit.teach(store, "is it foggy", "get_weather")
        refit_now(store)
        Adopter(store).rollback()
    ended = store.ledger.lines()[-2]
    assert (ended.outcome, ended.settles, find_pending(store)) == ("refused", 3, None)
    assert sound(store)


def test_a_night_tells_of_every_line_that_it_writes_but_counts_no_drop_as_a_trial(store, monkeypatch):
    crew, events = crew_for(store), []
    plan = crew.plan
    crew.plan = lambda only, skip: plan(only, skip if not events else [only])
    in_place_of_ray(monkeypatch, crew)
    with night(store, skip_gate=True, axis="adapter", listener=events.append) as report:
        assert (report.night.trials, report.night.adoptions) == (1, 1)
    dropped, adopted = store.ledger.lines()[3:]
    assert dropped.settles == 3
    assert [event for event in events if isinstance(event, LedgerLine)] == [dropped, adopted]


def test_a_night_leaves_its_most_promising_unproven_candidate_pending(assistant):
    with Store(assistant) as store:
        traffic.observe(store.db, [r.text for r in requests(slice(12, 26), fillings=4)], most=10_000)
        one_turn(store, "adapter")  # Spends the generous first level.
        *trials, last = all_turns(store, "traffic")
        assert ([line.outcome for line in trials], last.outcome) == (["refused"], "pending")
        assert disagreements(store, 10) == [], "it was fitted on all of these requests"
        assert verify(store).ok


def test_it_keeps_its_labels_when_an_example_is_forgotten_and_is_fitted_without_it(store):
    store.db.execute("INSERT INTO bets (pending, gain) VALUES (3, 1)")
    old = store.artefacts.variant(find_pending(store).variant)
    assert erasure.forget(store, requests(slice(0, 1))[0].text).left == []
    pending = find_pending(store)
    assert (pending.bets, pending.fitted_beside) == ([1], store.ledger.head()) and not tainted(store.db)
    assert not any((store.home / "artefacts" / one).exists() for one in (old.weights, *old.prototype_blocks))
    assert sound(store)
