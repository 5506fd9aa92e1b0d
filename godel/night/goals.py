"""Goals, and their replay under two variants."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from godel.corpus.examples import taught_answers
from godel.corpus.routes import Route, all_routes
from godel.judges.evidence import GoalReplay
from godel.messages import NO_ROUTE
from godel.night.workbench import Workbench
from godel.router.calibration import Answers
from godel.router.model import Model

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


def replay_goals(bench: Workbench, before: Model, after: Model) -> list[GoalReplay]:
    routes = all_routes(bench.store.db)
    goals = [Goal(t.text, t.route, t.text_id) for t in taught_answers(bench.store.db) if t.goal]
    goals += curiosity_goals(routes.values())
    if not goals:
        return []
    old, new = (_answers(bench, model, goals, routes) for model in (before, after))
    wanted = np.array([goal.route for goal in goals])
    # A goal of *none* is met by refusing, and a refusal is sure if `best` is unlikely as well.
    chosen_before, chosen_after = (np.where(wanted == NO_ROUTE, side.route, side.best) for side in (old, new))
    confident = np.where(wanted == NO_ROUTE, old.confidence < 0.5, old.confident)
    return [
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


def _answers(bench: Workbench, model: Model, goals: list[Goal], routes: dict[int, Route]) -> Answers:
    texts = [goal.text for goal in goals]
    allowed = np.isin(model.council.routes, list(routes))
    return model.answer(texts, bench.vectors(model.variant.encoders, texts), allowed)[0]
