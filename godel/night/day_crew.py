"""The same proposer, judges and adopter as at night, called directly."""

from collections.abc import Collection

from godel.axes.turn import Turn
from godel.cpus import available_cpus
from godel.judges import judge
from godel.night.rotation import Plan, plan
from godel.parts.runner import Progress, ThreadRunner
from godel.settings import Settings
from godel.store import Store
from godel.store.lines import LedgerLine, Verdict
from godel.trials.adopter import Adopter
from godel.trials.proposer import propose
from godel.trials.trial import Trial


class DayCrew:
    def __init__(self, store: Store, settings: Settings, progress: Progress | None = None) -> None:
        self._store, self._settings = store, settings
        self._runner = ThreadRunner(available_cpus(), progress)

    def plan(self, only: str | None, skip: Collection[str] = ()) -> Plan:
        return plan(self._store, self._settings, only, skip)

    def take(self, turn: Turn) -> LedgerLine | None:
        trial = self.propose(turn)
        return self.conclude(trial, self.judge(trial))

    def propose(self, turn: Turn) -> Trial:
        return propose(self._store, self._settings, turn, self._runner)

    def judge(self, trial: Trial) -> list[Verdict]:
        return [judge(name, trial.evidence) for name in trial.turn.panel]

    def conclude(self, trial: Trial, verdicts: list[Verdict]) -> LedgerLine | None:
        return Adopter(self._store).conclude(trial, verdicts)

    def make_pending(self, trial: Trial) -> LedgerLine | None:
        return Adopter(self._store).make_pending(trial)
