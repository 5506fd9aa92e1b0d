"""SIGKILL at random moments, to the adopter, a judge, a sandbox child and the driver, while a user goes on teaching."""

import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path

import psutil
from common import WITHOUT_DEEP, godel, main, read, report, workspace, write

from godel import Router, Skills
from godel.message import short
from godel.service.verify import verify
from godel.store import Store

KILLS = 200
# By what their process titles hold. Ray renames an actor after the work that it is doing.
_VICTIMS = {
    "judge": ("JudgeActor", "ray::judging"),
    "adopter": ("AdopterActor", "ray::recording"),
    "sandbox": ("godel.sandbox.child",),
}


class User:
    def __init__(self, home: Path, lessons: list[tuple[str, str]]) -> None:
        self._home, self._lessons, self._taught, self._tools = home, iter(lessons), {}, count()
        self._router, self._skills = Router(home), Skills(home)
        for to in ("Ada", "Grace", "Alan"):
            self._skills.record(f"send it to {to}", [{"tool": "send", "arguments": {"to": to}}], success=True)

    def give_work(self, victim: str) -> None:
        """A new tool reopens the trial of the skill, and a lesson calls for a refit."""
        if victim == "sandbox":
            self._skills.register(print, name=f"tool{next(self._tools)}")
        else:
            text, route = next(self._lessons)
            self._router.teach(text, route)
            self._taught[text] = route

    def check(self) -> None:
        with Store(self._home) as store, Router(self._home) as fresh:
            assert verify(store).problems == []
            answers = fresh.route_many(self._taught)
            adoptions = [(line.parent, line.variant) for line in store.ledger.with_outcome("adopted")]
        assert [decision.route for decision in answers] == list(self._taught.values())
        assert answers[0].variant in {short(variant) for _, variant in adoptions}
        assert len(set(adoptions)) == len(adoptions)


def _find(night: psutil.Popen, titles: tuple[str, ...], seen: set[psutil.Process]) -> list[psutil.Process]:
    found = []
    with suppress(psutil.Error):
        seen.update(children := night.children(recursive=True))
        found = [child for child in children if any(title in " ".join(child.cmdline()) for title in titles)]
    return found


def _kill(night: psutil.Popen, victim: str, user: User, chance: random.Random, seen: set[psutil.Process]) -> bool:
    """Half the time as soon as the victim is seen at work, which is when a write could be torn."""
    titles, next_work = _VICTIMS[victim][-chance.choice((1, 2)) :], 0.0
    while night.poll() is None:
        if time.monotonic() > next_work:
            user.give_work(victim)
            next_work = time.monotonic() + 1.5
        if found := _find(night, titles, seen):
            time.sleep(chance.random() * (0.3 if titles[1:] else 0.01))
            with suppress(psutil.Error):
                chance.choice(found).kill()
                return True
        time.sleep(0.004)
    return False


def kills(data: Path) -> None:
    chance, done, statuses = random.Random(0), Counter[str](), Counter[int]()
    start = read(data / "clinc150/train_10.csv")[:100]
    routes = {label for _, label in start}
    lessons = [row for row in read(data / "clinc150/train.csv") if row[1] in routes]
    with workspace(WITHOUT_DEEP) as home:
        godel(home, "init", write(home.parent / "start.csv", start))
        user, errors = User(home, chance.sample(lessons, len(lessons)) * 10), home.parent / "errors.txt"
        while done.total() < KILLS:
            user.give_work("driver")
            command, seen = [sys.executable, "-m", "godel", "--home", home, "night", "--now"], set()
            with errors.open("w") as file:
                night = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=file)
            # A third of the nights are killed while they start.
            for victim in chance.choices(list(_VICTIMS), k=chance.choice((0, 6, 6))):
                done[victim] += _kill(night, victim, user, chance, seen)
                user.check()
            user.give_work("driver")
            for _ in range(chance.randrange(60)):
                time.sleep(0.05)
                _find(night, (), seen)
            with suppress(psutil.Error):
                night.kill()
            statuses[night.wait()] += 1
            done["driver"] += night.returncode == -9
            left = [p for p in psutil.wait_procs(seen, timeout=10)[1] if p.status() != psutil.STATUS_ZOMBIE]
            assert not left, [process.cmdline() for process in left]
            assert "Traceback" not in errors.read_text(), errors.read_text()
            user.check()
            report("kills so far", **done)
        user.give_work("driver")
        last = godel(home, "night", "--now", "--axis", "refit").output[-1]["night"]
        with Store(home) as store:
            adoptions = len(store.ledger.with_outcome("adopted"))
        report("kills", **done, exit_statuses=statuses, adoptions=adoptions, last_night=last)


if __name__ == "__main__":
    main(kills)
