import pytest

from godel import BadInput
from godel.judges import unfinished
from godel.night.adopter import Adopter
from godel.workspace import edit
from tests.helpers import crew_for, one_turn


@pytest.fixture
def judged(store):
    edit.teach(store, "is it foggy", "weather")
    crew = crew_for(store)
    trial = crew.propose(crew.plan(None).turn)
    return trial, crew.judge(trial)


def adopt(store, text):
    edit.teach(store, text, "weather")
    return one_turn(store, "refit")


def test_a_trial_is_recorded_once(store, judged):
    first = Adopter(store).conclude(*judged)
    assert Adopter(store).conclude(*judged) == first
    assert store.ledger.lines()[1:] == [first]
    assert store.in_force().parent == store.ledger.line(1).variant


def test_nothing_is_recorded_if_the_head_moved_meanwhile(store, judged):
    other = adopt(store, "is it hailing")
    assert Adopter(store).conclude(*judged) is None
    assert store.ledger.lines()[1:] == [other]


def test_one_judge_that_did_not_finish_refuses_and_the_candidate_stays_off_the_disk(store, judged):
    trial, verdicts = judged
    line = Adopter(store).conclude(trial, [*verdicts[:-1], unfinished("cost", "timed out")])
    assert (line.outcome, store.ledger.head()) == ("refused", trial.turn.parent)
    assert not (store.home / "artefacts" / trial.variant.weights).exists()


def test_a_missing_verdict_is_an_error(store, judged):
    trial, verdicts = judged
    with pytest.raises(ValueError, match="one verdict from each"):
        Adopter(store).conclude(trial, verdicts[:-1])


def test_rollback_walks_back_and_can_return(store):
    day_zero, second, third = store.ledger.line(1), adopt(store, "is it foggy"), adopt(store, "is it hailing")
    assert [Adopter(store).rollback().variant for _ in range(2)] == [second.variant, day_zero.variant]
    with pytest.raises(BadInput, match="nothing to roll back"):
        Adopter(store).rollback()
    assert Adopter(store).rollback(third.number).variant == store.ledger.head() == third.variant
    assert Adopter(store).rollback(1).undone == (2, 3)


def test_rollback_refuses_a_damaged_variant_and_escapes_one(store):
    day_zero, second = store.in_force(), adopt(store, "is it foggy")
    (store.home / "artefacts" / second.variant).unlink()
    assert Adopter(store).rollback().variant == day_zero.digest
    with pytest.raises(BadInput, match="missing"):
        Adopter(store).rollback(second.number)
