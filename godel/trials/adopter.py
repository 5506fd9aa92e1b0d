"""The only code that writes verdicts or moves the head."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from godel.clock import now
from godel.corpus import imports
from godel.corpus.skill_routes import match_skill_routes
from godel.errors import BadInput
from godel.judges import unfinished
from godel.message import short
from godel.runtime.recipe import Recipe
from godel.store import Store
from godel.store.leftovers import delete_leftovers
from godel.store.lines import FORGET, LedgerLine, Outcome, Verdict
from godel.store.retired import Retired, adapters_of, cores_of, fitted_of
from godel.store.tables.drafts import keep_draft
from godel.store.tables.erasure import erasures, note_erasure, set_tainted, tainted
from godel.store.tables.imports import State
from godel.store.tables.pending import clear_pending, set_pending
from godel.store.tables.state import corpus_state
from godel.trials.budget import Budget
from godel.trials.pending import find_pending, promise
from godel.trials.trial import Trial


class Adopter:
    def __init__(self, store: Store) -> None:
        self._store, self._ledger = store, store.ledger

    def conclude(self, trial: Trial, verdicts: Sequence[Verdict]) -> LedgerLine | None:
        """Record the verdicts, and adopt if all agree. Calling it twice for a trial records it once.

        Returns None, and records nothing, if the head or an import on trial has changed since the turn began, or
        something was erased.
        A pending candidate that was only refitted is kept, with no line.
        """
        turn = trial.turn
        if [verdict.judge for verdict in verdicts] != list(turn.panel) or not (turn.panel or turn.pending):
            raise ValueError(f"a trial needs one verdict from each of {turn.panel}, got {verdicts}")
        agreed = all(verdict.passed for verdict in verdicts)
        outcome: Outcome = "refused" if not agreed else "pending" if turn.needs_approval else "adopted"
        with self._moving_on():
            if recorded := self._ledger.find(turn.key):
                return recorded
            pending = find_pending(self._store)
            if self._is_outdated(trial) or turn.pending not in (None, pending and pending.line.number):
                return None
            if not imports.are_waiting(self._store.db, turn.proposal.imports):
                return None
            if outcome == "adopted":
                self._keep(trial)
            if not turn.panel:
                assert pending is not None
                set_pending(self._store.db, pending.line.number, trial.variant.digest, turn.parent, pending.promise)
                set_tainted(self._store.db, tainted(self._store.db) - {pending.variant})
                return None
            if turn.pending:
                clear_pending(self._store.db)
            elif agreed and trial.variant.recipe != self._recipe_in_force():
                self._drop_pending("another change was adopted")
            line = self._append(
                LedgerLine(
                    time=now(),
                    axis=turn.axis,
                    proposal=turn.proposal.name,
                    outcome=outcome,
                    verdicts=tuple(verdicts),
                    parent=turn.parent,
                    variant=trial.variant.digest,
                    recipe=trial.variant.recipe,
                    settles=turn.pending,
                    key=turn.key,
                    body=turn.body,
                    budget_axes=turn.budget_axes,
                    level=turn.level,
                    panel=turn.panel,
                    limits=trial.evidence.limits,
                    evidence=self._store.artefacts.put(trial.evidence.packed()),
                    summary=trial.summary,
                    held=len(trial.variant.held),
                    imports=tuple(turn.proposal.imports),
                )
            )
            if line.imports:
                imports.settle(
                    self._store.db, line.imports, self._state_after(line), line.number, trial.variant.corpus_revision
                )
            if trial.program:
                keep_draft(self._store.db, line.number, trial.program)
            if turn.axis == FORGET and agreed:
                self._retire(retrained=not turn.keeps_adapters)
            return line

    def make_pending(self, trial: Trial) -> LedgerLine | None:
        """Let the user's labels settle a refused trial, unless the one that is pending now is the better bet."""
        with self._moving_on():
            refusal, pending = self._ledger.find(trial.turn.key), find_pending(self._store)
            key = f"pending {trial.turn.key}"
            if recorded := self._ledger.find(key):
                return recorded
            if refusal is None or self._is_outdated(trial) or refusal.parent in tainted(self._store.db):
                return None
            level = Budget.of(self._ledger, self._store.in_force().body).reserve_level()
            if pending and not pending.gives_way_to(promise(trial), level):
                return None
            self._keep(trial)
            self._drop_pending("a more promising trial took its place")
            line = self._ledger.append(refusal.but(time=now(), outcome="pending", key=key, level=level))
            set_pending(self._store.db, line.number, line.variant, line.parent, promise(trial))
            return line

    def rollback_target(self, number: int | None) -> str:
        """The variant that was in force after ledger line `number`, or else before the last change."""
        lineage = self._ledger.lineage(self._ledger.head())
        # A stand-in is no change: it counts as the variant that it stands in for.
        same = lineage[: next(at for at, line in enumerate(lineage, 1) if line.axis != FORGET)]
        if number is None:
            target = same[-1].parent
        else:
            line = self._ledger.line(number)
            target = line.variant if line.moves_head else line.parent
        if target is None:
            raise BadInput("the day-0 router is in force, so there is nothing to roll back")
        if any(line.variant == target for line in same):
            raise BadInput(
                f"{short(target)}, in force after line {number}, still is; "
                "name an earlier line, or none to undo the last adoption"
            )
        return target

    def rollback(
        self, number: int | None = None, stand_in: tuple[Trial, Sequence[Verdict]] | None = None
    ) -> LedgerLine:
        """Restore an earlier variant. A retired one needs a judged `stand_in`, which is adopted in the same step."""
        with self._moving_on():
            head, target = self._ledger.head(), self.rollback_target(number)
            if not stand_in:
                if target in Retired(self._ledger.lines()).variants:
                    raise BadInput(f"{short(target)} was retired meanwhile; run the command again")
                for digest in self._store.artefacts.variant(target).artefacts():
                    self._store.artefacts.get(digest)  # Refuses to restore a damaged variant.
            self._drop_pending("the router was rolled back")
            lineage, kept = self._ledger.lineage(head), self._ledger.lineage(target)
            line = LedgerLine(
                time=now(),
                axis="rollback",
                proposal=f"back to line {kept[0].number}",
                outcome="rolled_back",
                parent=head,
                variant=target,
                recipe=kept[0].recipe,
                summary=kept[0].summary,
                undone=tuple(sorted({line.number for line in lineage} - {line.number for line in kept})),
            )
            if not stand_in:
                return self._append(line)
            trial, verdicts = stand_in
            self._keep(trial)
            match_skill_routes(self._store, trial.variant.digest)
            line = self._ledger.append(line)
            trial = trial.but(turn=trial.turn.but(key=f"{FORGET} after {line.number}"))
            if (adopted := self.conclude(trial, verdicts)) is None or not adopted.moves_head:
                causes = [verdict.reason for verdict in verdicts if not verdict.passed] or ["the workspace changed"]
                raise BadInput(f"{short(target)} is retired, and could not be fitted again: {causes[0]}")
            return line

    def disown(self, digests: Collection[str]) -> None:
        """Inside the transaction that erased a text: no trial that began before is concluded."""
        db = self._store.db
        note_erasure(db)
        set_tainted(db, found := tainted(db).union(digests))
        if pending := find_pending(self._store):
            candidate = self._store.artefacts.variant(pending.variant)
            if found & (adapters_of(candidate) | cores_of(candidate)):
                self._drop_pending("its candidate learned from a text that was erased")
            elif found & candidate.artefacts():  # It keeps the user's labels, and is due for a refit.
                set_tainted(db, {*found, pending.variant})
                set_pending(db, pending.line.number, pending.variant, "", pending.promise)

    def retire(self) -> None:
        """Every tainted variant but the one in force."""
        with self._moving_on():
            self._retire(retrained=False)

    def remove(self, trial: Trial, shape: str | None = None) -> LedgerLine | None:
        """Put in force the router without a program. Like a rollback, it is the user's to ask for, and has no panel.

        Returns None, and records nothing, if the head has changed since the turn began.
        """
        turn = trial.turn
        with self._moving_on():
            if self._is_outdated(trial):
                return None
            self._keep(trial)
            if trial.variant.recipe != self._recipe_in_force():
                self._drop_pending("the core was removed")
            brought = [line for line in self._ledger.lineage(turn.parent) if line.axis == turn.axis]
            return self._append(
                LedgerLine(
                    time=now(),
                    axis=turn.axis,
                    proposal=turn.proposal.name,
                    outcome="removed",
                    parent=turn.parent,
                    variant=trial.variant.digest,
                    recipe=trial.variant.recipe,
                    summary=trial.summary,
                    held=len(trial.variant.held),
                    # A router has one core, whatever it was called when it came.
                    undone=tuple(one.number for one in brought if turn.fits or one.proposal == turn.proposal.name),
                    shape=shape,
                )
            )

    def _is_outdated(self, trial: Trial) -> bool:
        return self._ledger.head() != trial.turn.parent or trial.erasures not in (None, erasures(self._store.db))

    def _append(self, line: LedgerLine) -> LedgerLine:
        """A skill's route comes and goes with the skill. A variant is as tainted as the one that it was built on."""
        if line.moves_head and line.parent:
            match_skill_routes(self._store, line.variant)
            if line.axis not in (FORGET, "rollback") and line.parent in (found := tainted(self._store.db)):
                set_tainted(self._store.db, {*found, line.variant})
        return self._ledger.append(line)

    def _retire(self, *, retrained: bool) -> None:
        store, lines = self._store, self._ledger.lines()
        found, head, retired = tainted(store.db), store.in_force(), Retired(lines)
        variants = map(store.artefacts.variant, dict.fromkeys(line.variant for line in lines if line.moves_head))
        leaving = [one for one in variants if one.digest != head.digest and retired.kept_of(one) & found]
        erased = {digest for one in leaving for digest in fitted_of(one) | (one.artefacts() & found - {one.digest})}
        # Adapters that were trained again are clean, even those of the fold that came out the same.
        in_use = set() if retrained else head.artefacts()
        set_tainted(store.db, found & in_use.union([pending.variant] if (pending := find_pending(store)) else []))
        if count := len(leaving):
            note_erasure(store.db)
            self._ledger.append(
                LedgerLine(
                    time=now(),
                    axis=FORGET,
                    proposal=f"{count:,} variant{'s' * (count > 1)} that held something of what was erased",
                    outcome="retired",
                    parent=head.digest,
                    variant=head.digest,
                    retired=tuple(one.digest for one in leaving),
                    erased=tuple(sorted(erased - retired.erased)),
                )
            )

    def _state_after(self, line: LedgerLine) -> State:
        """An import is left out only where the evidence is against it alone. Otherwise it gets another try."""
        if line.outcome == "adopted":
            return State.LEARNED
        refusers = {verdict.judge for verdict in line.verdicts if verdict.finished and not verdict.passed}
        had_lessons = self._store.in_force().corpus_revision < corpus_state(self._store.db).due
        if line.imports[1:] or had_lessons or refusers <= {"goals", "structure", "cost"}:
            return State.WAITING
        return State.HELD if "consistent" in refusers else State.REFUSED

    def _recipe_in_force(self) -> Recipe | None:
        return self._store.in_force().recipe if self._ledger.head() else None

    def _keep(self, trial: Trial) -> None:
        for data in trial.artefacts.values():
            self._store.artefacts.put(data)

    def _drop_pending(self, cause: str) -> None:
        if pending := find_pending(self._store):
            clear_pending(self._store.db)
            ending = {"outcome": "refused", "verdicts": (unfinished("betting", cause),), "evidence": None, "key": None}
            self._ledger.append(
                pending.line.but(time=now(), parent=self._ledger.head(), settles=pending.line.number, **ending)
            )

    @contextmanager
    def _moving_on(self) -> Iterator[None]:
        """A transaction, after which the files of retired variants, and of a dropped candidate, are deleted."""
        with self._store.writing():
            before, erased = find_pending(self._store), erasures(self._store.db)
            yield
            after = find_pending(self._store)
        dropped = before and (after is None or after.variant != before.variant)
        if (dropped or erased != erasures(self._store.db)) and not self._store.db.in_transaction:
            delete_leftovers(self._store)
