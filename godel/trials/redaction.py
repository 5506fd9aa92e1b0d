"""A program that fails may quote an episode, and its judges repeat the failure in the ledger."""

from collections.abc import Callable
from contextlib import suppress

from godel.errors import BadInput
from godel.judges.evidence import Evidence, Run
from godel.store import Store

_DIGESTS = ("values", "touched", "printed")


def censored(evidence: Evidence, mask: Callable[[str], str]) -> Evidence:
    """With the same verdicts. Digests of a run would confirm a guess, so they keep only whether the two runs agree."""
    if (runs := evidence.runs) is None or evidence.source is None:
        return evidence

    def plain(run: Run) -> Run:
        marks = {name: "" if getattr(run, name) == getattr(runs.first, name) else "other" for name in _DIGESTS}
        return run.but(failure=run.failure and mask(run.failure), **marks)

    held, source = evidence.held_back, evidence.source
    return evidence.but(
        source=source.but(rejection=source.rejection and mask(source.rejection)),
        runs=runs.but(first=plain(runs.first), second=plain(runs.second)),
        held_back=held and held.but(failure=held.failure and mask(held.failure)),
    )


def redact_ledger(store: Store, mask: Callable[[str], str]) -> int:
    """Inside the caller's transaction. Returns the number of lines that had quoted something."""
    changed, quoting = [], 0
    for line in store.ledger.lines():
        if line.evidence and any(verdict.judge == "parses" for verdict in line.verdicts):
            with suppress(BadInput):  # Damaged evidence is for `verify` to name.
                evidence = Evidence.unpack(store.artefacts.get(line.evidence))
                if (clean := censored(evidence, mask)).encoded() != evidence.encoded():
                    verdicts = tuple(v if v.passed else v.but(reason=mask(v.reason)) for v in line.verdicts)
                    quoting += verdicts != line.verdicts
                    changed.append(line.but(verdicts=verdicts, evidence=store.artefacts.put(clean.packed())))
    if changed:
        store.ledger.redact(changed)
    return quoting
