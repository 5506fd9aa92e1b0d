import pytest

from godel import BadInput
from godel.axes import AXES
from godel.axes.turn import Proposal, Turn
from godel.night.rotation import next_refit, plan, turn_for
from godel.settings import NightSettings, Settings, ToolSettings
from godel.store.tables.episodes import Call, Episode, record_episode
from godel.store.tables.state import note_edit
from godel.store.tables.traffic import observe
from godel.trials.adopter import Adopter
from tests.helpers import program
from tests.trials.unfitted import (
    RECIPE,
    SECOND,
    adopt,
    disown,
    leave_pending,
    refuse,
    remove,
    trial_of,
    turn_of,
    with_day_zero,
)

SETTINGS = Settings()
ALL_TRIED = "every proposal was tried on this recipe and these examples"


@pytest.fixture
def store(empty):
    return with_day_zero(empty)


def turn(store, only=None, skip=(), settings=SETTINGS):
    return plan(store, settings, only, skip).turn


def note(store, axis, settings=SETTINGS):
    return plan(store, settings).axes[axis]


def take(conclude, store, only=None, **changes):
    return conclude(store, trial_of(store, turn(store, only), **changes))


def edit(store):
    note_edit(store.db, needs_refit=True)


def resting(*axes):
    return Settings(night=NightSettings(resting=axes))


def record(store, *tools, city="Oslo"):
    calls = [Call(tool=tool, arguments={"city": city}) for tool in tools]
    record_episode(store.db, Episode(request=f"{tools} in {city}", calls=calls, success=True))


def test_a_turn_names_its_panel_its_parent_its_body_and_its_level(store):
    first = turn(store)
    assert first == Turn(
        axis="adapter",
        proposal=first.proposal,
        panel=("paired", "restraint", "goals", "structure", "cost"),
        key=first.key,
        parent=store.ledger.head(),
        body=1,
        budget_axes=SECOND.axes,
        level=0.016,
    )
    assert first.proposal.name.startswith("rank 128, regularisation 0.01,")
    edit(store)
    assert (turn(store).axis, turn(store).body, turn(store).level) == ("refit", 1, None)


@pytest.mark.parametrize(
    ("episodes", "of_program", "held_back"), [((1,), None, False), ((1, 2), None, True), ((), (1, 2), True)]
)
def test_a_skill_spends_no_budget_and_must_reproduce_an_episode_if_it_has_several(
    store, episodes, of_program, held_back
):
    written = of_program and program("pass", episodes=of_program)
    proposal = Proposal(name="skill", recipe=RECIPE, episodes=episodes, program=written)
    found = turn_for(store, AXES["skill"], proposal, "key", store.in_force())
    assert ("reproduces" in found.panel, found.body, found.level) == (held_back, None, None)


def test_each_trial_but_a_refit_moves_the_start_of_the_scan_one_axis_on(store):
    axes = ["adapter", "rule", "skill", "traffic", "deep", "encoder", "core"]
    for trials in range(9):
        assert list(plan(store, SETTINGS).axes) == ["refit", *(axes * 3)[trials : trials + 7]]
        refuse(store, trial_of(store, turn_of(store, f"trial {trials}", axis=axes[trials % 2])))
        refuse(store, trial_of(store, turn_of(store, f"refit {trials}", axis="refit")))


def test_only_and_skip_narrow_the_plan(store):
    edit(store)
    assert plan(store, SETTINGS, "rule").axes == {"rule": "3 to try"}
    assert turn(store, "rule").axis == "rule"
    assert turn(store, skip=["refit", "adapter"]).axis == "rule"


@pytest.mark.parametrize(("only", "settings"), [("rules", SETTINGS), (None, resting("deep", "rules"))])
def test_an_unknown_axis_is_bad_input(store, only, settings):
    with pytest.raises(BadInput, match=r"^there is no axis 'rules'; choose from refit, adapter, rule, skill, "):
        plan(store, settings, only)


def test_a_resting_axis_works_only_when_asked(store):
    settings = resting("refit", "adapter")
    edit(store)
    assert note(store, "adapter", settings) == "resting, as godel.toml says"
    assert turn(store, settings=settings).axis == "rule"
    assert turn(store, "adapter", settings=settings).axis == "adapter"
    assert next_refit(store, settings) is None


def test_each_proposal_but_the_recipe_in_force_is_tried_once_at_a_falling_level(store):
    lines = [take(refuse, store, "rule") for _ in range(3)]
    assert [line.proposal for line in lines] == ["probe", "majority", "lexical"]
    assert [line.level for line in lines] == [0.004 / 2, 0.004 / 6, 0.004 / 12]
    assert (turn(store, "rule"), note(store, "rule")) == (None, ALL_TRIED)


@pytest.mark.parametrize(
    ("changes", "proposal", "level"),
    [({}, "majority", 0.004 / 6), ({"search": SECOND}, "probe", 0.004 / 6), ({"body": SECOND}, "probe", 0.004 / 2)],
)
def test_a_new_search_reopens_proposals_and_only_a_new_body_renews_the_budget(store, changes, proposal, level):
    take(refuse, store, "rule")
    edit(store)
    take(adopt, store, **changes)
    assert (turn(store, "rule").proposal.name, turn(store, "rule").level) == (proposal, level)


def test_another_profile_or_recipe_in_force_reopens_a_proposal(store):
    take(refuse, store, "rule")
    assert turn(store, "rule", settings=Settings(profile="accurate")).proposal.name == "probe"
    take(adopt, store, "rule")
    assert note(store, "rule") == "3 to try"


