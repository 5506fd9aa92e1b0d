"""Cores and applications, written by a chat model."""

import json
import sqlite3
from collections import Counter
from collections.abc import Sequence
from functools import cache

from godel.programs.mistakes import Answered, silent_core
from godel.programs.rehearsal import collect_votes, first_failure, meets, try_examples
from godel.sandbox.process import Outcome
from godel.sandbox.program import Contract, ExampleCall, Program
from godel.settings import WriterSettings
from godel.teacher.chat import attempts
from godel.tools.toolbox import Toolbox

_CALLS_FOR_A_CORE = 2  # A trial writes six.
_CALLS_FOR_AN_APPLICATION = 12
_CONFUSIONS_SHOWN, _TEXTS_SHOWN, _LONGEST_SHOWN = 6, 4, 200


def write_core(settings: WriterSettings, blank: Program, rows: Sequence[Answered]) -> str:
    """The first attempt that mends more of these rows than it spoils, or else a core that says why there is none."""
    if not any(row.is_mistake for row in rows):
        return silent_core("The router made no mistake to mend.")

    @cache
    def votes_of(source: str) -> list[Outcome]:
        return collect_votes(blank.but(source=source), [row.text for row in rows], sorted(blank.routes))

    def complaint(source: str) -> str | None:
        votes = votes_of(source)
        if failure := next((vote.failure for vote in votes if vote.failure), None):
            return f"It failed: {failure}"
        cast = [(row, vote.value) for row, vote in zip(rows, votes, strict=True) if vote.value in blank.routes]
        mended = sum(row.is_mistake and vote == row.route for row, vote in cast)
        spoiled = [(row, vote) for row, vote in cast if row.answer == row.route != vote]
        if mended > len(spoiled):
            return None
        wrong = "".join(f"\n{_shown(row)} is not {vote!r}" for row, vote in spoiled[:_TEXTS_SHOWN])
        return f"It mended {mended} mistakes and spoiled {len(spoiled)} right answers.{wrong}"

    *_, source = attempts(settings, _core_task(rows), complaint, _CALLS_FOR_A_CORE)
    problem = first_failure(votes_of(source)) or complaint(source)
    return source if problem is None else silent_core(f"The model wrote no useful core. {problem.splitlines()[0]}")


def _core_task(rows: Sequence[Answered]) -> str:
    confusions = Counter((row.route, row.answer) for row in rows if row.is_mistake)
    lines = [
        "A classifier routes requests, and makes the mistakes below. Write `def vote(text, allowed)`. It returns the "
        "right route's name where a word or pattern makes that certain, and None otherwise. `allowed` holds the "
        "names that it may return. For instance:\n```python\ndef vote(text, allowed):\n"
        "    if 'refund' in words(text):\n        return 'get_refund'\n    return None\n```"
    ]
    for (route, answer), _ in confusions.most_common(_CONFUSIONS_SHOWN):
        missed = [_shown(row) for row in rows if (row.route, row.answer) == (route, answer)][:_TEXTS_SHOWN]
        rivals = [_shown(row) for row in rows if row.route == row.answer == answer][: _TEXTS_SHOWN // 2]
        lines.append(f"These are {route!r}, and were taken for {answer!r}: {', '.join(missed)}")
        lines.append(f"These really are {answer!r}: {', '.join(rivals)}")
    return "\n".join(lines)


def _shown(row: Answered) -> str:
    return repr(row.text[:_LONGEST_SHOWN])


def write_application(db: sqlite3.Connection, settings: WriterSettings, blank: Program, tools: Toolbox) -> str:
    """The last attempt. Neither the task nor a complaint tells of the examples that are kept from the writer."""
    contract = blank.contract
    assert contract is not None

    def complaint(source: str) -> str | None:
        outcomes = try_examples(db, blank.but(source=source), tools, contract.shown)
        for outcome, example in zip(outcomes, contract.shown, strict=True):
            if not meets(outcome, example):
                return (
                    f"{_example(example)}, but: {outcome.failure or f'it returned {json.dumps(outcome.value)[:300]}'}"
                )
        return None

    *_, source = attempts(settings, _application_task(contract), complaint, _CALLS_FOR_AN_APPLICATION)
    return source


def _application_task(contract: Contract) -> str:
    parameters = {
        c: {n: None for e in contract.examples if e.command == c for n in e.arguments} for c in contract.commands
    }
    return "\n".join(
        [
            f"Write this application: {contract.description}",
            "Define these functions: " + ", ".join(f"{name}({', '.join(of)})" for name, of in parameters.items()),
            "Variables do not last between calls. Keep data with write(name, value) and read(name), which exist "
            "already; read gives None for a new name. Values and results are plain JSON. In this order, from an "
            "empty store:",
            *map(_example, contract.shown),
        ]
    )


def _example(example: ExampleCall) -> str:
    call = f"{example.command}({', '.join(f'{name}={value!r}' for name, value in example.arguments.items())})"
    return f"{call} must {f'return {example.returns!r}' if example.checks_result else 'finish'}"
