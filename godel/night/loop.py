"""Taking turns: proposer, judges, adopter, until no axis has work or the night is stopped."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Protocol

from godel.axes.refit import REFIT, subject
from godel.axes.turn import Turn
from godel.errors import BadInput
from godel.night.rotation import Plan
from godel.store.lines import LedgerLine, Verdict
from godel.trials.pending import promise
from godel.trials.trial import Trial

_MOST_REFITS_IN_A_ROW = 100


class Stopped(Exception):
    """The gate shut, time ran out, or an actor keeps dying. The trial under way leaves no verdict."""


class Crew(Protocol):
    """Who does the work: Ray actors at night, plain calls by day. Any call may raise `Stopped`."""

    def plan(self, only: str | None, skip: Collection[str]) -> Plan: ...

    def propose(self, turn: Turn) -> Trial: ...

    def judge(self, trial: Trial) -> list[Verdict]: ...

    def conclude(self, trial: Trial, verdicts: list[Verdict]) -> LedgerLine | None: ...

    def make_pending(self, trial: Trial) -> LedgerLine | None:
        """Asks no gate, since it adopts nothing."""


Listener = Callable[[Turn | LedgerLine], None]
"""Hears of each turn as it begins, and of its ledger line."""


@dataclass
class Turns:
    lines: list[LedgerLine] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    """By axis, why it could not build a candidate."""
    stopped: str | None = None
    hopeful: Trial | None = None
    """The most promising candidate that was refused only for want of proof."""

    def sitting_out(self) -> list[str]:
        """Edits that keep coming would give refit every turn, so what it has tried waits for an adoption."""
        deciding = (line for line in reversed(self.lines) if line.axis == REFIT or line.outcome == "adopted")
        refits = list(takewhile(lambda line: line.axis == REFIT, deciding))
        refused = takewhile(lambda line: line.outcome != "adopted", refits)
        tried = [*(line for line in refits if not line.imports), *refused]
        is_enough = len(refits) >= _MOST_REFITS_IN_A_ROW
        return [
            *self.failures,
            *dict.fromkeys(subject(line.imports) for line in tried),
            *([REFIT] if is_enough else []),
        ]


def take_turns(
    crew: Crew, listener: Listener, only: str | None = None, failed: Mapping[str, str] | None = None
) -> Turns:
    """The axes that `failed` earlier tonight get no turn."""
    turns = Turns(failures=dict(failed or {}))
    try:
        while turn := crew.plan(only, turns.sitting_out()).turn:
            listener(turn)
            if line := _take_turn(crew, turn, turns):
                turns.lines.append(line)
                listener(line)
    except Stopped as stop:
        turns.stopped = str(stop)
    except KeyboardInterrupt:
        turns.stopped = "interrupted"
        return turns
    try:
        if turns.hopeful and (line := crew.make_pending(turns.hopeful)):
            turns.lines.append(line)
            listener(line)
    except Stopped as stop:
        turns.stopped = str(stop)
    return turns


def _take_turn(crew: Crew, turn: Turn, turns: Turns) -> LedgerLine | None:
    try:
        trial = crew.propose(turn)
    except Stopped:
        raise
    except Exception as error:
        # The cause may pass (memory, a download), so the proposal stays untried and its axis rests tonight.
        turns.failures[turn.axis] = str(error) if isinstance(error, BadInput) else repr(error)[:300]
        return None
    line = crew.conclude(trial, crew.judge(trial))
    if line and line.outcome == "adopted":
        turns.hopeful = None  # It led a router that is no longer in force.
    elif line and _lacks_only_proof(line) and promise(trial) > (promise(turns.hopeful) if turns.hopeful else 0):
        turns.hopeful = trial
    return line


def _lacks_only_proof(line: LedgerLine) -> bool:
    return [verdict.judge for verdict in line.verdicts if not verdict.passed] == ["paired"]
