import re

import pytest

from godel import BadInput
from godel.clock import now
from godel.corpus.labels import find_route
from godel.judges import unfinished
from godel.message import short
from godel.runtime.variant import Installed
from godel.settings import Cost
from godel.store.lines import LedgerLine
from godel.store.tables.drafts import find_draft
from godel.store.tables.imports import all_imports, create_import, existing_import
from godel.store.tables.state import corpus_state, note_edit
from godel.trials.adopter import Adopter
from godel.trials.pending import dropped_for, find_pending
from tests.helpers import program
from tests.trials.unfitted import (
    OTHER,
    SECOND,
    TIME,
    adopt,
    candidate,
    leave_pending,
    refuse,
    trial_of,
    turn_of,
    verdicts_on,
    with_day_zero,
)


@pytest.fixture
def store(empty, monkeypatch):
    monkeypatch.setattr("godel.trials.adopter.now", lambda: "earlier")
    return with_day_zero(empty)


@pytest.fixture
def pending(store, monkeypatch):
    """The trial that line 2 refused and line 3 left pending."""
    trial = candidate(store, "hopeful", OTHER)
    leave_pending(store, trial)
    monkeypatch.setattr("godel.trials.adopter.now", lambda: TIME)
    return trial


def is_on_disk(store, trial):
    return (store.home / "artefacts" / trial.variant.weights).exists()


def test_times_are_local_to_the_second_with_their_offset():
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d\d:\d\d", now())


def test_an_adoption_records_all_that_was_judged_and_moves_the_head(store):
    trial = trial_of(store, turn_of(store, "better", OTHER), held=(7, 8))
    line = adopt(store, trial)
    assert line == LedgerLine(
        number=2,
        time="earlier",
        axis="adapter",
        proposal="better",
        outcome="adopted",
        verdicts=verdicts_on(trial),
        parent=store.ledger.line(1).variant,
        variant=trial.variant.digest,
        recipe=OTHER,
        key="better",
        body=1,
        level=0.002,
        panel=("paired", "cost"),
        evidence=line.evidence,
        summary=trial.summary,
        held=2,
    )
    assert store.artefacts.get(line.evidence) == trial.evidence.packed()
    assert store.in_force() == trial.variant
    assert is_on_disk(store, trial)


def test_a_trial_is_recorded_once(store):
    trial = candidate(store, "better")
    first = adopt(store, trial)
    assert adopt(store, trial) == first
    assert store.ledger.lines()[1:] == [first]


def test_nothing_is_recorded_if_the_head_moved_meanwhile(store):
    late = candidate(store, "late")
    other = adopt(store, candidate(store, "other"))
    assert adopt(store, late) is None
    assert store.ledger.lines()[1:] == [other]


@pytest.mark.parametrize("refuser", [0, 1])
def test_one_judge_that_did_not_finish_refuses_and_the_candidate_stays_off_the_disk(store, refuser):
    trial = candidate(store, "slow")
    verdicts = verdicts_on(trial)
    verdicts[refuser] = unfinished(verdicts[refuser].judge, "timed out")
    line = Adopter(store).conclude(trial, verdicts)
    assert (line.outcome, store.ledger.head()) == ("refused", trial.turn.parent)
    assert not is_on_disk(store, trial)


def test_a_missing_verdict_or_an_empty_panel_is_an_error(store):
    trial = candidate(store, "better")
    with pytest.raises(ValueError, match="one verdict from each"):
        Adopter(store).conclude(trial, verdicts_on(trial)[:-1])
    with pytest.raises(ValueError, match="one verdict from each"):
        adopt(store, candidate(store, "unjudged", panel=()))


@pytest.mark.parametrize(("conclude", "outcome"), [(adopt, "pending"), (refuse, "refused")])
def test_a_program_that_needs_approval_stays_a_draft(store, conclude, outcome):
    trial = candidate(store, "app", needs_approval=True).but(program=program("pass", "app"))
    assert (conclude(store, trial).outcome, store.ledger.head()) == (outcome, trial.turn.parent)
    assert find_draft(store.db, 2) == trial.program
    assert not is_on_disk(store, trial)


def test_a_skill_has_a_route_only_while_it_is_in_force(store):
    skill = Installed(kind="skill", name="tried", program=store.artefacts.put(program("pass").encoded()))
    refuse(store, trial_of(store, turn_of(store, "refused"), programs=(skill,)))
    assert find_route(store.db, "tried") is None
    adopt(store, trial_of(store, turn_of(store, "adopted"), programs=(skill,)))
    assert find_route(store.db, "tried")
    Adopter(store).rollback()
    assert find_route(store.db, "tried") is None


