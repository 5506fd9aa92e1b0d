"""Goals, and their replay under two variants."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from godel.judges.evidence import GoalReplay
from godel.parts.workbench import Workbench
from godel.runtime.model import Model
from godel.runtime.route import NO_ROUTE, Route
from godel.runtime.terms import Answers, Terms
from godel.runtime.weigh import weigh
from godel.store.tables.episodes import find_episode, like_episodes
from godel.store.tables.examples import taught_answers
from godel.store.tables.routes import all_routes

_ABOUT_A_NAME = ("{}", "{} please")


class Goal(NamedTuple):
    text: str
    route: int
    text_id: int | None = None


def curiosity_goals(routes: Iterable[Route]) -> list[Goal]:
    """Requests that the machine writes for itself."""
    goals = []
    for route in routes:
        if name := route.spoken_name():
            goals += [Goal(phrase.format(name), route.id) for phrase in _ABOUT_A_NAME]
        if route.description:
            goals.append(Goal(route.description, route.id))
    return goals


def replay_goals(bench: Workbench, terms: Terms, before: Model, after: Model) -> list[GoalReplay]:
    routes = all_routes(bench.store.db)
    goals = [Goal(t.text, t.route, t.text_id) for t in taught_answers(bench.store.db) if t.goal]
    goals += curiosity_goals(routes.values())
    sequences = [_replay_steps(bench, before, after, *sequence, terms) for sequence in _step_sequences(bench, routes)]
    if not goals:
        return sequences
    old, new = (_answers(bench, model, goals, terms) for model in (before, after))
    wanted = np.array([goal.route for goal in goals])
    # A goal of *none* is met by refusing, and a refusal is sure if `best` is unlikely as well.
    chosen_before, chosen_after = (np.where(wanted == NO_ROUTE, side.route, side.best) for side in (old, new))
    confident = np.where(wanted == NO_ROUTE, old.confidence < 0.5, old.ready)
    return sequences + [
        GoalReplay(
            text=goal.text_id,
            route=goal.route,
            right_before=bool(chosen_before[at] == goal.route),
            confident_before=bool(confident[at]),
            right_after=bool(chosen_after[at] == goal.route),
            route_after=int(chosen_after[at]),
            harmless_after=answer not in routes or routes[answer].read_only,
        )
        for at, (goal, answer) in enumerate(zip(goals, new.route.tolist(), strict=True))
    ]


def _step_sequences(bench: Workbench, routes: dict[int, Route]) -> list[tuple[str, list[int]]]:
    """For each kind of successful episode that used several routes: its first request, and those routes."""
    by_name, sequences = {route.name: id for id, route in routes.items()}, []
    for like in like_episodes(bench.store.db):
        steps = [by_name[tool] for tool in dict.fromkeys(like.tools) if tool in by_name]
        if len(steps) > 1:
            sequences.append((find_episode(bench.store.db, like.occasions[0][0]).request, steps))
    return sequences


def _replay_steps(
    bench: Workbench, before: Model, after: Model, text: str, steps: list[int], terms: Terms
) -> GoalReplay:
    """Each step offers the routes not yet taken, and should choose one that the episode used.

    The router in force does the taking, so that both sides answer the same steps.
    """
    routes, on_offer, left, confident, slip = terms.routes, terms, list(steps), True, None
    while left:
        old, new = (_answers(bench, model, [Goal(text, left[0])], on_offer) for model in (before, after))
        if new.best[0] not in left:
            slip = slip or new
        if old.best[0] not in left:
            break
        confident &= bool(old.ready[0])
        left.remove(old.best[0])
        on_offer = terms.offering(lambda route: route.id in left or route.id not in steps)
    return GoalReplay(
        route=steps[0],
        right_before=not left,
        confident_before=confident,
        right_after=slip is None,
        route_after=int(slip.best[0]) if slip else steps[0],
        harmless_after=slip is None or slip.route[0] not in routes or routes[slip.route[0]].read_only,
    )


def _answers(bench: Workbench, model: Model, goals: list[Goal], terms: Terms) -> Answers:
    texts = [goal.text for goal in goals]
    return weigh(model, terms, texts, bench.vectors(model.variant.encoders, texts)).answers
