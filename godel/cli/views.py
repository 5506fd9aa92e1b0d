"""Records in words, for the commands and the demo."""

from typing import TYPE_CHECKING

from godel.cli.output import count, say, say_table
from godel.message import short
from godel.store.lines import LedgerLine, Summary

if TYPE_CHECKING:
    from godel.service.imports import ImportInfo
    from godel.service.submissions import ProgramInfo
    from godel.trials.slice_reads import TestFigure

_MERGES_SHOWN = 10
_COLOURS = {"adopted": "green", "rolled_back": "yellow", "pending": "cyan"}


def test_in_words(test: "TestFigure") -> str:
    words = f"{test.accuracy:.1%} of {count(test.examples, 'example')} right, by variant {test.variant}"
    return f"STALE, not to be quoted: {words}" if test.stale else words


def program_in_words(info: "ProgramInfo") -> str:
    if info.approve:
        waits = f"needs {', '.join(info.needs)}, which is not read-only" if info.needs else "is a draft"
        return f"{info.kind} {info.name} {waits}: {info.approve}"
    if info.not_offered:
        return f"{info.kind} {info.name} is not offered: {info.not_offered}"
    inert = " is inert: the rule in force does not consult it" if info.state == "inert" else ""
    return f"{info.kind} {info.name}{inert}" + (f", granted {', '.join(info.grants)}" if info.grants else "")


def say_line(line: LedgerLine, *, every_verdict: bool = False) -> None:
    """By default only the verdicts that decided it: all for an adoption, the noes for a refusal."""
    variant = f" -> {short(line.variant)}" if line.moves_head else ""
    outcome = line.outcome.replace("_", " ")
    say(
        f"{line.number:>3}  {outcome}  {line.axis}: {line.subject}{variant}",
        colour=_COLOURS.get(line.outcome),
        bold=True,
    )
    for verdict in line.verdicts:
        if every_verdict or line.outcome == "adopted" or not verdict.passed:
            say(f"       {'yes' if verdict.passed else 'NO '}  {verdict.judge}: {verdict.reason}")
    if line.leaves_core_inert:
        say("       the written core is inert: this rule does not consult it")
    if line.held and line.axis == "refit" and line.moves_head:
        say(f"       {count(line.held, 'surprising label')} held for review; `godel show {line.number}` lists them")


def summary_in_words(summary: Summary | None) -> str:
    if summary is None or summary.accuracy is None:
        return "unmeasured, since none can be scored"
    if summary.terms is None:
        return f"{summary.accuracy:.1%} of {count(summary.examples, 'example')} have the right route on top"
    whole = "" if summary.whole_call is None else f", {summary.whole_call:.1%} as whole calls"
    words = f"{summary.accuracy:.1%} right{whole}; {summary.coverage:.1%} ready"
    words += "" if summary.precision is None else f", and {summary.precision:.1%} of those right"
    if summary.top_accuracy is not None:
        words += f"; right route on top for {summary.top_accuracy:.1%} of {summary.examples:,}"
    return words if summary.none_refused is None else f"{words}; {summary.none_refused:.1%} of none examples refused"


def say_left_out(info: "ImportInfo") -> None:
    say(f"Import {info.number} ({info.file}) is {info.state}, so the router has not learned it:", colour="yellow")
    for cause in info.causes:
        say(f"  {cause}")
    if info.contradictions:
        say("  For example:")
        say_table([("  ", one.text[:80], f"{one.was} -> {one.now}") for one in info.contradictions])
    *merges, accept, undo = info.commands or ("", "")
    for command in merges[:_MERGES_SHOWN]:
        say(f"  If the two are one route: {command}")
    if len(merges) > _MERGES_SHOWN:
        say(f"  and {len(merges) - _MERGES_SHOWN:,} more such pairs, which `godel imports --json` lists")
    if accept:
        say(f"  If it was meant: {accept}. If not, mend the file and add it again, or: {undo}")


def minute(time: str) -> str:
    return time[:16].replace("T", " ")
