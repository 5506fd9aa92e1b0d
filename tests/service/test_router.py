import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from godel import BadInput, Router
from godel.demo.corpus import requests
from godel.service import edit, erasure
from godel.service.create import create
from godel.trials.adopter import Adopter
from tests.helpers import SMALL, UNRELATED, one_turn, write_csv

RAIN = "is it going to rain on sunday"


def test_it_routes_phrasings_that_it_has_not_seen(router):
    decision = router.route(RAIN)
    assert (decision.route, decision.best, decision.confident) == ("weather", "weather", True)
    assert {alternative.route for alternative in decision.alternatives} == {"music", "timer", "email"}
    assert router.route("play me a blues song").route == "music"


@pytest.mark.parametrize(
    "rows",
    [
        SMALL[:16],
        SMALL[:3] + SMALL[8:11],
        [SMALL[0], SMALL[8]],
        SMALL[:8],
        SMALL[:9],
    ],
    ids=["two routes", "three examples each", "one example each", "one route", "a route with one example"],
)
def test_small_corpora_route_and_refuse_gibberish_and_unrelated_talk(tmp_path, rows):
    create(tmp_path / "new", [write_csv(tmp_path / "a.csv", rows)])
    with Router.open(tmp_path / "new") as router:
        assert router.route(RAIN).route == "weather"
        assert [text for text in ["", "   ", *UNRELATED] if router.route(text).route] == []


def test_an_answer_does_not_depend_on_its_batch(assistant):
    texts = [request.text for request in requests(slice(20, 26))] + UNRELATED
    with Router.open(assistant) as router:
        alone = [router.route(text) for text in texts]
        assert router.route_many(texts) == alone
        assert router.route_many(texts[::-1]) == alone[::-1]
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(router.route, texts)) == alone


def test_a_taught_text_gets_its_answer_at_once_until_it_is_forgotten(router, store):
    router.teach(RAIN, "umbrella")
    assert router.route(f"  {RAIN.upper()} ").route == "umbrella"
    router.teach(RAIN, None)
    assert router.route(RAIN).route is None
    erasure.forget(store, RAIN)
    assert router.route(RAIN).route == "weather"


def test_renaming_and_removing_a_route_apply_at_once(router, store):
    edit.rename_route(store, "weather", "forecast")
    assert router.route(RAIN).route == "forecast"
    edit.remove_route(store, "forecast")
    decision = router.route(RAIN)
    assert decision.route is None
    assert "forecast" not in decision.model_dump_json()


def test_read_only_offers_nothing_else_and_does_not_guess(router, store):
    assert router.route(RAIN, read_only=True).best is None
    edit.declare_read_only(store, ["weather"], True)
    router.teach("mail the report", "email")
    assert router.route(RAIN, read_only=True).route == "weather"
    for text in ("send an email to the bank", "mail the report"):
        decision = router.route(text, read_only=True)
        assert (decision.route, decision.best, decision.alternatives) == (None, "weather", ())


def test_it_follows_adoptions_and_rollbacks(router, store):
    first = router.route("order me a large pizza")
    for text in ("order a pizza", "get me a pizza delivered", "i want to order food"):
        router.teach(text, "food")
    assert one_turn(store).outcome == "adopted"
    second = router.route("order me a large pizza")
    assert (first.route, second.route) == (None, "food")
    assert first.variant != second.variant
    Adopter(store).rollback()
    assert router.route("order me a large pizza") == first


def test_none_examples_improve_abstention(router, store):
    near_miss = "name the composer of this jazz song"
    assert router.route(near_miss).route == "music"
    for text in ("who wrote this song", "who composed that piece", "which year is this jazz song from"):
        router.teach(text, None)
    one_turn(store)
    assert router.route(near_miss).route is None
    assert router.route("play some blues").route == "music"


def test_a_target_precision_trades_answers_for_precision(assistant):
    unseen = requests(slice(14, 26))

    def answers():
        with Router.open(assistant) as router:
            decisions = router.route_many(request.text for request in unseen)
        return [d.route == r.label for d, r in zip(decisions, unseen, strict=True) if d.route]

    default = answers()
    (assistant / "godel.toml").write_text("[abstention]\ntarget_precision = 0.95\n")
    strict = answers()
    assert 20 < len(strict) < len(default)
    assert sum(default) / len(default) < 0.95 <= sum(strict) / len(strict)


@pytest.mark.parametrize("bad", ["a" * 20_001, "\ud800", None, b"bytes"], ids=["long", "surrogate", "None", "bytes"])
def test_a_bad_request_is_refused(router, bad):
    with pytest.raises(BadInput, match="the request"):
        router.route(bad)


def test_a_damaged_artefact_is_refused(home, store):
    (home / "artefacts" / store.in_force().weights).write_bytes(b"damaged")
    with pytest.raises(BadInput, match="damaged"):
        Router.open(home)


def test_it_works_in_a_forked_child(router):
    context = multiprocessing.get_context("fork")
    answers = context.SimpleQueue()
    child = context.Process(target=lambda: answers.put(router.route(RAIN).route))
    child.start()
    child.join(60)
    assert (child.exitcode, answers.get()) == (0, "weather")


def test_routing_imports_nothing_heavy(home):
    program = f"import sys, godel; godel.Router.open({str(home)!r}).route('hi'); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "onnxruntime" in modules
    assert not modules & {"ray", "torch", "scipy", "huggingface_hub", "onnx", "godel.formats"}
