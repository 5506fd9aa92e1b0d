"""The only code that writes verdicts or moves the head."""

from collections.abc import Sequence
from datetime import datetime

from godel.errors import BadInput
from godel.messages import LedgerLine, Verdict, short
from godel.night.trial import Trial
from godel.store import Store


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


class Adopter:
    def __init__(self, store: Store) -> None:
        self._store, self._ledger = store, store.ledger

    def conclude(self, trial: Trial, verdicts: Sequence[Verdict]) -> LedgerLine | None:
        """Record the verdicts, and adopt if all agree. Calling it twice for a trial records it once.

        Returns None, and records nothing, if the head is no longer the variant that was judged against.
        """
        turn = trial.turn
        if not turn.panel or [verdict.judge for verdict in verdicts] != list(turn.panel):
            raise ValueError(f"a trial needs one verdict from each of {turn.panel}, got {verdicts}")
        adopted = all(verdict.passed for verdict in verdicts)
        evidence = self._store.artefacts.put(trial.evidence.packed())
        if adopted:
            for data in trial.artefacts.values():
                self._store.artefacts.put(data)
        with self._store.writing():
            if recorded := self._ledger.find(turn.key):
                return recorded
            if self._ledger.head() != turn.parent:
                return None
            return self._ledger.append(
                LedgerLine(
                    time=now(),
                    axis=turn.axis,
                    proposal=turn.proposal.name,
                    outcome="adopted" if adopted else "refused",
                    verdicts=tuple(verdicts),
                    parent=turn.parent,
                    variant=trial.variant.digest,
                    key=turn.key,
                    body=turn.body,
                    level=turn.level,
                    evidence=evidence,
                    summary=trial.summary,
                    held=len(trial.variant.held),
                )
            )

    def rollback(self, number: int | None = None) -> LedgerLine:
        """Restore the variant that was in force after ledger line `number`, or else the head's parent."""
        with self._store.writing():
            head = self._ledger.head()
            lineage = self._ledger.lineage(head)
            if number is None:
                target = lineage[0].parent
            else:
                line = self._ledger.line(number)
                target = line.variant if line.moves_head else line.parent
            if target is None:
                raise BadInput("the day-0 router is in force, so there is nothing to roll back")
            if target == head:
                raise BadInput(
                    f"{short(target)}, in force after line {number}, still is; "
                    "name an earlier line, or none to undo the last adoption"
                )
            for digest in self._store.artefacts.variant(target).artefacts():
                self._store.artefacts.get(digest)  # Refuses to restore a damaged variant.
            kept = self._ledger.lineage(target)
            return self._ledger.append(
                LedgerLine(
                    time=now(),
                    axis="rollback",
                    proposal=f"back to line {kept[0].number}",
                    outcome="rolled_back",
                    parent=head,
                    variant=target,
                    summary=kept[0].summary,
                    undone=tuple(sorted({line.number for line in lineage} - {line.number for line in kept})),
                )
            )
