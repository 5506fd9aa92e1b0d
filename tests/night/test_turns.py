from godel.demo.corpus import requests, write
from godel.night.loop import Stopped, take_turns
from godel.service import edit
from godel.service.nights import refit_now
from godel.service.verify import verify
from godel.store import Store
from godel.trials.adopter import Adopter
from tests.helpers import all_turns, crew_for, one_turn


def test_refit_goes_first_then_every_axis_gets_its_turn_and_the_night_ends(store):
    edit.teach(store, "is it foggy", "weather")
    axes = []
    while (turn := crew_for(store).plan(None).turn) and len(axes) < 30:
        line = one_turn(store)
        assert (line.axis, line.proposal, line.level) == (turn.axis, turn.proposal.name, turn.level)
        axes.append(line.axis)
    # Skill to encoder have no work, so a scan from any of them finds the core, and later wraps round to the adapter.
    assert axes == ["refit", "adapter", "rule", "core", *["adapter"] * 5, "rule", "adapter", "adapter", "rule"]
    assert verify(store).ok


def test_only_a_new_body_of_evidence_reopens_the_search(store, tmp_path):
    assert len(all_turns(store, "rule")) == 3
    edit.teach(store, "is it foggy", "weather")
    one_turn(store, "refit")
    assert crew_for(store).plan("rule").turn is None
    edit.add(store, [write(tmp_path / "a.jsonl", [r for r in requests(slice(0, 12)) if r.label == "lock_door"])])
    assert one_turn(store, "refit").outcome == "adopted"
    turn = crew_for(store).plan("rule").turn
    assert (turn.body, turn.level) == (2, 0.002)


def test_what_was_rolled_back_is_not_adopted_again_unasked(plain, tmp_path):
    with Store(plain) as store:
        adopted = one_turn(store)
        assert (adopted.axis, adopted.outcome) == ("adapter", "adopted")
        assert Adopter(store).rollback().undone == (adopted.number,)
        more = [
            r._replace(text=f"{r.text} {word}", family=f"{word} {r.text}")
            for r in requests(slice(0, 9))
            for word in ["thanks"]
        ]
        edit.add(store, [write(tmp_path / "more.jsonl", more)])
        assert one_turn(store).outcome == "adopted"
        assert store.in_force().body.number == 2
        unasked = crew_for(store).plan(None)
        assert unasked.axes["adapter"] == "7 to try"
        assert crew_for(store).plan("adapter").turn.proposal.name == adopted.proposal


def test_a_rolled_back_refit_waits_for_the_next_edit(store):
    edit.teach(store, "is it foggy", "weather")
    one_turn(store)
    Adopter(store).rollback()
    assert crew_for(store).plan(None).turn.axis != "refit" and not refit_now(store)
    edit.teach(store, "is it hailing", "weather")
    assert crew_for(store).plan(None).turn.axis == "refit"


def test_a_trial_that_is_stopped_leaves_no_verdict_and_is_taken_again(store):
    crew = crew_for(store)
    turn = crew.plan(None).turn

    def shut(trial, verdicts):
        raise Stopped("the gate shut")

    crew.conclude = shut
    assert take_turns(crew, lambda event: None).stopped == "the gate shut"
    assert len(store.ledger.lines()) == 1
    assert crew.plan(None).turn == turn


def test_an_axis_that_cannot_build_its_candidate_rests_and_the_others_go_on(store):
    crew = crew_for(store)
    propose = crew.propose
    crew.propose = lambda turn: propose(turn) if turn.axis == "rule" else 1 / 0
    turns = take_turns(crew, lambda event: None)
    assert "ZeroDivisionError" in turns.failures["adapter"]
    assert [line.axis for line in turns.lines] == ["rule"] * 3


def test_corrections_reopen_the_search_but_do_not_renew_the_budget(store):
    assert one_turn(store, "adapter").level == 0.016
    for n in range(12):
        edit.teach(store, f"is it f{'o' * n}ggy", "weather")
    assert one_turn(store, "refit").outcome == "adopted"
    turn = crew_for(store).plan("adapter").turn
    assert (turn.proposal.name, turn.level) == (store.ledger.line(2).proposal, 0.004 / 6)


def test_other_axes_do_not_see_edits_that_no_refit_has_adopted(store):
    crew = crew_for(store)
    turn = crew.plan("adapter").turn
    before = crew.propose(turn).variant
    edit.describe_route(store, "music", "Plays songs")
    edit.teach(store, "is it foggy", "weather")
    assert crew.propose(turn).variant == before