def test_a_refit_is_tried_once_for_each_edit(store):
    assert note(store, "refit") == "the router is fitted on the corpus as it stands"
    edit(store)
    assert note(store, "refit") == "the corpus has changed"
    assert next_refit(store, SETTINGS) == turn(store)
    take(refuse, store)
    assert note(store, "refit") == "the refit of the corpus as it stands was refused; edit the corpus to get another"
    assert next_refit(store, SETTINGS) is None
    note_edit(store.db, needs_refit=False)
    assert turn(store).axis == "refit"


def test_what_was_rolled_back_is_tried_again_only_when_asked_and_once_for_each_rollback(store):
    take(adopt, store, "rule")
    Adopter(store).rollback()
    assert (note(store, "rule"), note(store, "adapter")) == ("2 to try", "8 to try")
    assert take(adopt, store, "rule").proposal == "probe"
    Adopter(store).rollback()
    assert [take(refuse, store, "rule").proposal for _ in range(3)] == ["probe", "majority", "lexical"]
    assert note(store, "rule") == "what is left was rolled back or removed; `godel night --axis rule` asks for it again"
    assert turn(store, "rule") is None


def test_what_was_removed_is_tried_again_only_when_asked(store):
    line = take(adopt, store, "core")
    remove(store, "core", "by another name")
    assert note(store, "core") == "what is left was rolled back or removed; `godel night --axis core` asks for it again"
    assert turn(store, "core").proposal.name == line.proposal


def test_a_removal_that_was_rolled_back_bars_nothing(store):
    remove(store, "core", turn(store, "core").proposal.name)
    Adopter(store).rollback()
    assert note(store, "core") == "unknown until a night has written one"


def test_a_stand_in_goes_first_unless_it_is_skipped_and_is_tried_once_for_each_erasure(store):
    edit(store)
    disown(store, "no part of the router")
    assert turn(store).axis == "refit"
    disown(store, store.in_force().weights)
    assert turn(store) == turn(store, "rule")
    assert (turn(store).axis, turn(store).parent) == ("forget", store.ledger.head())
    assert turn(store, skip=["forget"]).axis == "refit"
    take(refuse, store)
    assert turn(store).axis == "refit"
    disown(store)
    assert take(adopt, store).axis == "forget"
    assert turn(store).axis == "adapter"


def test_a_refit_by_day_does_not_undo_a_rollback(store):
    edit(store)
    take(adopt, store)
    Adopter(store).rollback()
    assert next_refit(store, SETTINGS) is None
    assert turn(store, "refit").axis == "refit"


def test_a_core_is_not_counted_before_it_is_written(store):
    assert note(store, "core") == "unknown until a night has written one"
    take(refuse, store, "core")
    assert note(store, "core") == ALL_TRIED


def test_a_skill_is_tried_once_for_its_episodes_and_tools_whatever_the_recipe(store):
    assert note(store, "skill").startswith("needs a successful episode")
    for city in ("Oslo", "Lima", "Pune"):
        record(store, "forecast", city=city)
    assert note(store, "skill") == "1 to try"
    take(refuse, store, "skill")
    take(adopt, store, "rule")
    assert note(store, "skill") == "every episode was tried"
    assert note(store, "skill", Settings(tools=ToolSettings(read_only=("forecast",)))) == "1 to try"
    store.db.execute("INSERT INTO routes (name) VALUES ('forecast')")
    assert note(store, "skill", Settings(tools=ToolSettings(read_only=("forecast",)))) == "every episode was tried"


def test_traffic_is_tried_again_when_it_has_grown_by_a_quarter(store):
    def grow_to(count):
        with store.writing():
            observe(store.db, [f"request {n}" for n in range(count)], most=1000)

    assert turn(store, "traffic") is None
    grow_to(200)
    assert take(refuse, store, "traffic").recipe["traffic"] == {"last_request": 200, "keep": 0.9}
    grow_to(249)
    assert turn(store, "traffic") is None
    grow_to(250)
    assert turn(store, "traffic").proposal.recipe["traffic"]["last_request"] == 250


@pytest.fixture
def pending(store):
    """Its line. The router has been refitted since."""
    line = leave_pending(store, trial_of(store, turn(store, "adapter")))
    edit(store)
    take(adopt, store)
    return line


def test_a_pending_candidate_is_refitted_after_the_router_and_before_all_else(store, pending):
    refit = turn(store)
    assert (refit.pending, refit.panel, refit.parent) == (pending.number, (), store.ledger.head())
    assert refit == turn(store, "refit") == turn(store, "adapter") == next_refit(store, SETTINGS)
    assert turn(store, "rule").axis == turn(store, skip=["adapter"]).axis == "rule"
    edit(store)
    assert turn(store).axis == next_refit(store, SETTINGS).axis == "refit"
    take(adopt, store)
    take(adopt, store)
    assert (turn(store).axis, turn(store, "refit"), next_refit(store, SETTINGS)) == ("rule", None, None)


def test_a_pending_trial_whose_bets_are_over_is_settled_but_never_as_a_refit(store, pending):
    store.db.executemany("INSERT INTO bets (pending, gain) VALUES (?, 1)", [(pending.number,)] * 20)
    settling = turn(store)
    assert (settling.panel[0], settling.level, settling.parent) == ("betting", 0.005, store.ledger.head())
    assert turn(store, "adapter") == settling
    assert turn(store, "refit").panel == next_refit(store, SETTINGS).panel == ()


def test_a_trial_that_claims_no_improvement_belongs_to_no_body(store):
    proposal = Proposal(name="tidy", recipe=RECIPE)
    skill = turn_for(store, AXES["skill"], proposal, "key", store.in_force())
    assert (skill.fits, skill.body, skill.budget_axes, skill.level) == (False, None, None, None)
