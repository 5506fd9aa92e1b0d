import subprocess
import sys

import pytest

from godel import Router
from godel.axes import AXES
from godel.demo.corpus import requests
from godel.service import edit, erasure
from godel.store import Store
from godel.store.tables import traffic
from tests.helpers import UNRELATED, crew_for, one_turn
from tests.traces import marks_of, traces


def observe(store, texts, most=10_000):
    with store.writing():
        return traffic.observe(store.db, texts, most)


def texts(store):
    return [request.text for request in traffic.unlabelled(store.db)]


def test_requests_are_stored_only_once_the_user_turns_that_on(home, store):
    with Router.open(home) as router:
        router.route("a private request")
    with Router.open(home, log_requests=True) as router:
        router.route_many(["a logged request", ""])
    assert texts(store) == ["a logged request"]


def test_a_program_that_never_closes_its_router_loses_no_request(home, store):
    (home / "godel.toml").write_text("[traffic]\nlog_requests = true\n")
    subprocess.run([sys.executable, "-c", f"import godel; godel.Router.open({str(home)!r}).route('hi')"], check=True)
    assert texts(store) == ["hi"]


def test_the_pool_holds_each_family_once_and_none_that_has_a_label(store):
    assert observe(store, ["wait 5 minutes", "Wait 5 minutes", "wait 6 minutes", "Play some jazz!", "new"]) == 4
    assert texts(store) == ["wait 5 minutes", "new"]
    edit.teach(store, "new", "music")
    erasure.forget(store, "wait 5 minutes")
    assert texts(store) == ["wait 6 minutes"]


def test_the_oldest_requests_are_erased_but_never_an_example(store):
    observe(store, ["play some jazz", "first"], most=2)
    observe(store, ["second", "third"], most=2)
    kept = {text for (text,) in store.db.execute("SELECT text FROM texts")}
    assert texts(store) == ["second", "third"]
    assert ("play some jazz" in kept, "first" in kept) == (True, False)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "one, two\r\n\r\nthree"),
        ("a.csv", 'id,Query\n1,"one, two"\n2,three\n'),
        ("a.jsonl", '{"text": "one, two"}\n{"text": "three"}'),
    ],
)
def test_observe_reads_lines_and_tables(store, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert edit.observe(store, tmp_path / name).new == 2
    assert texts(store) == ["one, two", "three"]


def test_the_axis_opens_at_200_requests_and_again_when_they_have_grown_by_a_quarter(store):
    def has_turn_at(count):
        observe(store, [f"request {'a' * n}" for n in range(count)])
        return crew_for(store).plan("traffic").turn is not None

    assert [has_turn_at(199), has_turn_at(200)] == [False, True]
    one_turn(store, "traffic")
    assert [has_turn_at(249), has_turn_at(250)] == [False, True]


def test_it_learns_from_traffic_of_which_half_fits_no_route(assistant):
    in_scope = [request.text for request in requests(slice(12, 26), fillings=2)]
    strangers = [f"{one} {other}" for one in UNRELATED[30:60] for other in UNRELATED[30:53]]
    with Store(assistant) as store:
        observe(store, in_scope + strangers)
        crew = crew_for(store)
        trial = crew.propose(crew.plan("traffic").turn)
        assert trial.summary.top_accuracy > store.ledger.line(1).summary.top_accuracy
        passed = [verdict.but(passed=True) for verdict in crew.judge(trial)]  # To see how it would serve.
        crew.conclude(trial, passed)
    with Router.open(assistant) as router:
        assert sum(decision.route is not None for decision in router.route_many(UNRELATED[30:])) <= 5


def test_a_refit_learns_from_the_requests_that_took_the_place_of_those_that_aged_out(assistant):
    first = [request.text for request in requests(slice(12, 26), fillings=2)]
    with Store(assistant) as store:
        observe(store, first)
        crew = crew_for(store)
        trial = crew.propose(crew.plan("traffic").turn)
        crew.conclude(trial, [verdict.but(passed=True) for verdict in crew.judge(trial)])
        observe(store, [f"so {text}" for text in first], most=len(first))
        edit.teach(store, "a lesson that calls for a refit", None)
        day_zero, refit = store.ledger.line(1).summary.top_accuracy, one_turn(store, "refit")
        # `review` must draw a pending trial's questions from requests that are newer still.
        assert store.in_force().last_request == traffic.unlabelled(store.db)[-1].id > len(first)
    assert refit.outcome == "adopted"
    assert refit.summary.top_accuracy - day_zero > (trial.summary.top_accuracy - day_zero) / 2


def test_a_recipes_requests_are_topped_up_only_as_they_age_out(store):
    def until_second():
        return [request.text for request in traffic.unlabelled(store.db, until=2)]

    observe(store, ["first", "second", "third", "fourth"], most=4)
    assert until_second() == ["first", "second"]
    observe(store, ["fifth"], most=4)
    assert until_second() == ["second", "third"]


def test_an_adopted_recipe_takes_in_more_requests_as_a_refit_of_its_own_that_spends_no_budget(assistant):
    first = [request.text for request in requests(slice(12, 26))]
    with Store(assistant) as store:
        observe(store, first)
        crew = crew_for(store)
        trial = crew.propose(crew.plan("traffic").turn)
        crew.conclude(trial, [verdict.but(passed=True) for verdict in crew.judge(trial)])
        observe(store, [f"so {text}" for text in first[: len(first) // 5]])
        assert crew.plan("traffic").turn is None
        observe(store, [f"so {text}" for text in first])
        edit.teach(store, "a lesson that calls for a refit", None)
        assert one_turn(store, "refit").outcome == "adopted" and store.in_force().last_request <= len(first)
        grown = one_turn(store, "traffic")
        assert (grown.outcome, grown.level, grown.recipe) == ("adopted", None, trial.variant.recipe)
        assert grown.panel == AXES["refit"].panel
        edit.teach(store, "and another", None)
        assert one_turn(store, "refit").outcome == "adopted" and store.in_force().last_request > 1.9 * len(first)
        assert crew.plan("traffic").turn is None


def test_forget_reaches_a_request_that_was_learned_from_without_a_label(store):
    marks = marks_of(store, text := "play some jazz music, qzjxv7wkq", "qzjxv7wkq")
    observe(store, [text, "rain or not", "set a timer", *(chr(0x4E00 + n) for n in range(200))])
    crew = crew_for(store)
    crew.take(crew.plan("traffic").turn.but(panel=("structure",)))
    assert "features" in traces(store.home, marks)
    erasure.forget(store, text)
    assert traces(store.home, marks) == set() and "traffic" in store.in_force().recipe
