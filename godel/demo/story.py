"""A few days in the life of a router. Every figure and verdict is computed as the story runs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from godel.demo.corpus import Request, requests, write
from godel.demo.episodes import CLOCK_SKILL, install_tools, record_episodes
from godel.parts.runner import Progress
from godel.runtime.decision import Decision
from godel.service import edit, imports, nights, submissions
from godel.service.create import create
from godel.service.router import Router
from godel.service.skills import Skills
from godel.service.verify import verify
from godel.settings import editing_settings
from godel.store import Store
from godel.store.lines import LedgerLine
from godel.trials.adopter import Adopter


@dataclass(frozen=True)
class Chapter:
    title: str


Event = Chapter | LedgerLine | tuple[str, Decision] | str

_TRIED = (
    "dim the hall",
    "will I need an umbrella tomorrow",
    "get rid of the old budget spreadsheet",
    "who painted the ceiling of that chapel",
)
_SWAPS = {"lights_on": "lights_off", "lights_off": "lights_on"}


def tell(home: Path, scratch: Path, bars: Callable[[], AbstractContextManager[Progress]]) -> Iterator[Event]:
    first, day, unseen = requests(slice(0, 14), fillings=5), requests(slice(14, 20)), requests(slice(20, 26))
    yield Chapter("Day 0: a home and desktop assistant, from model-written examples")
    with bars() as progress:
        created = create(home, [write(scratch / "examples.jsonl", first)], progress=progress)
    yield f"Fitted on {created.intake.added} examples of {len(created.intake.new_routes)} tools."
    # Deep training, where it is installed, would take longer than all the rest.
    with editing_settings(home) as settings:
        settings["night"]["resting"] = ["deep"]
    with Store(home) as store, Router(home) as router:
        yield from ((text, router.route(text)) for text in _TRIED)
        yield _score(router, unseen)

        yield Chapter("Day 1: you correct its mistakes")
        mistakes = [r for r, d in zip(day, router.route_many(r.text for r in day), strict=True) if d.route != r.label]
        yield mistakes[0].text, router.route(mistakes[0].text)
        for request in mistakes:
            router.teach(request.text, request.label)
        yield f"Taught {len(mistakes)} corrections out of {len(day)} requests. Each applies at once:"
        yield mistakes[0].text, router.route(mistakes[0].text)

        install_tools(home)
        yield f"An agent also finds and reads your notes, and records {record_episodes(store)} episodes."

        yield Chapter("Night 1: Ray actors propose changes, and judges rule on each")
        yield from _night(store)
        yield _score(router, unseen)

        yield Chapter("Day 2: skills")
        with Skills(home) as skills:
            for skill in skills.adopted():
                yield from (f"  {line}" for line in skill.source.splitlines())
                yield f"{skill.name}(about='bicycle') gives: {skills.run(skill.name, about='bicycle')}"
        yield "You submit one of your own, which reads the clock:"
        (scratch / "today.py").write_text(CLOCK_SKILL)
        yield submissions.submit(store, "skill", scratch / "today.py", vouched=True)

        yield Chapter("Day 3: a file arrives with lights_on and lights_off swapped")
        known = {request.text for request in first + day}
        swapped = [
            Request(r.text, _SWAPS[r.label], r.text)
            for r in requests(slice(0, 26), fillings=12)
            if r.label in _SWAPS and r.text not in known
        ]
        added = edit.add(store, [write(scratch / "swapped.jsonl", swapped)])
        (number,) = added.imports
        yield f"Added {added.added} wrong examples, as import {number}."

        yield Chapter("Night 3")
        yield from _night(store)
        yield f"Import {number} is now {imports.describe_import(store, number).state}."
        yield "switch off the kitchen lights", router.route("switch off the kitchen lights")

        yield Chapter("Going back")
        if store.in_force().parent:
            yield Adopter(store).rollback()
        yield _score(router, unseen)
        checked = verify(store)
        yield f"verify: {checked.verdicts} verdicts re-derived from stored evidence, {len(checked.problems)} problems."


def _night(store: Store) -> Iterator[Event]:
    yield "Working..."
    with nights.night(store, skip_gate=True) as report:
        lines = report.lines
    first_of_its_kind = {(line.axis, line.outcome): line for line in reversed(lines)}
    yield from (line for line in lines if line.outcome == "adopted" or line in first_of_its_kind.values())
    yield f"{report.night.adoptions} of {report.night.trials} adopted: {report.night.reason}."


def _score(router: Router, unseen: Sequence[Request]) -> str:
    decisions = router.route_many(request.text for request in unseen)
    right = sum(decision.route == request.label for decision, request in zip(decisions, unseen, strict=True))
    return f"Variant {router.variant} gets {right / len(unseen):.1%} of {len(unseen)} unseen phrasings right."
