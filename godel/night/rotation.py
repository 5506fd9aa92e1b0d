"""Whose turn it is. A function of the workspace alone, so `godel next` and the night always agree."""

from collections.abc import Collection

from godel.axes import AXES, CORE, REFIT, SKILL, SLOTS
from godel.axes.axis import Axis, Situation
from godel.corpus.episodes import like_episodes
from godel.corpus.routes import all_routes
from godel.corpus.state import corpus_state
from godel.corpus.traffic import last_request
from godel.errors import BadInput
from godel.messages import Message, Proposal, Turn, Variant, digest_of
from godel.night.budget import level_for
from godel.night.pending import find_pending
from godel.programs.declarations import tools_digest
from godel.settings import Settings
from godel.store import Store


class Plan(Message):
    turn: Turn | None
    axes: dict[str, str]
    """What each axis has left to try, in words."""


def plan(
    store: Store, settings: Settings, only: str | None = None, skip: Collection[str] = (), *, asked: bool | None = None
) -> Plan:
    """With `asked`, resting axes work and what was rolled back is tried again. Naming `only` implies it."""
    for name in (only, *settings.night.resting):
        if name is not None and name not in AXES:
            raise BadInput(f"there is no axis {name!r}; choose from {', '.join(AXES)}")
    with store.reading():
        rotation = _Rotation(store, settings, asked=only is not None if asked is None else asked)
        axes = [axis for axis in rotation.scan() if only in (None, axis.name) and axis.name not in skip]
        untried = {axis.name: rotation.untried(axis) for axis in axes}
        notes = {axis.name: rotation.note(axis, len(untried[axis.name])) for axis in axes}
        pending = find_pending(store)
    turns = untried.pop(REFIT.name, [])
    # A pending recipe is refitted whenever the router is.
    if pending and only in (None, REFIT.name, pending.line.axis) and pending.line.axis not in skip:
        turns += pending.turns(rotation.head, may_settle=only != REFIT.name)
    turns += [turn for of_axis in untried.values() for turn in of_axis]
    return Plan(turn=next(iter(turns), None), axes=notes)


def turn_for(store: Store, axis: Axis, proposal: Proposal, key: str, parent: Variant) -> Turn:
    body = parent.body.number if axis is REFIT or axis.claims_improvement else None
    return Turn(
        axis=axis.name,
        proposal=proposal,
        panel=axis.panel_for(proposal.program.episodes if proposal.program else proposal.episodes),
        key=key,
        parent=parent.digest,
        body=body,
        level=level_for(axis, store.ledger.trials_by_axis(body)) if axis.claims_improvement else None,
    )


class _Rotation:
    def __init__(self, store: Store, settings: Settings, *, asked: bool) -> None:
        self._store, self._ledger, self._asked = store, store.ledger, asked
        self._variant = store.in_force()
        self.head = self._variant.digest
        corpus = corpus_state(store.db)
        self._edits = corpus.edits
        tried = self._ledger.last_trial("traffic")
        self._situation = Situation(
            self._variant,
            settings,
            corpus.revision,
            last_request(store.db),
            tried.recipe.traffic.last_request if tried and tried.recipe and tried.recipe.traffic else 0,
            like_episodes(store.db),
            {route.name for route in all_routes(store.db).values()},
            tools_digest(store, settings.tools),
        )
        self._rolled_back = {
            (undone.axis, undone.proposal): rollback.number
            for rollback in self._ledger.with_outcome("rolled_back")
            for undone in map(self._ledger.line, rollback.undone)
        }

    def scan(self) -> list[Axis]:
        trials = self._ledger.trials_by_axis()
        start = sum(trials.get(axis.name, 0) for axis in SLOTS) % len(SLOTS)
        return [REFIT, *SLOTS[start:], *SLOTS[:start]]

    def untried(self, axis: Axis) -> list[Turn]:
        if self._obstacle(axis):
            return []
        return [
            turn_for(self._store, axis, proposal, key, self._variant)
            for proposal in axis.proposals(self._situation)
            if (key := self._key(axis, proposal)) and self._ledger.find(key) is None
        ]

    def note(self, axis: Axis, untried: int) -> str:
        if obstacle := self._obstacle(axis):
            return obstacle
        if not untried and any((axis.name, p.name) in self._rolled_back for p in axis.proposals(self._situation)):
            return f"what is left was rolled back; `godel night --axis {axis.name}` asks for it again"
        if axis is CORE and untried:
            return "unknown until a night has written one"
        if axis is SKILL and not untried:
            return "every episode was tried"
        if axis is not REFIT:
            return f"{untried} to try" if untried else "every proposal was tried on this recipe and these examples"
        if untried:
            return "the corpus has changed"
        if self._variant.corpus_revision == self._situation.corpus_revision:
            return "the router is fitted on the corpus as it stands"
        return "the refit of the corpus as it stands was refused; edit the corpus to get another"

    def _obstacle(self, axis: Axis) -> str | None:
        if axis.name in self._situation.settings.night.resting and not self._asked:
            return "resting, as godel.toml says"
        return axis.obstacle(self._situation)

    def _key(self, axis: Axis, proposal: Proposal) -> str | None:
        """Equal for tries that count as the same. None for a proposal that is not to be tried."""
        rollback = self._rolled_back.get((axis.name, proposal.name))
        if rollback and not self._asked:
            return None
        identity = [axis.name, proposal.name, self._situation.settings.profile, rollback]
        if axis is REFIT:
            identity.append(self._edits)  # A changed pin or declaration may lift a refusal.
        elif proposal.once:
            identity.append(proposal.once)
        elif proposal.recipe == self._variant.recipe:
            return None
        else:
            identity += [
                proposal.recipe.digest,
                self._variant.recipe.digest,
                self._variant.body.number,
                self._variant.search.number,
            ]
        return digest_of(repr(identity).encode())