def test_a_refused_trial_becomes_pending_once_at_a_level_of_its_own(store, monkeypatch):
    trial = candidate(store, "hopeful", OTHER)
    refusal = refuse(store, trial)
    monkeypatch.setattr("godel.trials.adopter.now", lambda: TIME)
    line = Adopter(store).make_pending(trial)
    assert line == refusal.but(number=3, time=TIME, outcome="pending", key="pending hopeful", level=0.005)
    assert Adopter(store).make_pending(trial) == line == store.ledger.lines()[-1]
    found = find_pending(store)
    assert (found.line, found.variant, found.fitted_beside, found.promise) == (line, line.variant, line.parent, 2.5)
    assert is_on_disk(store, trial)


def test_only_a_trial_that_was_refused_against_the_head_becomes_pending(store):
    trial = candidate(store, "hopeful")
    assert Adopter(store).make_pending(trial) is None
    refuse(store, trial)
    adopt(store, candidate(store, "other"))
    assert Adopter(store).make_pending(trial) is None


def assert_dropped(store, pending, line, cause):
    assert dropped_for(store, line) == store.ledger.line(3).but(
        number=line.number - 1,
        time=TIME,
        outcome="refused",
        verdicts=(unfinished("betting", cause),),
        parent=line.parent,
        settles=3,
        key=None,
        evidence=None,
    )
    assert not is_on_disk(store, pending)


def test_a_pending_trial_gives_way_only_to_a_better_bet(store, pending):
    # The second level is a third of the first, so a newcomer needs log 3 more promise: a lead longer by 2.2.
    worse, better = candidate(store, "worse", lead=7), candidate(store, "better", lead=8)
    assert leave_pending(store, worse) is None
    assert not is_on_disk(store, worse)
    line = leave_pending(store, better)
    assert (line.level, find_pending(store).line) == (0.01 / 6, line)
    assert_dropped(store, pending, line, "a more promising trial took its place")
    assert is_on_disk(store, better)


def test_each_body_of_evidence_has_its_own_pending_levels(store, pending):
    adopt(store, trial_of(store, turn_of(store, "refit"), body=SECOND))
    assert leave_pending(store, candidate(store, "better", lead=6, body=2)).level == 0.005


def test_a_pending_trial_outlasts_refusals_and_refits_but_not_another_recipe(store, pending):
    refuse(store, candidate(store, "refused", OTHER))
    assert dropped_for(store, adopt(store, candidate(store, "refit"))) is None
    assert find_pending(store) and is_on_disk(store, pending)
    assert_dropped(store, pending, adopt(store, candidate(store, "other", OTHER)), "another change was adopted")
    assert find_pending(store) is None


def test_a_rollback_ends_a_pending_trial(store, pending):
    adopt(store, candidate(store, "refit"))
    assert_dropped(store, pending, Adopter(store).rollback(), "the router was rolled back")


def test_a_refit_of_a_pending_candidate_replaces_its_files_and_writes_no_line(store, pending):
    refit = adopt(store, candidate(store, "refit"))
    files = set((store.home / "artefacts").iterdir())
    trial = trial_of(store, find_pending(store).refit(refit.variant))
    assert adopt(store, trial) is None
    assert (find_pending(store).variant, find_pending(store).fitted_beside) == (trial.variant.digest, refit.variant)
    assert store.ledger.lines()[-1] == refit
    changed = {file.name for file in files ^ set((store.home / "artefacts").iterdir())}
    assert changed == pending.variant.artefacts() ^ trial.variant.artefacts()


def test_files_that_the_next_pending_candidate_shares_are_kept(store, pending):
    leave_pending(store, trial_of(store, turn_of(store, "better"), lead=8, hints=pending.variant.weights))
    assert is_on_disk(store, pending)


def test_leftovers_are_looked_for_only_when_the_pending_candidate_changes(store, pending):
    stray = store.home / "artefacts" / store.artefacts.put(b"left by a kill")
    refuse(store, candidate(store, "refused"))
    assert stray.exists()
    adopt(store, candidate(store, "other", OTHER))
    assert not stray.exists()


def test_no_files_are_deleted_while_an_adopted_variant_is_damaged(store, pending):
    adopt(store, candidate(store, "refit"))
    (store.home / "artefacts" / store.ledger.line(1).variant).unlink()
    adopt(store, candidate(store, "other", OTHER))
    assert is_on_disk(store, pending)


