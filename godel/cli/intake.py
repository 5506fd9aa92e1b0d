"""What `init` and `add` read, took and left out."""

from collections import defaultdict
from typing import Any

from godel.cli.output import count, say
from godel.corpus.accounting import Intake
from godel.formats.rows import FileRead, LeftOut, Place

_SHOWN, _CONFLICTS_SHOWN = 10, 5


def say_intake(intake: Intake, what: str = "example") -> None:
    _say_files(intake.files)
    parts = [f"Added {count(intake.added, what)}"]
    if intake.new_routes:
        parts.append(count(len(intake.new_routes), "new route"))
    if intake.pins:
        parts.append(count(intake.pins, "pin"))
    if intake.reread:
        parts.append(f"new arguments for {count(intake.reread, 'known row')}")
    if intake.known:
        parts.append(f"{count(intake.known, 'row')} known already")
    if intake.relabelled:
        parts.append(f"{count(intake.relabelled, 'earlier label')} replaced")
    if intake.outdated:
        parts.append(f"{count(intake.outdated, 'example')} of older definitions removed")
    if intake.removed:
        parts.append(f"{count(intake.removed, 'example')} removed")
    first, last = intake.imports[0], intake.imports[-1]
    say(f"{', '.join(parts)} ({f'import {first}' if first == last else f'imports {first} to {last}'}).")
    _say_names("Arguments", [f"{name} ({rows:,})" for name, rows in intake.arguments.items()])
    _say_names("Schemas", intake.schemas)
    _say_names("Lists of values", intake.value_lists)
    _say_passed_over(intake.passed_over)
    say_reasons(f"Left out {_counted(intake.left_out, 'row')}:", intake.left_out)
    say_reasons("These arguments cannot be used. An example keeps its route without them:", intake.arguments_left_out)
    for note in intake.notes:
        say(note, colour="yellow")
    if alike := intake.alike_routes:
        more = f", and {count(len(alike) - 1, 'more label')} likewise" if alike[1:] else ""
        say(f"The label {alike[0][1]} was read as the route {alike[0][0]}{more}.")
    for conflict in intake.conflicts[:_CONFLICTS_SHOWN]:
        labels = " and ".join(f"{label} ({place})" for label, place in conflict.labels)
        say(f'"{conflict.text}" is labelled {labels}. Each is kept; `godel teach` settles it.', colour="yellow")
    if len(intake.conflicts) > _CONFLICTS_SHOWN:
        say(f"So are {len(intake.conflicts) - _CONFLICTS_SHOWN:,} more texts, which --json lists.", colour="yellow")


def intake_as_json(intake: Intake) -> dict[str, Any]:
    return {name: value for name, value in vars(intake).items() if name != "passed_over"} | {
        "files": [read._asdict() | {"file": str(read.file)} for read in intake.files],
        "left_out": places_as_json(intake.left_out + intake.passed_over),
        "arguments_left_out": places_as_json(intake.arguments_left_out),
        "conflicts": [
            {"text": c.text, "rows": [{"label": label, "place": place} for label, place in c.labels]}
            for c in intake.conflicts
        ],
    }


def places_as_json(left_out: list[LeftOut]) -> list[dict[str, Any]]:
    return [
        {"file": str(place.file), "line": place.line, "part": place.part or None, "reason": reason}
        for place, reason in left_out
    ]


def _say_files(files: list[FileRead]) -> None:
    by_format: dict[str, list[FileRead]] = defaultdict(list)
    for read in files:
        by_format[read.format].append(read)
    for format, reads in by_format.items():
        if len(reads) > _SHOWN:
            say(f"Read {count(len(reads), 'file')} ({format}): {count(sum(r.examples for r in reads), 'example')}.")
            continue
        for file, _, examples, note in reads:
            say(f"Read {file} ({format}): {count(examples, 'example')}{f'; {note}' if note else ''}.")


def _say_names(what: str, names: list[str]) -> None:
    if names:
        more = f" and {len(names) - _SHOWN:,} more" if names[_SHOWN:] else ""
        say(f"{what}: {', '.join(names[:_SHOWN])}{more}.")


def _say_passed_over(passed_over: list[LeftOut]) -> None:
    if passed_over:
        say(f"Left out {_counted(passed_over, 'section')} with no examples to learn, which --json lists.")


def say_reasons(heading: str, left_out: list[LeftOut]) -> None:
    """Every reason is shown, however common another is."""
    by_reason: dict[str, list[Place]] = defaultdict(list)
    for place, reason in left_out:
        by_reason[reason].append(place)
    if left_out:
        say(heading, colour="yellow")
    for reason, places in by_reason.items():
        for place in places[:_SHOWN]:
            say(f"  {place}: {reason}")
        if len(places) > _SHOWN:
            say(f"  and {len(places) - _SHOWN:,} more like it, which --json lists")


def _counted(left_out: list[LeftOut], part: str) -> str:
    parts = sum(bool(place.line or place.part) for place, _ in left_out)
    return " and ".join(
        count(number, noun) for number, noun in ((parts, part), (len(left_out) - parts, "file")) if number
    )
