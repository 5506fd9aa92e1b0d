"""Trials on a real store whose variants are a few bytes each, so that nothing is fitted."""

from godel.axes.day_zero import day_zero_recipe
from godel.axes.turn import Proposal, Turn
from godel.judges.evidence import Evidence
from godel.message import digest_of
from godel.runtime.variant import Body, EncoderRecord, Saved, Variant
from godel.settings import RecipeSettings
from godel.store.lines import Summary, Verdict
from godel.store.tables.state import corpus_state
from godel.trials.adopter import Adopter
from godel.trials.budget import tested_axes
from godel.trials.trial import Trial
from tests.helpers import pairs_of

RECIPE = day_zero_recipe("tiny", RecipeSettings())
OTHER = RECIPE.but(rule={"name": "probe"})
TIME = "2030-01-02T03:04:05+00:00"
FIRST, SECOND = Body(number=1, last_family=10, axes=tested_axes()), Body(number=2, last_family=20, axes=tested_axes())
SHARED = b"what all variants share"
ENCODER = EncoderRecord(
    name="tiny",
    source_sha256="",
    graph=digest_of(SHARED),
    tokenizer=digest_of(SHARED),
    pooling="mean",
    size=1,
    arithmetic=1,
    trainable=False,
)


def saved_parts(encoder=ENCODER, core=None):
    saved = {
        "encoder": Saved(serving=(encoder.model_dump(exclude_none=True),), artefacts=tuple(sorted(encoder.artefacts())))
    }
    return saved | ({"core": Saved(serving=(core,), artefacts=(core,))} if core else {})


def turn_of(store, name, recipe=RECIPE, **changes):
    proposal = Proposal(name=name, recipe=recipe)
    turn = Turn(axis="adapter", proposal=proposal, panel=("paired", "cost"), key=name, parent=store.ledger.head())
    return turn.but(**{"body": 1, "level": 0.002} | changes)


def trial_of(store, turn, lead=5, **changes):
    weights = f"weights for {turn.key} beside {turn.parent}".encode()
    parent = store.in_force() if turn.parent else None
    variant = Variant(
        parent=turn.parent,
        recipe=turn.proposal.recipe,
        stages=tuple(turn.proposal.recipe.root),
        saved=saved_parts(),
        looks_english=True,
        weights=digest_of(weights),
        corpus_revision=corpus_state(store.db).revision,
        body=parent.body if parent else FIRST,
        search=parent.search if parent else FIRST,
        **dict.fromkeys(["hints", "decisions", "first_decisions"], digest_of(SHARED)),
    ).but(**changes)
    return Trial(
        turn=turn,
        variant=variant,
        artefacts={digest_of(data): data for data in (SHARED, weights, variant.encoded())},
        evidence=Evidence(level=turn.level, pairs=pairs_of((lead, 0, 1))),
        summary=Summary(examples=len(weights)),
    )


def candidate(store, name, recipe=RECIPE, lead=5, **changes):
    """Each change is to the turn, or else to the variant."""
    turn = {field: changes.pop(field) for field in Turn.model_fields if field in changes}
    return trial_of(store, turn_of(store, name, recipe, **turn), lead, **changes)


def verdicts_on(trial, refuser=None):
    return [Verdict(judge=name, passed=name != refuser, reason="") for name in trial.turn.panel]


def adopt(store, trial):
    return Adopter(store).conclude(trial, verdicts_on(trial))


def refuse(store, trial):
    return Adopter(store).conclude(trial, verdicts_on(trial, refuser=trial.turn.panel[0]))


def leave_pending(store, trial):
    refuse(store, trial)
    return Adopter(store).make_pending(trial)


def remove(store, axis, name, recipe=RECIPE, shape=None, **changes):
    turn = turn_of(store, name, recipe, axis=axis, panel=(), fits=axis == "core")
    return Adopter(store).remove(trial_of(store, turn, **changes), shape)


def disown(store, *digests):
    with store.writing():
        Adopter(store).disown(digests)


def with_day_zero(store):
    adopt(store, trial_of(store, turn_of(store, "day 0", axis="init", body=None, level=None)))
    return store
