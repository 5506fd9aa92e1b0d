"""Teaching, serving and a night, each in a process of its own."""

import json
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import httpx2

from godel import Router
from godel.axes import AXES
from godel.axes.refit import subject
from godel.message import short
from godel.night.loop import Turns
from godel.service import edit
from godel.service.nights import refit_now
from godel.service.verify import verify
from godel.store import Store
from godel.store.tables.examples import taught_answers
from tests.helpers import SMALL, command, crew_for, godel_json
from tests.server.serving import RAIN, eventually


@contextmanager
def server_process(home):
    with subprocess.Popen(command(home, "serve", "--port", 0, "--json"), stdout=subprocess.PIPE) as server:
        try:
            found = json.loads(server.stdout.readline())
            key = {"Authorization": f"Bearer {Path(found['token_file']).read_text().strip()}"}
            with httpx2.Client(base_url=found["url"], headers=key, trust_env=False, verify=False, timeout=60) as client:
                yield client
        finally:
            server.terminate()


def test_teaching_serving_and_a_night_neither_block_nor_corrupt_one_another(home):
    (home / "godel.toml").write_text(f"[night]\nresting = {[axis for axis in AXES if axis not in ('refit', 'rule')]}")
    done, taught, variants = threading.Event(), {}, []

    def route(text):
        return client.post("/route", json={"text": text}).raise_for_status().json()

    def keep_teaching(teach, mark):
        for number in count():
            text, label = SMALL[number % len(SMALL)]
            teach(text := f"{text} {mark}{number}", label)
            taught[text] = label
            assert [route(text)[field] for field in ("route", "confidence")] == [label, 1]
            if done.wait(0.2):
                return

    def keep_asking():
        while not done.wait(0.05):
            variants.append(route(RAIN)["variant"])

    def feed_back(text, label):
        client.post("/feedback", json={"text": text, "route": label}).raise_for_status()

    with server_process(home) as client, Router(home) as router, Store(home) as store, ThreadPoolExecutor(3) as pool:
        users = [pool.submit(keep_teaching, *how) for how in ((router.teach, "a"), (feed_back, "b"))]
        users.append(pool.submit(keep_asking))
        try:
            *lines, ending = godel_json(home, "night", "--now", "--for", "2m")
            eventually(lambda: variants[-1] == short(store.ledger.head()))
        finally:
            done.set()
        for user in users:
            user.result()
        assert (lines[0]["axis"], lines[0]["outcome"]) == ("refit", "adopted")
        assert "rule" in [line["axis"] for line in lines] and "no proposal is left" in ending["night"]["reason"]
        assert variants[0] == lines[0]["parent"] != variants[-1]
        assert {answer.text for answer in taught_answers(store.db)} == set(taught)
        decisions = client.post("/route", json={"texts": list(taught)}).json()["decisions"]
        assert [(d["route"], d["confidence"]) for d in decisions] == [(label, 1) for label in taught.values()]
        assert verify(store).ok


def test_a_refit_by_day_ends_though_edits_keep_coming(store):
    texts = (f"is it damp on day {number}" for number in range(20))

    def teach(*_):
        with Store(store.home) as other:
            edit.teach(other, next(texts), "weather")

    teach()
    refit_now(store, progress=lambda what, done, total: done == total and teach())
    assert [line.axis for line in store.ledger.lines()] == ["init", "refit"]
    assert crew_for(store).plan("refit").turn


def test_refit_gets_another_turn_only_after_another_axis_adopts():
    def sitting_out(*lines):
        return Turns(
            [SimpleNamespace(axis=axis, outcome=outcome, imports=imports) for axis, outcome, *imports in lines]
        ).sitting_out()

    assert sitting_out() == sitting_out(("refit", "adopted"), ("skill", "adopted")) == []
    assert sitting_out(("refit", "refused")) == sitting_out(("refit", "adopted"), ("rule", "refused")) == [subject([])]
    assert sitting_out(("refit", "refused", 2), ("refit", "refused", 3)) == [subject([3]), subject([2])]
    assert sitting_out(("refit", "refused", 2), ("refit", "adopted")) == [subject([])]
    assert sitting_out(*(("refit", "adopted", number) for number in range(100))) == ["refit"]
