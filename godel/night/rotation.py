"""Whose turn it is. A function of the workspace alone, so `godel next` and the night always agree."""

from collections.abc import Collection, Mapping

from godel.axes import AXES, CORE, REFIT, ROTATION, SKILL
from godel.axes.axis import Axis, Situation
from godel.axes.turn import Proposal, Turn
from godel.corpus.episodes import like_episodes
from godel.errors import BadInput
from godel.message import Message, digest_of
from godel.runtime.variant import Variant
from godel.settings import Settings
from godel.store import Store
from godel.store.tables.routes import all_routes
from godel.store.tables.state import corpus_state
from godel.store.tables.traffic import last_request
from godel.tools.declarations import tools_digest
from godel.trials.budget import level_for
from godel.trials.pending import find_pending

_Untried = list[tuple[Proposal, str]]
"""Each proposal with its key."""


class Plan(Message):
    turn: Turn | None
    axes: dict[str, str]
    """What each axis has left to try, in words."""


def plan(store: Store, settings: Settings, only: str | None = None, skip: Collection[str] = ()) -> Plan:
    """The axis that `only` asks for works even if it is resting, and tries again what was rolled back."""
    with store.reading():
        rotation, pending = _Rotation(store, settings, asked=only), find_pending(store)
        axes = [axis for axis in rotation.scan() if only in (None, axis.name) and axis.name not in skip]
        untried = {axis: rotation.untried(axis) for axis in axes}
        notes = {axis.name: rotation.note(axis, len(untried[axis])) for axis in axes}
        turn = rotation.first({REFIT: untried.pop(REFIT, [])})
        # A pending recipe is refitted whenever the router is.
        if not turn and pending and only in (None, REFIT.name, pending.line.axis) and pending.line.axis not in skip:
            turn = pending.refit(rotation.head) if only == REFIT.name else pending.next_turn(rotation.head)
        return Plan(turn=turn or rotation.first(untried), axes=notes)


def next_refit(store: Store, settings: Settings) -> Turn | None:
    """Of the router or else of the pending candidate, as a night would take it unasked."""
    with store.reading():
        rotation, pending = _Rotation(store, settings, asked=None), find_pending(store)
        turn = rotation.first({REFIT: rotation.untried(REFIT)})
        return turn or (pending.refit(rotation.head) if pending else None)


def turn_for(store: Store, axis: Axis, proposal: Proposal, key: str, parent: Variant) -> Turn:
    body = parent.body.number if axis is REFIT or axis.claims_improvement else None
    return Turn(
        axis=axis.name,
        proposal=proposal,
        panel=axis.panel_for(proposal.program.episodes if proposal.program else proposal.episodes),
        key=key,
        parent=parent.digest,
        body=body,
        level=level_for(axis, store.ledger.trials_by_axis(body)),
    )


class _Rotation:
    def __init__(self, store: Store, settings: Settings, *, asked: str | None) -> None:
        for name in (asked, *settings.night.resting):
            if name is not None and name not in AXES:
                raise BadInput(f"there is no axis {name!r}; choose from {', '.join(AXES)}")
        self._store, self._ledger, self._asked = store, store.ledger, asked
        self._variant = store.in_force()
        self.head, self._recipe = self._variant.digest, self._variant.recipe.digest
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
        start = sum(trials.get(axis.name, 0) for axis in ROTATION) % len(ROTATION)
        return [REFIT, *ROTATION[start:], *ROTATION[:start]]

    def untried(self, axis: Axis) -> _Untried:
        if self._obstacle(axis):
            return []
        return [
            (proposal, key)
            for proposal in axis.proposals(self._situation)
            if (key := self._key(axis, proposal)) and self._ledger.find(key) is None
        ]

    def first(self, untried: Mapping[Axis, _Untried]) -> Turn | None:
        for axis, proposals in untried.items():
            for proposal, key in proposals:
                return turn_for(self._store, axis, proposal, key, self._variant)
        return None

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
            identity += [proposal.recipe.digest, self._recipe, self._variant.body.number, self._variant.search.number]
        return digest_of(repr(identity).encode())
