"""What the Adopter does with variants that hold something of an erased text, and with removed programs."""

import pytest

from godel import BadInput
from godel.corpus.labels import find_route
from godel.judges import unfinished
from godel.message import short
from godel.runtime.variant import Installed
from godel.store.lines import LedgerLine
from godel.store.tables.erasure import erasures, tainted
from godel.trials.adopter import Adopter
from godel.trials.pending import dropped_for, find_pending
from tests.helpers import program
from tests.trials.unfitted import (
    ENCODER,
    OTHER,
    RECIPE,
    TIME,
    adopt,
    candidate,
    disown,
    leave_pending,
    refuse,
    remove,
    saved_parts,
    trial_of,
    turn_of,
    verdicts_on,
    with_day_zero,
)


@pytest.fixture
def store(empty, monkeypatch):
    monkeypatch.setattr("godel.trials.adopter.now", lambda: TIME)
    return with_day_zero(empty)


def advance(store, name, **changes):
    adopt(store, candidate(store, name, **changes))
    return store.in_force()


def stand_in_for(store, variant, keeps_adapters=True, **changes):
    turn = turn_of(store, f"for {variant.digest}", axis="forget", parent=variant.digest, keeps_adapters=keeps_adapters)
    return trial_of(store, turn, **changes)


def with_adapters(store):
    """The saved parts of a deep variant, and its adapters."""
    factors = store.artefacts.put(b"factors")
    return saved_parts(ENCODER.but(factors=factors, graph=store.artefacts.put(b"graph"))), factors


def is_on_disk(store, digest):
    return (store.home / "artefacts" / digest).exists()


def test_a_trial_whose_rows_were_read_before_an_erasure_comes_to_nothing(store):
    stale, refused = (candidate(store, name).but(erasures=0) for name in ("stale", "refused"))
    refusal = refuse(store, refused)
    disown(store)
    assert adopt(store, stale) is Adopter(store).remove(stale) is Adopter(store).make_pending(refused) is None
    assert store.ledger.lines()[-1] == refusal
    assert adopt(store, stale.but(erasures=1)).outcome == "adopted"


def test_taint_adds_up_and_passes_from_a_variant_to_those_adopted_on_it(store):
    first, second = store.in_force(), advance(store, "second")
    disown(store, second.digest)
    disown(store, second.weights)
    assert leave_pending(store, candidate(store, "hopeful")) is None
    third = advance(store, "third")
    Adopter(store).rollback(1)
    assert store.in_force() == first
    advance(store, "clean")
    assert tainted(store.db) == {second.digest, second.weights, third.digest}


@pytest.mark.parametrize("part", ["adapters", "core"])
def test_a_pending_candidate_is_dropped_if_a_part_that_no_refit_renews_is_tainted(store, part):
    saved, digest = with_adapters(store)
    if part == "core":
        saved = saved_parts(core=(digest := store.artefacts.put(b"core")))
    leave_pending(store, candidate(store, "hopeful", saved=saved))
    disown(store, digest)
    cause = "its candidate learned from a text that was erased"
    assert (find_pending(store), store.ledger.line(4).verdicts) == (None, (unfinished("betting", cause),))


def test_any_other_pending_candidate_stays_tainted_until_it_is_refitted(store):
    trial = candidate(store, "hopeful", saved=with_adapters(store)[0])
    leave_pending(store, trial)
    before = find_pending(store)
    disown(store, "another")
    assert (find_pending(store), tainted(store.db)) == (before, {"another"})
    disown(store, trial.variant.weights)
    assert vars(find_pending(store)) == vars(before) | {"fitted_beside": ""}
    Adopter(store).retire()
    assert tainted(store.db) == {before.variant}
    disown(store, "another")
    adopt(store, trial_of(store, find_pending(store).refit(store.ledger.head())))
    assert tainted(store.db) == {"another"}


def test_retiring_takes_what_was_fitted_and_what_is_tainted_from_every_tainted_variant_but_the_head(store):
    clean, hints = store.in_force(), store.artefacts.put(b"hints")
    second, third, head = advance(store, "second"), advance(store, "third", hints=hints), advance(store, "head")
    refuse(store, candidate(store, "never on disk"))
    Adopter(store).rollback(2)
    Adopter(store).rollback(4)
    disown(store, second.digest, hints, head.weights)
    Adopter(store).retire()
    assert store.ledger.lines()[-1] == LedgerLine(
        number=8,
        time=TIME,
        axis="forget",
        proposal="2 variants that held something of what was erased",
        outcome="retired",
        parent=head.digest,
        variant=head.digest,
        retired=(second.digest, third.digest),
        erased=tuple(sorted([second.weights, third.weights, hints])),
    )
    assert (tainted(store.db), erasures(store.db)) == ({head.weights}, 2)
    assert not any(is_on_disk(store, digest) for digest in (second.weights, third.weights, hints))
    assert all(is_on_disk(store, digest) for digest in (clean.weights, head.weights, second.digest))


