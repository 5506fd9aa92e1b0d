"""The driver's side of the actors: starting them when needed, and waiting with an eye on the gate."""

import time
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from godel.actors.shells import AdopterActor, GateActor, JudgeActor, Orders, ProposerActor, RotationActor
from godel.axes import rotation
from godel.axes.refit import REFIT
from godel.axes.turn import Turn
from godel.gate.state import GateState
from godel.judges import JUDGES, unfinished
from godel.night.loop import Stopped
from godel.night.rotation import Plan
from godel.store.lines import LedgerLine, Verdict
from godel.trials.trial import Trial

_GATE_POLL_SECONDS = 0.4
_GATE_PATIENCE_SECONDS = 30
_JUDGE_PATIENCE_SECONDS = 120
_SHELLS: dict[str, type] = {
    "gate": GateActor,
    "rotation": RotationActor,
    "proposer": ProposerActor,
    "judge": JudgeActor,
    "adopter": AdopterActor,
}


class RayCrew:
    dashboard: tuple[str, str | None] | None = None
    """Its address and token."""

    def __init__(self, orders: Orders, use_gate: bool, deadline: float | None) -> None:
        self._orders, self._use_gate, self._deadline = orders, use_gate, deadline
        self._actors: dict[str, Any] = {}
        self._on_show = False
        self._here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)

    def start_everyone(self) -> None:
        self._on_show = True
        proposers, judges = (
            (f"proposer {axis}" for axis in (REFIT, *(axis.name for axis in rotation()))),
            (f"judge {name}" for name in JUDGES),
        )
        for name in ("gate", "rotation", *proposers, *judges, "adopter"):
            self._actor(name)

    def dismiss(self) -> None:
        """Ends all work at once: a proposer's tasks die with it."""
        for name in list(self._actors):
            self._dismiss(name)

    def plan(self, only: str | None, skip: Collection[str]) -> Plan:
        self._check_gate()
        plan: Plan = _with_a_second_try(
            "rotation", lambda name: self._ask(name, "plan", "choosing the next turn", only, skip)
        )
        return plan

    def propose(self, turn: Turn) -> Trial:
        name = f"proposer {turn.axis}"
        if not self._on_show:
            # An idle proposer keeps hundreds of megabytes.
            for idle in [other for other in self._actors if other.startswith("proposer") and other != name]:
                self._dismiss(idle)
        # The others start while the candidate is built.
        for needed in (name, *(f"judge {judge}" for judge in turn.panel), "adopter"):
            self._actor(needed)
        trial: Trial = self._ask(name, "propose", f"building {turn.axis}: {turn.proposal.name}", turn)
        return trial

    def judge(self, trial: Trial) -> list[Verdict]:
        turn, evidence, verdicts = trial.turn, ray.put(trial.evidence), []
        doing = f"judging {turn.axis}: {turn.proposal.name}"
        for start in range(0, len(turn.panel), self._orders.cpus):
            sitting = turn.panel[start : start + self._orders.cpus]
            asks = [partial(self._send, f"judge {name}", "judge", doing, name, evidence) for name in sitting]
            for name, ask, call in zip(sitting, asks, [ask() for ask in asks], strict=True):
                verdict = self._verdict(name, call)
                # A worker that is lost takes its judges along, which says nothing about the candidate.
                again = self._orders.on_cluster and not verdict.finished
                verdicts.append(self._verdict(name, ask()) if again else verdict)
        return verdicts

    def conclude(self, trial: Trial, verdicts: list[Verdict]) -> LedgerLine | None:
        self._check_gate()
        return self._write("conclude", trial, verdicts)

    def make_pending(self, trial: Trial) -> LedgerLine | None:
        return self._write("make_pending", trial)

    def _write(self, method: str, trial: Trial, *more: Any) -> LedgerLine | None:
        doing = f"recording {trial.turn.axis}: {trial.turn.proposal.name}"
        # It may have died after writing. The trial's key makes a second call safe, and tells which.
        line: LedgerLine | None = _with_a_second_try(
            "adopter", lambda name: self._result(name, self._send(name, method, doing, trial, *more))
        )
        return line

    def _verdict(self, judge: str, call: Any) -> Verdict:
        name = f"judge {judge}"
        if not self._wait(call, _JUDGE_PATIENCE_SECONDS):
            self._dismiss(name)
            return unfinished(judge, f"no answer in {_JUDGE_PATIENCE_SECONDS} s")
        try:
            verdict: Verdict = self._result(name, call)
        except RayError:
            return unfinished(judge, "its process died")
        return verdict

    def _ask(self, name: str, method: str, doing: str, *arguments: Any) -> Any:
        call = self._send(name, method, doing, *arguments)
        self._wait(call)
        return self._result(name, call)

    def _send(self, name: str, method: str, doing: str, *arguments: Any) -> Any:
        return getattr(self._actor(name), method).options(name=doing).remote(*arguments)

    def _result(self, name: str, call: Any) -> Any:
        try:
            return ray.get(call)
        except RayTaskError as error:
            raise error.cause from None
        except RayError:
            self._dismiss(name)  # A new one starts when it is next needed.
            raise

    def _wait(self, call: Any, patience: float = float("inf")) -> bool:
        give_up = time.monotonic() + patience
        while not ray.wait([call], timeout=_GATE_POLL_SECONDS)[0]:
            self._check_gate()
            if time.monotonic() > give_up:
                return False
        return True

    def _check_gate(self) -> None:
        if self._deadline is not None and time.monotonic() > self._deadline:
            raise Stopped("the time given with --for ran out")
        if not self._use_gate:
            return
        try:
            call = self._send("gate", "check", "reading the clock, input and power")
            state: GateState = ray.get(call, timeout=_GATE_PATIENCE_SECONDS)
        except RayError as error:
            raise Stopped("the gate did not answer, so it counts as shut") from error
        if not state.open:
            raise Stopped(f"the gate shut: {state.reason}")

    def _actor(self, name: str) -> Any:
        if name not in self._actors:
            shell = _SHELLS[name.split()[0]]
            place = "DEFAULT" if shell is JudgeActor else self._here
            remote: Any = ray.remote(shell)
            # No retries: a call that is repeated blindly could write twice.
            options = remote.options(name=name, num_cpus=0, max_task_retries=0, scheduling_strategy=place)
            self._actors[name] = options.remote(name, self._orders)
        return self._actors[name]

    def _dismiss(self, name: str) -> None:
        ray.kill(self._actors.pop(name))


def _with_a_second_try(name: str, ask: Callable[[str], Any]) -> Any:
    for _ in range(2):
        with suppress(RayError):
            return ask(name)
    raise Stopped(f"the {name}'s process died twice in a row; the machine may be short of memory")
