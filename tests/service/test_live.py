"""Audit rows and live figures, on the demo's model-written corpus. benchmarks/live.py is the long form."""

import random

import pytest
from scipy.stats import binomtest

from godel import Router
from godel.demo.corpus import requests
from godel.runtime.blocks import load_weights
from godel.service import edit, live
from godel.service.review import Review, skip
from godel.service.status import status
from godel.store import Store
from godel.store.tables import traffic
from godel.store.tables.audits import latest_audits
from godel.store.tables.examples import training_examples
from tests.helpers import UNRELATED, godel, one_refit

TRUTH = {row.text: row.label for row in requests(slice(0, 26), fillings=3)} | dict.fromkeys(UNRELATED)
LATER = [row.text for row in requests(slice(12, 26), fillings=3)] + UNRELATED


@pytest.fixture
def store(assistant):
    with Store(assistant) as opened:
        yield opened


def observe(store, texts):
    with store.writing():
        traffic.observe(store.db, texts, most=10_000)


def audit_texts(store, count):
    return [question.text for question in Review(store).questions(count) if question.kind == "audit"]


def answer(store, texts):
    for text in texts:
        edit.teach(store, text, TRUTH[text])


def test_a_quarter_of_the_questions_are_audit_rows_and_stay_open_until_answered_or_skipped(store):
    observe(store, LATER)
    asked = audit_texts(store, 20)
    assert len(asked) == 5 and audit_texts(store, 20) == asked
    answer(store, asked[:1])
    skip(store, asked[1])
    again = audit_texts(store, 20)
    assert again[:3] == asked[2:] and len(set(again + asked)) == 7


def test_status_says_that_there_is_no_live_figure_and_then_leads_with_one(store):
    before = godel(store.home, "status").stdout.splitlines()
    assert "no live figure" in before[0] and before[1].startswith("on your examples")
    observe(store, LATER)
    answer(store, audit_texts(store, 20))
    first, second, *_ = godel(store.home, "status").stdout.splitlines()
    assert first.split()[:2] == ["live", "accuracy"] and "your labels for 5 requests" in second


def test_they_score_the_decision_that_was_made_before_the_label_came_and_respect_a_target(store):
    observe(store, LATER)
    asked, expected = audit_texts(store, 240), []
    for settings in ("", "[abstention]\ntarget_precision = 0.99\n"):
        (store.home / "godel.toml").write_text(settings)
        with Router.open(store.home) as router:
            decisions = router.route_many(asked)
        marks = [(one.route == TRUTH[text], one.ready) for one, text in zip(decisions, asked, strict=True)]
        expected.append((settings, marks))
    answer(store, asked)
    for settings, marks in expected:
        (store.home / "godel.toml").write_text(settings)
        figures = status(store).live
        assert figures.accuracy.value == round(sum(right for right, _ in marks) / 60, 4) < 1
        assert figures.coverage.value == round(sum(ready for _, ready in marks) / 60, 4)
    assert expected[0][1] != expected[1][1]


def test_a_request_counts_as_often_as_it_comes(store):
    common = "what about the thing"
    observe(store, random.Random(0).sample([common] * 1500 + LATER[:500], 2000))
    for text in audit_texts(store, 160):
        edit.teach(store, text, "get_news" if text == common else TRUTH[text])
    figures = status(store).live
    assert figures.rows > 100 and figures.accuracy.high < 0.4


def test_a_lesson_that_came_after_the_request_does_not_flatter_the_router(store):
    texts = [f"{text} then" for text in UNRELATED[:30]]
    observe(store, texts)
    for text in texts:
        edit.teach(store, text, "get_news")
    assert audit_texts(store, 20) == [] and status(store).live.accuracy.value < 0.2
    observe(store, texts)
    audit_texts(store, 20)
    assert [audit.ready for audit in latest_audits(store.db, 30)] == [True] * 30


def test_draws_that_need_no_question_wait_for_the_questions_before_them(store):
    observe(store, [row.text for row in requests(slice(0, 12))] + LATER[:40])
    asked = audit_texts(store, 20)
    waiting = status(store).audit_rows
    answer(store, asked)
    assert status(store).audit_rows == len(latest_audits(store.db, 1000)) > waiting + len(asked)


def test_audit_rows_are_scored_renew_the_body_of_evidence_and_set_the_threshold(store, monkeypatch):
    def threshold():
        return load_weights(store.in_force(), store.artefacts.get)["calibration.threshold"][0]

    observe(store, [row.text for row in requests(slice(12, 26), fillings=3) if row.label])
    questions = Review(store).questions(800)
    answer(store, [question.text for question in questions if question.kind == "audit"])
    answer(store, unsure := [question.text for question in questions if question.kind == "unsure"][:5])
    with monkeypatch.context() as patch:
        patch.setattr("godel.parts.crossfit.AUDIT_ROWS_FOR_THRESHOLDS", 10**6)
        assert one_refit(store).outcome == "adopted"
    without = threshold()
    edit.describe_route(store, "get_news", "Reads the news")
    assert [verdict for verdict in one_refit(store).verdicts if not verdict.passed] == []
    assert threshold() < without - 0.01, "this traffic has no strangers"
    assert store.in_force().body.number == 2
    assert sorted(e.text for e in training_examples(store.db) if not e.scored) == sorted(unsure)


@pytest.mark.parametrize(("hits", "count"), [(0, 5), (5, 5), (3, 5), (27, 30), (77, 100)])
def test_the_interval_is_the_exact_one(hits, count):
    share = live._share([True] * hits + [False] * (count - hits))
    assert (share.low, share.high) == pytest.approx(binomtest(hits, count).proportion_ci(method="exact"), abs=1e-4)
