"""Whose turn it is. A function of the workspace alone, so `godel next` and the night always agree."""

from collections.abc import Collection, Mapping

from godel.axes import AXES, rotation
from godel.axes.axis import Axis, Situation, claims_improvement
from godel.axes.refit import REFIT, subject
from godel.axes.turn import Proposal, Turn
from godel.errors import BadInput
from godel.message import Message, digest_of
from godel.runtime.variant import Variant
from godel.settings import Settings
from godel.store import Store
from godel.store.lines import FORGET
from godel.store.tables.erasure import tainted
from godel.trials.budget import Budget
from godel.trials.pending import find_pending
from godel.trials.replacement import stand_in_turn

_Untried = list[tuple[Proposal, str]]
"""Each proposal with its key."""


class Plan(Message):
    turn: Turn | None
    axes: dict[str, str]
    """What each axis has left to try, in words."""


def plan(store: Store, settings: Settings, only: str | None = None, skip: Collection[str] = ()) -> Plan:
    """The axis that `only` asks for works even if it is resting, and tries again what was rolled back.

    `skip` names axes, and subjects of refits.
    """
    with store.reading():
        turns, pending = _Rotation(store, settings, only, skip), find_pending(store)
        axes = [axis for axis in turns.scan() if only in (None, axis.name) and axis.name not in skip]
        untried = {axis: turns.untried(axis) for axis in axes}
        notes = {axis.name: turns.note(axis, len(untried[axis])) for axis in axes}
        refit = turns.first({AXES[REFIT]: untried.pop(AXES[REFIT], [])})
        turn = turns.stand_in() or refit
        # A pending recipe is refitted whenever the router is.
        if not turn and pending and only in (None, REFIT, pending.line.axis) and pending.line.axis not in skip:
            turn = pending.refit(turns.head) if only == REFIT else pending.next_turn(turns.head)
        return Plan(turn=turn or turns.first(untried), axes=notes)


def next_refit(store: Store, settings: Settings, skip: Collection[str] = ()) -> Turn | None:
    """Of the router or else of the pending candidate, as a night would take it unasked."""
    with store.reading():
        turns, pending = _Rotation(store, settings, None, skip), find_pending(store)
        turn = turns.first({AXES[REFIT]: turns.untried(AXES[REFIT])})
        return turn or (pending.refit(turns.head) if pending else None)


def turn_for(store: Store, axis: Axis, proposal: Proposal, key: str, parent: Variant) -> Turn:
    panel = axis.panel_for(proposal)
    body = parent.body.number if axis.name == REFIT or claims_improvement(panel) else None
    return Turn(
        axis=axis.name,
        proposal=proposal,
        panel=panel,
        key=key,
        fits=axis.fits,
        parent=parent.digest,
        body=body,
        budget_axes=parent.body.axes if body else None,
        level=Budget.of(store.ledger, parent.body).level_for(axis.name, panel),
    )


class _Rotation:
    def __init__(self, store: Store, settings: Settings, asked: str | None, skip: Collection[str]) -> None:
        for name in (asked, *settings.night.resting):
            if name is not None and name not in AXES:
                names = [REFIT, *(axis.name for axis in rotation())]
                raise BadInput(f"there is no axis {name!r}; choose from {', '.join(names)}")
        self._store, self._ledger, self._asked, self._skip = store, store.ledger, asked, skip
        self._variant = store.in_force()
        self.head, self._recipe = self._variant.digest, self._variant.recipe.digest
        self._situation = Situation(store, settings, self._variant)
        self._rolled_back = {
            (undone.axis, undone.proposal): rollback.number
            for rollback in (*self._ledger.with_outcome("rolled_back"), *self._ledger.removals())
            for undone in map(self._ledger.line, rollback.undone)
            if undone.outcome == "adopted"
        }

    def scan(self) -> list[Axis]:
        trials, axes = self._ledger.trials_by_axis(), rotation()
        start = sum(trials.get(axis.name, 0) for axis in axes) % len(axes)
        return [AXES[REFIT], *axes[start:], *axes[:start]]

    def stand_in(self) -> Turn | None:
        """It goes first, whatever axis was asked for."""
        if FORGET in self._skip or not tainted(self._store.db):
            return None
        turn = stand_in_turn(self._store, self._situation.settings, self._variant)
        return turn if turn and self._ledger.find(turn.key) is None else None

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
            return f"what is left was rolled back or removed; `godel night --axis {axis.name}` asks for it again"
        return axis.note(self._situation, untried)

    def _obstacle(self, axis: Axis) -> str | None:
        if axis.name in self._situation.settings.night.resting and not self._asked:
            return "resting, as godel.toml says"
        return axis.obstacle(self._situation)

    def _key(self, axis: Axis, proposal: Proposal) -> str | None:
        """Equal for tries that count as the same. None for a proposal that is not to be tried."""
        rollback = self._rolled_back.get((axis.name, proposal.name))
        if (rollback and not self._asked) or (
            axis.name == REFIT and {REFIT, subject(proposal.imports)} & set(self._skip)
        ):
            return None
        identity = [axis.name, proposal.name, self._situation.settings.profile, rollback]
        if proposal.once is not None:
            identity.append(proposal.once)
        elif proposal.recipe == self._variant.recipe:
            return None
        else:
            identity += [proposal.recipe.digest, self._recipe, self._variant.body.number, self._variant.search.number]
        return digest_of(repr(identity).encode())
