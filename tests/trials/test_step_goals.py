from godel import Skills
from godel.judges.goals import is_broken
from godel.parts.runner import ThreadRunner
from godel.parts.workbench import Workbench
from godel.runtime.model import Model
from godel.runtime.terms import Terms
from godel.runtime.weigh import weigh
from godel.store import Store
from godel.store.tables.routes import all_routes
from godel.trials.goals import replay_goals


def test_a_goal_of_several_steps_breaks_when_only_its_second_step_does(assistant):
    calls = [{"tool": "lights_off"}, {"tool": "lock_door"}]
    Skills.open(assistant).record("lock the front door and switch the lights off", calls, success=True)
    with Store(assistant) as store:
        bench = Workbench(store, ThreadRunner(1))
        before, after = (Model(store.in_force(), store.artefacts.get) for _ in range(2))
        terms = Terms(all_routes(store.db))
        same = replay_goals(bench, terms, before, after)[0]
        assert same.right_before and same.right_after

        # `after` keeps the first step's answer, and can no longer give the second.
        text = ["lock the front door and switch the lights off"]
        first = weigh(before, terms, text).answers.best[0]
        names = dict(store.db.execute("SELECT name, id FROM routes"))
        (second,) = {names["lights_off"], names["lock_door"]} - {first}
        after.council.stages["probe"]._bias[after.council.routes == second] -= 100
        spoiled = replay_goals(bench, terms, before, after)[0]
    assert spoiled.right_before and not spoiled.right_after and spoiled.route_after not in (first, second)
    assert is_broken(spoiled.but(confident_before=True))