@pytest.mark.parametrize(("conclude", "outcome"), [(adopt, "adopted"), (refuse, "refused")])
def test_settling_ends_a_pending_trial_in_one_line(store, pending, conclude, outcome):
    line = conclude(store, pending.but(turn=turn_of(store, "settle", OTHER, pending=3)))
    assert (line.number, line.outcome, line.settles, find_pending(store)) == (4, outcome, 3, None)
    assert is_on_disk(store, pending) == (outcome == "adopted")
    assert dropped_for(store, refuse(store, candidate(store, "next"))) is None


def test_a_trial_that_is_no_longer_pending_is_not_settled(store, pending):
    settling = candidate(store, "settle", OTHER, pending=3)
    line = leave_pending(store, candidate(store, "better", lead=8))
    assert adopt(store, settling) is None
    assert store.ledger.lines()[-1] == find_pending(store).line == line


def test_rollback_walks_back_and_can_return(store):
    day_zero = store.ledger.line(1)
    second, third = adopt(store, candidate(store, "second", OTHER)), adopt(store, candidate(store, "third"))
    assert Adopter(store).rollback() == LedgerLine(
        number=4,
        time="earlier",
        axis="rollback",
        proposal="back to line 2",
        outcome="rolled_back",
        parent=third.variant,
        variant=second.variant,
        recipe=OTHER,
        summary=second.summary,
        undone=(3,),
    )
    assert Adopter(store).rollback().variant == day_zero.variant
    with pytest.raises(BadInput, match=r"^the day-0 router is in force, so there is nothing to roll back$"):
        Adopter(store).rollback()
    assert Adopter(store).rollback(third.number).variant == store.ledger.head() == third.variant
    assert Adopter(store).rollback(1).undone == (2, 3)


def test_rollback_to_a_refusal_restores_what_was_in_force_then(store):
    refusal = refuse(store, candidate(store, "refused"))
    with pytest.raises(BadInput) as error:
        Adopter(store).rollback(2)
    assert str(error.value) == (
        f"{short(refusal.parent)}, in force after line 2, still is; "
        "name an earlier line, or none to undo the last adoption"
    )
    adopt(store, candidate(store, "better"))
    assert Adopter(store).rollback(2).variant == refusal.parent


@pytest.mark.parametrize("part", ["digest", "weights"])
def test_rollback_refuses_a_damaged_variant_and_escapes_one(store, part):
    day_zero, second = store.in_force(), adopt(store, candidate(store, "second"))
    (store.home / "artefacts" / getattr(store.in_force(), part)).unlink()
    assert Adopter(store).rollback().variant == day_zero.digest
    with pytest.raises(BadInput, match="missing"):
        Adopter(store).rollback(second.number)


def test_a_line_records_the_limits_and_the_budget_that_it_was_judged_under(store):
    trial, limits = candidate(store, "better", budget_axes=("adapter",)), Cost(rank=1, resident_bytes=2, arithmetic=3)
    line = adopt(store, trial.but(evidence=trial.evidence.but(limits=limits)))
    assert (line.limits, line.budget_axes) == (limits, ("adapter",))


@pytest.mark.parametrize(
    ("refusers", "files", "trouble", "state"),
    [
        ((), 2, None, "learned"),
        (("no_drift", "cost"), 1, None, "refused"),
        (("consistent", "no_drift"), 1, None, "held"),
        (("goals", "structure", "cost"), 1, None, "waiting"),
        (("consistent",), 2, None, "waiting"),
        (("consistent",), 1, "a lesson rode along", "waiting"),
        (("consistent",), 1, "the judge crashed", "waiting"),
    ],
)
def test_an_import_is_left_out_only_on_evidence_against_it_alone(store, refusers, files, trouble, state):
    numbers = [create_import(store.db, f"{n}.csv", TIME, 0, sync=False) for n in range(files)]
    if trouble == "a lesson rode along":
        note_edit(store.db, needs_refit=True)
    turn = turn_of(store, "refit", axis="refit", panel=("consistent", "no_drift", "goals", "structure", "cost"))
    on_trial = {number: existing_import(store.db, number).revision for number in numbers}
    trial = trial_of(store, turn.but(proposal=turn.proposal.but(imports=on_trial)))
    finished = trouble != "the judge crashed"
    verdicts = [
        one.but(passed=False, finished=finished) if one.judge in refusers else one for one in verdicts_on(trial)
    ]
    line = Adopter(store).conclude(trial, verdicts)
    assert line.imports == tuple(numbers)
    assert [(one.state, one.line) for one in all_imports(store.db)] == [(state, line.number)] * files
    assert state != "learned" or corpus_state(store.db).due == trial.variant.corpus_revision
