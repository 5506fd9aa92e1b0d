"""Taking a secret or a forgotten text out of the places, other than artefacts, where text is kept as it came."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from godel.masking import Censor, Secrets
from godel.runtime.arguments.known.lists import ValueList
from godel.runtime.arguments.respelling import recased
from godel.sandbox.program import Program
from godel.store.censoring import Mask, censored_annotation, censored_list, censored_schema
from godel.store.tables.annotations import annotated_claims, set_annotation
from godel.store.tables.episodes import censor_episodes
from godel.store.tables.erasure import note_erasure
from godel.store.tables.routes import encoded
from godel.store.tables.state import note_edit
from godel.store.tables.templates import censor_templates
from godel.store.tables.texts import bar, find_text, replace_text, text_of
from godel.store.tables.value_lists import all_lists, replace_values, values_of

LOGS = ("night.log", "night.log.1", "night.failures")


def censor_rows(
    db: sqlite3.Connection, censor: Censor, holds: Callable[[Program], bool], *, bars: bool
) -> Counter[str]:
    """Returns how many of each kind were changed. With `bars`, no file brings those back as they were."""
    episodes = censor_episodes(db, censor)
    descriptions = _censor_column(db, censor.mask, "declarations", "description")
    descriptions |= _censor_column(db, censor.mask, "routes", "description")
    templates = censor_templates(db, lambda text: censor.mask(text) != text)
    _censor_column(db, censor.mask, "nights", "reason")
    rows = db.execute("SELECT line, program FROM drafts").fetchall()
    drafts = [(line,) for line, program in rows if holds(Program.decode(program.encode()))]
    db.executemany("DELETE FROM drafts WHERE line = ?", drafts)
    for quoting in (*episodes, *templates, *descriptions) if bars else ():
        bar(db, quoting)
    if descriptions or templates:
        note_edit(db, needs_refit=bool(descriptions))
    return +Counter(episode=len(episodes), description=len(descriptions), template=len(templates), draft=len(drafts))


def censor_arguments(db: sqlite3.Connection, censor: Censor, *, bars: bool) -> Counter[str]:
    """The same for annotations, schemas and lists of values. Any fit may have learned from one that was changed."""
    quoting = set[str]()

    def mask(text: str) -> str:
        if (masked := censor.mask(text)) != text:
            quoting.add(text)
        return masked

    changed = Counter[str]()
    for claim, text, annotation in annotated_claims(db):
        if (kept := censored_annotation(annotation, text, text, mask)) != annotation:
            set_annotation(db, claim, kept)
            changed["annotation"] += 1
    for listed in all_lists(db):
        if (values := censored_list(listed.name, before := values_of(db, listed), mask)) != before:
            replace_values(db, listed, values)
            changed["known value"] += _count_changed(before, values)
    schemas = [_censor_column(db, _in_schemas(mask), table, "schema") for table in ("declarations", "routes")]
    changed += Counter(schema=len(schemas[0]))
    for text in quoting if bars else ():
        bar(db, text)
    if changed:
        note_edit(db, needs_refit=True)
    return changed


def _count_changed(before: ValueList, after: ValueList) -> int:
    return len({*map(repr, (*before.values, *before.patterns))} - {*map(repr, (*after.values, *after.patterns))})


def _in_schemas(mask: Mask) -> Mask:
    return lambda stored: encoded(censored_schema(json.loads(stored), mask)) or stored


def mask_rows(db: sqlite3.Connection, secrets: Secrets) -> bool:
    """For what was stored before it was known to be a secret. Returns whether `censor_arguments` found any."""
    changed = bool(censor_rows(db, secrets, lambda program: holds_secret(program, secrets), bars=False))
    for id, text in db.execute("SELECT id, text FROM texts").fetchall():
        if (masked := secrets.mask(text)) != text:
            _move_marks(db, id, masked, secrets)
            replace_text(db, id, masked)
            note_edit(db, needs_refit=False)
            changed = True
    in_arguments = bool(censor_arguments(db, secrets, bars=False))
    if _censor_column(db, secrets.mask, "claims", "written") or changed or in_arguments:
        note_erasure(db)
    return in_arguments


def _move_marks(db: sqlite3.Connection, id: int, masked: str, secrets: Secrets) -> None:
    stored = text_of(db, find_text(db, masked) or 0) or masked
    for claim, text, annotation in annotated_claims(db, id):
        moved = censored_annotation(annotation, text, masked, secrets.mask)
        set_annotation(db, claim, moved and recased(moved, masked, stored))


def holds_secret(program: Program, secrets: Secrets) -> bool:
    """What a person wrote into a program is theirs to keep there."""
    return program.author != "person" and secrets.mask(program.source) != program.source


def censor_logs(home: Path, censor: Censor) -> int:
    """In place, since a night may have one open. Returns how many were changed."""
    changed = 0
    for name in LOGS:
        with suppress(FileNotFoundError), (home / name).open("r+b") as file:
            before = file.read().decode(errors="surrogateescape")
            if (after := censor.mask(before)) != before:
                changed += 1
                file.truncate(file.seek(0))  # First, so that on a full disk it is the log that is lost.
                file.write(after.encode(errors="surrogateescape"))
    return changed


def _censor_column(db: sqlite3.Connection, mask: Mask, table: str, column: str) -> set[str]:
    """Returns the values that were changed, as they were."""
    values = db.execute(f"SELECT DISTINCT {column} FROM {table} WHERE {column} != ''").fetchall()
    changes = {value: masked for (value,) in values if (masked := mask(value)) != value}
    db.executemany(f"UPDATE {table} SET {column} = ?2 WHERE {column} = ?1", changes.items())
    return set(changes)
