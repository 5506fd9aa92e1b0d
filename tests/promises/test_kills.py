"""A quick form of benchmarks/kills.py, without Ray: the one process that teaches, judges and adopts is killed."""

import multiprocessing
import random
import time
from contextlib import suppress
from itertools import count
from pkgutil import iter_modules

from godel import Router, parts
from godel.message import short
from godel.service.nights import refit_now
from godel.service.verify import verify
from godel.store import Store

PARTS = [f"godel.parts.{part.name}" for part in iter_modules(parts.__path__) if part.name != "lora"]


def teach_and_refit(home, life, acknowledge):
    with Router(home) as router, Store(home) as store:
        for lesson in count(1):
            router.teach(text := f"will it rain in {'z' * life}{'q' * lesson}", "weather")
            acknowledge.send(text)
            refit_now(store)


def test_a_kill_at_any_moment_loses_nothing(home):
    chance, taught, processes = random.Random(0), [], multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["godel.service.nights", "godel.night.day_crew", *PARTS])
    for life in range(12):
        acknowledged, acknowledge = processes.Pipe(duplex=False)
        child = processes.Process(target=teach_and_refit, args=(home, life, acknowledge))
        child.start()
        acknowledge.close()
        taught += [acknowledged.recv(), acknowledged.recv()]  # So it has refitted what the last life left.
        time.sleep(chance.random() / 8)
        child.kill()
        child.join()
        with suppress(EOFError):
            while True:
                taught.append(acknowledged.recv())
        with Store(home) as store, Router(home) as router:
            assert verify(store).problems == []
            assert all((d.route, d.confidence) == ("weather", 1) for d in router.route_many(taught))
            revisions = [line.proposal for line in store.ledger.lines()]
            assert len(set(revisions)) == len(revisions) > life + 1
            assert router.variant == short(store.ledger.with_outcome("adopted")[-1].variant)
