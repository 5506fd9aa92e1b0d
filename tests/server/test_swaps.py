import shutil
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from godel import BadInput, Router
from godel.message import short
from godel.server import follower
from godel.service import edit, loading
from godel.trials.adopter import Adopter
from tests.helpers import one_turn
from tests.server.serving import RAIN, eventually, serving


@pytest.fixture
def variants(store):
    """By ledger line. The first is in force."""
    edit.teach(store, "order me a pizza", "food")
    assert one_turn(store).outcome == "adopted"
    Adopter(store).rollback()
    return {line: short(store.ledger.line(line).variant) for line in (1, 2)}


@pytest.fixture
def loads(monkeypatch):
    """Real loads, which wait while `loads.may_finish` is clear."""

    class Held(loading.Model):
        begun, may_finish, alive = threading.Event(), threading.Event(), weakref.WeakSet()

        def __init__(self, *arguments, reuse=None):
            if reuse:
                self.begun.set()
                assert self.may_finish.wait(60)
            super().__init__(*arguments, reuse=reuse)
            self.alive.add(self)

    monkeypatch.setattr(loading, "Model", Held)
    return Held


def test_while_one_thread_loads_a_variant_others_answer_from_the_old_one_with_every_edit(store, variants, loads):
    with Router(store.home) as router, ThreadPoolExecutor(1) as pool:
        Adopter(store).rollback(2)
        loader = pool.submit(router.route, RAIN)
        assert loads.begun.wait(60)
        router.teach(RAIN, "timer")
        meanwhile = router.route(RAIN)
        loads.may_finish.set()
        assert (meanwhile.variant, meanwhile.route) == (variants[1], "timer")
        assert (loader.result().variant, loader.result().route) == (variants[2], "timer")


def test_an_idle_server_notices_a_swap_and_no_request_waits_for_the_load(store, variants, loads):
    with serving(store.home) as client:
        Adopter(store).rollback(2)
        assert loads.begun.wait(60)
        edit.teach(store, RAIN, "timer")
        meanwhile = client.post("/route", json={"text": RAIN}).json()
        loads.may_finish.set()
        assert (meanwhile["variant"], meanwhile["route"]) == (variants[1], "timer")
        eventually(lambda: client.get("/health").json()["variant"] == variants[2])


def test_under_load_no_request_fails_through_swaps_and_old_models_are_freed(store, variants, loads):
    loads.may_finish.set()
    done = threading.Event()

    def ask(client):
        seen = set()
        while not done.is_set():
            decision = client.post("/route", json={"text": RAIN}).json()
            seen.add((decision["route"], decision["variant"]))
        return seen

    with serving(store.home) as client, ThreadPoolExecutor(3) as pool:
        askers = [pool.submit(ask, client) for _ in range(3)]
        try:
            for line in (2, 1) * 3:
                variant = short(Adopter(store).rollback(line).variant)
                eventually(lambda variant=variant: client.get("/health").json()["variant"] == variant)
        finally:
            done.set()
        assert set.union(*(asker.result() for asker in askers)) == {("weather", v) for v in variants.values()}
        eventually(lambda: len(loads.alive) == 1)


def test_a_damaged_new_variant_is_refused_and_the_server_answers_until_it_is_restored(store, variants, monkeypatch):
    monkeypatch.setattr(follower, "_RETRY_SECONDS", 0.2)
    weights = store.home / "artefacts" / store.artefacts.variant(store.ledger.line(2).variant).weights
    whole = weights.read_bytes()
    with serving(store.home) as client, Router(store.home) as router:
        with store.writing():
            Adopter(store).rollback(2)
            weights.write_bytes(b"damaged")
        with pytest.raises(BadInput, match="damaged"):
            router.route(RAIN)
        eventually(lambda: client.get("/health").json()["status"] == "degraded")
        health = client.get("/health")
        assert (health.status_code, health.json()["variant"]) == (200, variants[1])
        assert "is damaged" in health.json()["problem"]
        assert client.post("/route", json={"text": RAIN}).json()["route"] == "weather"
        weights.write_bytes(whole)
        eventually(lambda: client.get("/health").json() == {"status": "ok", "variant": variants[2], "problem": None})


def test_a_workspace_that_is_deleted_is_not_served_and_the_one_made_in_its_place_is(home, assistant):
    (assistant / "godel.toml").write_text("[traffic]\nlog_requests = true\n")
    with Router(assistant, log_requests=False) as other:
        expected = other.route("book me a taxi")
    with serving(home) as client, Router(home, log_requests=False) as router:
        assert router.route(RAIN).route == "weather"
        shutil.rmtree(home)
        assert client.post("/route", json={"text": RAIN}).status_code == client.get("/health").status_code == 503
        with pytest.raises(BadInput, match="is not a workspace"):
            router.route(RAIN)
        assistant.rename(home)
        assert router.route("book me a taxi") == expected
        # Its settings ask for a token, and the old one is of no use.
        assert client.post("/route", json={"text": RAIN}, headers=client.key).status_code == 401
        key = {"token": (home / "token").read_text().strip()}
        client.post("/feedback", json={"text": RAIN, "route": None}, params=key).raise_for_status()
        answer = client.post("/route", json={"text": RAIN}, params=key).json()
        assert (answer["variant"], answer["route"], router.route(RAIN).route) == (expected.variant, None, None)