def test_a_retired_variant_is_retired_again_only_for_what_it_still_has(store):
    hints = store.artefacts.put(b"hints")
    second, _ = advance(store, "second", hints=hints), advance(store, "head")
    for digest in (second.weights, second.weights, hints):
        disown(store, digest)
        Adopter(store).retire()
    assert [(line.proposal, line.erased) for line in store.ledger.lines()[3:]] == [
        ("1 variant that held something of what was erased", (digest,)) for digest in (second.weights, hints)
    ]


@pytest.mark.parametrize("keeps_adapters", [True, False])
def test_a_stand_in_retires_its_parent_and_is_clean_but_for_adapters_that_it_kept(store, keeps_adapters):
    saved, factors = with_adapters(store)
    deep = advance(store, "deep", saved=saved)
    disown(store, deep.digest, factors)
    trial = stand_in_for(store, deep, keeps_adapters, saved=saved)
    line = adopt(store, trial)
    assert store.ledger.line(line.number + 1).retired == (deep.digest,)
    assert tainted(store.db) == ({factors} if keeps_adapters else set())
    assert is_on_disk(store, factors) and not is_on_disk(store, deep.weights)


def test_only_an_adopted_stand_in_retires_anything(store):
    first, second = store.in_force(), advance(store, "second")
    disown(store, first.weights)
    refuse(store, stand_in_for(store, second))
    advance(store, "third")
    assert store.ledger.with_outcome("retired") == []


def test_a_stand_in_counts_as_the_variant_that_it_stands_in_for(store):
    first = store.in_force()
    advance(store, "second")
    for _ in range(2):
        adopt(store, stand_in_for(store, store.in_force()))
    assert Adopter(store).rollback_target(None) == Adopter(store).rollback_target(1) == first.digest
    for number in (2, 3, 4):
        with pytest.raises(BadInput, match=f"in force after line {number}, still is"):
            Adopter(store).rollback_target(number)


@pytest.fixture
def retired(store):
    """The variant of line 2, which has a skill. Line 3 replaced it, and line 4 retired it."""
    skill = Installed(kind="skill", name="tried", program=store.artefacts.put(program("pass").encoded()))
    variant = advance(store, "second", programs=(skill,))
    advance(store, "head")
    disown(store, variant.weights)
    Adopter(store).retire()
    return variant


def test_a_retired_variant_comes_back_only_as_a_stand_in(store, retired):
    with pytest.raises(BadInput, match=f"^{short(retired.digest)} was retired meanwhile; run the command again$"):
        Adopter(store).rollback()
    trial = stand_in_for(store, retired, programs=retired.programs)
    line = Adopter(store).rollback(None, (trial, verdicts_on(trial)))
    assert (line.number, line.outcome, line.variant, line.undone) == (5, "rolled_back", retired.digest, (3,))
    assert (store.ledger.line(6).key, store.in_force()) == ("forget after 5", trial.variant)
    assert find_route(store.db, "tried")


@pytest.mark.parametrize("cause", ["too slow", "the workspace changed"])
def test_a_rollback_whose_stand_in_is_not_adopted_changes_nothing(store, retired, cause):
    trial, lines = stand_in_for(store, retired, programs=retired.programs), store.ledger.lines()
    verdicts = verdicts_on(trial)
    if cause == "too slow":
        verdicts[1] = verdicts[1].but(passed=False, reason=cause)
    else:
        trial = trial.but(erasures=0)
    with pytest.raises(BadInput, match=f"^{short(retired.digest)} is retired, and could not be fitted again: {cause}$"):
        Adopter(store).rollback(None, (trial, verdicts))
    assert (store.ledger.lines(), find_route(store.db, "tried")) == (lines, None)


def test_a_removal_undoes_the_adoptions_of_that_program_and_leaves_a_pending_trial(store):
    for number, (axis, name) in enumerate([("skill", "tidy"), ("skill", "other"), ("app", "tidy"), ("skill", "tidy")]):
        adopt(store, trial_of(store, turn_of(store, name, axis=axis, key=str(number))))
    leave_pending(store, candidate(store, "hopeful", OTHER))
    parent, line = store.ledger.head(), remove(store, "skill", "tidy", shape="its shape", held=(7, 8))
    assert line.summary and line == LedgerLine(
        number=8,
        time=TIME,
        axis="skill",
        proposal="tidy",
        outcome="removed",
        parent=parent,
        variant=store.in_force().digest,
        recipe=RECIPE,
        summary=line.summary,
        held=2,
        undone=(5, 2),
        shape="its shape",
    )
    assert find_pending(store)


def test_removing_the_core_undoes_every_core_and_ends_a_pending_trial(store):
    for name in ("first", "second"):
        adopt(store, trial_of(store, turn_of(store, name, OTHER, axis="core")))
    leave_pending(store, candidate(store, "hopeful"))
    line = remove(store, "core", "by another name")
    assert line.undone == (3, 2)
    assert dropped_for(store, line).verdicts == (unfinished("betting", "the core was removed"),)
