"""The actors. Each is a thin shell over plain code, and imports only what its own job needs."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from godel.axes.turn import Turn
from godel.gate import Gate
from godel.gate.state import GateState
from godel.judges import judge
from godel.judges.evidence import Evidence
from godel.night.rotation import Plan, plan
from godel.settings import Settings
from godel.store import Store
from godel.store.lines import LedgerLine, Verdict
from godel.trials.adopter import Adopter
from godel.trials.trial import Trial


class Orders(NamedTuple):
    home: Path
    settings: Settings
    cpus: int
    user_folders: dict[str, str]
    """By environment variable. Ray's own processes are given private ones."""
    on_cluster: bool


class _BesideTheDriver:
    """An actor that needs the driver's machine: its workspace, its keyboard, its battery."""

    def __init__(self, name: str, orders: Orders) -> None:
        self._name, self._orders = name, orders
        os.environ.update(orders.user_folders)

    def __repr__(self) -> str:
        return self._name


class GateActor(_BesideTheDriver):
    def __init__(self, name: str, orders: Orders) -> None:
        super().__init__(name, orders)
        self._gate = Gate(**dict(orders.settings.gate))

    def check(self) -> GateState:
        return self._gate.check()


class RotationActor(_BesideTheDriver):
    def plan(self, only: str | None, skip: Collection[str]) -> Plan:
        with Store(self._orders.home) as store:
            return plan(store, self._orders.settings, only, skip)


class ProposerActor(_BesideTheDriver):
    def propose(self, turn: Turn) -> Trial:
        from godel.actors.tasks import RayRunner
        from godel.trials.proposer import propose

        runner = RayRunner(self._orders.cpus, f"{turn.axis}, {turn.proposal.name}", on_cluster=self._orders.on_cluster)
        with Store(self._orders.home) as store:
            return propose(store, self._orders.settings, turn, runner)


class AdopterActor(_BesideTheDriver):
    def conclude(self, trial: Trial, verdicts: list[Verdict]) -> LedgerLine | None:
        with Store(self._orders.home) as store:
            return Adopter(store).conclude(trial, verdicts)

    def make_pending(self, trial: Trial) -> LedgerLine | None:
        with Store(self._orders.home) as store:
            return Adopter(store).make_pending(trial)


class JudgeActor:
    """Is sent its evidence, so it can live on any node."""

    def __init__(self, name: str, orders: Orders) -> None:
        self._name = name

    def judge(self, name: str, evidence: Evidence) -> Verdict:
        return judge(name, evidence)

    def __repr__(self) -> str:
        return self._name
