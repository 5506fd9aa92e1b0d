"""Running a program for its judges: twice, in two processes that differ in all that it should not depend on."""

import re
import sqlite3
from collections.abc import Iterable, Sequence
from functools import partial

from pydantic import JsonValue

from godel.judges.evidence import Evidence, Examples, HeldBack, Run, Runs, Source
from godel.programs.needs import tools_named
from godel.programs.powers import TrialPowers
from godel.runtime.stages.core import batches
from godel.sandbox.limits import SKILL_LIMITS, VOTE_LIMITS
from godel.sandbox.process import Outcome, Sandbox
from godel.sandbox.program import ExampleCall, Program
from godel.store.tables.episodes import Episode, canonical, find_episode, last_result
from godel.texts import fingerprint
from godel.tools.toolbox import Toolbox

# Sunday 2029-12-30 09:12:05.25 and Thursday 2031-07-10 22:47:38.5, UTC: apart in every unit.
_CLOCKS = (1893316325.25, 1941490058.5)
# A busy machine must not fail a core that a quiet one would pass.
_PATIENT_VOTE_LIMITS = VOTE_LIMITS._replace(wall_seconds=20)
_ERROR_WITH_MESSAGE = re.compile(r"(?:line \d+: )?(?!NameError)\w+(?=: )")


def rehearse(db: sqlite3.Connection, program: Program, tools: Toolbox) -> tuple[Program, Evidence]:
    """Of a skill or an application, which comes back knowing the tools that it called."""
    episodes = [find_episode(db, id) for id in program.episodes]
    recorded, stand_in = episodes[0].calls if episodes else (), partial(last_result, db)
    arguments = _arguments_in(episodes[0], program) if episodes else program.arguments
    calls = program.contract.examples if program.contract else [ExampleCall(command="run", arguments=arguments)]
    powers = [TrialPowers(program, tools, clock, stand_in, recorded) for clock in _CLOCKS]
    with Sandbox(program, SKILL_LIMITS) as first, Sandbox(program, SKILL_LIMITS, second=True) as second:
        source = Source(characters=len(program.source), rejection=first.load())
        outcomes, computed = _run_noting_tools(first, program, calls, powers[0])
        run = _run(outcomes, powers[0].touched)
        # A failure refuses it already, and may have taken all the time allowed.
        again = run if run.failure else _run(run_examples(second, calls, powers[1]), powers[1].touched)
        held_back = None
        if episodes[1:]:
            held = TrialPowers(program, tools, _CLOCKS[0], stand_in, episodes[-1].calls)
            held_back = _reproduce(first, program, episodes[-1], held)
    denied = tuple(powers[0].denied | powers[1].denied)
    met = [meets(outcome, call) for outcome, call in zip(outcomes, calls, strict=True)]
    noted = program if computed == program.computed_tools else program.but(computed_tools=computed)
    return noted, Evidence(
        source=source,
        runs=Runs(first=run, second=again, step_limit=SKILL_LIMITS.steps, denied=denied),
        held_back=held_back,
        examples=program.contract and Examples(met=met, shown=len(program.contract.shown)),
    )


def _run_noting_tools(
    sandbox: Sandbox, program: Program, calls: Iterable[ExampleCall], powers: TrialPowers
) -> tuple[list[Outcome], dict[str, tuple[str, ...]] | None]:
    """A tool that the caller chose is not one that the program needs."""
    outcomes, computed = [], dict[str, tuple[str, ...]]()
    for call in calls:
        powers.called.clear()
        outcomes += run_examples(sandbox, [call], powers)
        given = canonical(call.arguments)
        own = {tool for tool in powers.called if canonical(tool) not in given}
        if own and (unnamed := own - tools_named(program.source, call.command)):
            computed[call.command] = tuple(sorted(unnamed.union(computed.get(call.command, ()))))
    return outcomes, computed or None


def try_examples(
    db: sqlite3.Connection, program: Program, tools: Toolbox, calls: Sequence[ExampleCall]
) -> list[Outcome]:
    with Sandbox(program, SKILL_LIMITS) as sandbox:
        return run_examples(sandbox, calls, TrialPowers(program, tools, _CLOCKS[0], partial(last_result, db)))


def run_examples(sandbox: Sandbox, calls: Iterable[ExampleCall], powers: TrialPowers) -> list[Outcome]:
    return [sandbox.call(call.command, call.arguments, powers.by_name()) for call in calls]


def meets(outcome: Outcome, example: ExampleCall) -> bool:
    """An example that names no `returns` only has to finish."""
    return not outcome.failure and (not example.checks_result or _same(outcome.value, example.returns))


def collect_votes(
    core: Program, texts: Sequence[str], allowed: Sequence[str], *, second: bool = False
) -> list[Outcome]:
    """The `second` process votes in the opposite order. Once a child has died, the remaining votes have failed."""
    order = -1 if second else 1
    with Sandbox(core, _PATIENT_VOTE_LIMITS, second=second) as sandbox:
        votes = [vote for batch in batches(texts[::order]) for vote in sandbox.call_each("vote", batch, allowed)]
    return votes[::order]


def first_failure(votes: Iterable[Outcome]) -> str | None:
    """Without an error's message. That may quote an example, which `forget` could not erase from the ledger."""
    failure = next((vote.failure for vote in votes if vote.failure), None)
    return error[0] if failure and (error := _ERROR_WITH_MESSAGE.match(failure)) else failure


def runs_of_votes(first: Sequence[Outcome], second: Sequence[Outcome]) -> Runs:
    one, other = (_run(votes, ()).but(failure=first_failure(votes)) for votes in (first, second))
    return Runs(first=one, second=other, step_limit=VOTE_LIMITS.steps)


def _run(outcomes: Sequence[Outcome], touched: Sequence[str]) -> Run:
    return Run(
        failure=next((outcome.failure for outcome in outcomes if outcome.failure), None),
        steps=[outcome.steps for outcome in outcomes],
        values=fingerprint(repr([outcome.value for outcome in outcomes])),  # The order of keys counts.
        touched=fingerprint(canonical(touched)),
        printed=fingerprint(canonical([outcome.printed for outcome in outcomes])),
    )


def _reproduce(sandbox: Sandbox, skill: Program, episode: Episode, powers: TrialPowers) -> HeldBack:
    outcome = sandbox.call("run", _arguments_in(episode, skill), powers.by_name())
    return HeldBack(
        calls=len(episode.calls),
        same_calls=sum(made == fingerprint(call.key) for made, call in zip(powers.calls, episode.calls, strict=False)),
        same_value=_same(outcome.value, episode.calls[-1].result),
        failure=outcome.failure,
    )


def _arguments_in(episode: Episode, skill: Program) -> dict[str, JsonValue]:
    return {name: episode.calls[call].arguments[argument] for name, (call, argument) in skill.parameters.items()}


def _same(one: JsonValue, other: JsonValue) -> bool:
    """As JSON has it: 1 is 1.0, and is not true."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same(value, other[key]) for key, value in one.items())
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    return one == other and isinstance(one, bool) == isinstance(other, bool)
