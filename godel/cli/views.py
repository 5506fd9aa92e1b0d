"""Records in words, for the commands and the demo."""

from typing import TYPE_CHECKING

from godel.cli.output import count, say
from godel.message import short
from godel.runtime.decision import Decision
from godel.store.lines import LedgerLine, Summary

if TYPE_CHECKING:
    from godel.service.submissions import ProgramInfo
    from godel.trials.slice_reads import TestFigure

_COLOURS = {"adopted": "green", "rolled_back": "yellow", "pending": "cyan"}


def decision_in_words(decision: Decision) -> str:
    if decision.best is None:
        return "no route (none is on offer)"
    if decision.route is None:
        return f"no route (the nearest is {decision.best})"
    return f"{decision.route} ({decision.confidence:.0%}, {'confident' if decision.confident else 'not confident'})"


def summary_in_words(summary: Summary | None) -> str:
    if summary is None or summary.accuracy is None:
        return "no examples to score"
    words = f"{summary.accuracy:.1%} right and {summary.coverage:.1%} answered, of {count(summary.examples, 'example')}"
    return words if summary.none_refused is None else f"{words}; {summary.none_refused:.1%} of none examples refused"


def test_in_words(test: "TestFigure") -> str:
    words = f"{test.accuracy:.1%} of {count(test.examples, 'example')} right, by variant {test.variant}"
    return f"STALE, not to be quoted: {words}" if test.stale else words


def program_in_words(info: "ProgramInfo") -> str:
    if info.approve:
        waits = f"needs {', '.join(info.needs)}, which is not read-only" if info.needs else "is a draft"
        return f"{info.kind} {info.name} {waits}: {info.approve}"
    inert = " is inert: the rule in force does not consult it" if info.state == "inert" else ""
    return f"{info.kind} {info.name}{inert}" + (f", granted {', '.join(info.grants)}" if info.grants else "")


def say_line(line: LedgerLine, *, every_verdict: bool = False) -> None:
    """By default only the verdicts that decided it: all for an adoption, the noes for a refusal."""
    variant = f" -> {short(line.variant)}" if line.moves_head else ""
    outcome = line.outcome.replace("_", " ")
    say(
        f"{line.number:>3}  {outcome}  {line.axis}: {line.proposal}{variant}",
        colour=_COLOURS.get(line.outcome),
        bold=True,
    )
    for verdict in line.verdicts:
        if every_verdict or line.outcome == "adopted" or not verdict.passed:
            say(f"       {'yes' if verdict.passed else 'NO '}  {verdict.judge}: {verdict.reason}")
    if line.leaves_core_inert:
        say("       the written core is inert: this rule does not consult it")
    if line.held and line.axis == "refit":
        where = f"; `godel show {line.number}` lists them" if line.moves_head else ""
        say(f"       {count(line.held, 'surprising label')} held for review{where}")
