"""`godel skill`, `core` and `app`: submitting, drafting, approving and listing programs."""

import ast
import re
import secrets
import shlex
import warnings
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import JsonValue

from godel.axes import APP, CORE, SKILL
from godel.axes.core import with_core
from godel.corpus.readers.rows import read_text
from godel.corpus.texts import check_text, tidy
from godel.errors import BadInput
from godel.judges.evidence import Evidence
from godel.messages import Author, LedgerLine, Message, Program, ProgramKind, Proposal, digest_of
from godel.night.rotation import turn_for
from godel.sandbox.limits import MAX_SOURCE_CHARACTERS
from godel.settings import load_settings
from godel.store import Store
from godel.store.drafts import find_draft, latest_drafts

if TYPE_CHECKING:
    from godel.sandbox.process import Outcome
    from godel.training.runner import Progress

_DRAFTS_LISTED = 50
_LONGEST_DESCRIPTION = 1000


class ProgramInfo(Message):
    id: int | None
    """The ledger line of its last trial."""
    kind: ProgramKind
    name: str
    state: Literal["adopted", "inert", "draft", "refused", "replaced or rolled back"]
    author: Author
    grants: tuple[str, ...]
    needs: tuple[str, ...] = ()
    """Tools that are not read-only, and that it was not granted."""
    approve: str | None = None
    """The command that would let it be adopted."""


def submit(
    store: Store,
    kind: ProgramKind,
    file: Path,
    *,
    name: str | None = None,
    arguments: Mapping[str, JsonValue] | None = None,
    contract: Path | None = None,
    vouched: bool = False,
    progress: "Progress | None" = None,
) -> LedgerLine:
    """Judge a person's program. An application that passes stays a draft."""
    from godel.programs.contracts import read_contract

    source, terms = read_text(file), read_contract(contract) if contract else None
    if len(source) > MAX_SOURCE_CHARACTERS:
        raise BadInput(f"{file} has {len(source):,} characters and the limit is {MAX_SOURCE_CHARACTERS:,}; shorten it")
    program = Program(
        kind=kind,
        name=_checked_name(name or (terms.name if terms else file.stem)),
        source=source,
        author="person",
        description=terms.description if terms else _docstring(source),
        vouched=vouched,
        arguments=dict(arguments or {}),
        contract=terms,
    )
    return _judge(store, program, progress)


def draft_application(store: Store, contract: Path) -> LedgerLine:
    from godel.programs.contracts import read_contract
    from godel.programs.tools import Toolbox
    from godel.programs.writers import write_application

    settings, terms = load_settings(store.home), read_contract(contract)
    name = _checked_name(terms.name)
    blank = Program(kind="app", name=name, source="", author="model", description=terms.description, contract=terms)
    with Toolbox(store, settings.tools) as tools:
        return _judge(store, blank.but(source=write_application(store.db, settings.writer, blank, tools)))


def approve(store: Store, id: str, allowed: Collection[str] = ()) -> LedgerLine:
    """Grant the named tools and run the panel again. It overrides no verdict."""
    number, program = find_program(store, id)
    if program.kind == "core" or number is None:
        raise BadInput(f"{program.name} has nothing to approve; only a skill's or an application's draft has")
    info = _info(store, number, program)
    if info.state == "adopted":
        raise BadInput(f"{program.name} is adopted already")
    if needless := set(allowed) - {*info.needs, *program.grants}:
        raise BadInput(f"{program.name} did not ask for {', '.join(sorted(needless))}; see `godel show {number}`")
    if lacking := [tool for tool in info.needs if tool not in allowed]:
        raise BadInput(f"{program.name} needs {', '.join(lacking)}, which is not read-only; run `{info.approve}`")
    return _judge(store, program.but(grants=tuple(sorted({*program.grants, *allowed}))), approved=True)


def list_programs(store: Store, kind: ProgramKind | None = None) -> list[ProgramInfo]:
    """Those in force, then the latest trials of others."""
    with store.reading():
        latest = [(line, find_draft(store.db, line)) for line, *_ in latest_drafts(store.db)[:_DRAFTS_LISTED]]
        lines = {program.digest: line for line, program in latest if program}
        in_force = _in_force(store)
        found = [(lines.get(program.digest), program) for program in in_force]
        found += [(line, program) for line, program in latest if program and program not in in_force]
        return [_info(store, line, program) for line, program in found if kind in (None, program.kind)]


def find_program(store: Store, id: str, kind: ProgramKind | None = None) -> tuple[int | None, Program]:
    """By ledger line, or by name: with a `kind` the one in force comes first, without one the last draft."""
    if id.isascii() and id.isdigit():
        line = store.ledger.line(int(id[:18]))
        program = find_draft(store.db, line.number)
        if program is None or kind not in (None, program.kind):
            raise BadInput(f"line {id} holds no {kind or 'program'}, or its episode was erased")
        return line.number, program
    drafts = [(line, find_draft(store.db, line)) for line, _, name in latest_drafts(store.db) if name == id]
    adopted = [(next((line for line, d in drafts if d == p), None), p) for p in _in_force(store) if p.name == id]
    for number, program in (*adopted, *drafts) if kind else (*drafts, *adopted):
        if program and kind in (None, program.kind):
            return number, program
    raise BadInput(f"there is no {kind or 'program'} {id!r}; `godel {kind or 'skill'} list` lists them")


def describe(store: Store, id: str, kind: ProgramKind) -> tuple[ProgramInfo, Program]:
    number, program = find_program(store, id, kind)
    return _info(store, number, program), program


def vote(store: Store, text: str, id: str | None = None) -> "Outcome":
    from godel.programs.rehearsal import collect_votes

    check_text(text)
    cores = [find_program(store, id, "core")[1]] if id else [p for p in _in_force(store) if p.kind == "core"]
    if not cores:
        raise BadInput("no core is installed; name one of `godel core list` with --id")
    return collect_votes(cores[0], [tidy(text)], sorted(cores[0].routes))[0]


def _in_force(store: Store) -> list[Program]:
    variant = store.in_force()
    digests = [*filter(None, [variant.core]), *(installed.program for installed in variant.programs)]
    return [Program.model_validate_json(store.artefacts.get(digest)) for digest in digests]


def _info(store: Store, number: int | None, program: Program) -> ProgramInfo:
    variant = store.in_force()
    info = ProgramInfo(
        id=number, kind=program.kind, name=program.name, state="adopted", author=program.author, grants=program.grants
    )
    if program.digest == variant.core:
        return info if variant.recipe.consults_core else info.but(state="inert")
    if number is None or any(installed.program == program.digest for installed in variant.programs):
        return info
    line = store.ledger.line(number)
    if line.outcome == "adopted":
        return info.but(state="replaced or rolled back")
    runs = (
        Evidence.unpack(store.artefacts.get(line.evidence)).runs if line.evidence and program.kind != "core" else None
    )
    needs = runs.denied if runs else ()
    command = shlex.join(["godel", "approve", str(number), *(part for tool in needs for part in ("--allow", tool))])
    refusers = [verdict.judge for verdict in line.verdicts if not verdict.passed]
    could_pass = not refusers or (needs and refusers == ["runs"])
    return info.but(state="refused" if refusers else "draft", needs=needs, approve=command if could_pass else None)


def _judge(store: Store, program: Program, progress: "Progress | None" = None, *, approved: bool = False) -> LedgerLine:
    from godel.night.day_crew import DayCrew

    variant, axis = store.in_force(), {"skill": SKILL, "core": CORE, "app": APP}[program.kind]
    proposal = Proposal(name=program.name, recipe=variant.recipe)
    if axis is CORE:
        proposal = with_core(variant, program.name, "person", digest_of(program.source.encode()))
    # Each submission is a trial of its own, and a core's spends the error budget.
    turn = turn_for(store, axis, proposal.but(program=program), f"submitted {secrets.token_hex(16)}", variant)
    turn = turn.but(needs_approval=axis is APP and not approved)
    line = DayCrew(store, load_settings(store.home), progress).take(turn)
    if line is None:
        raise BadInput("the router changed while the program was being judged; run the command again")
    return line


def _checked_name(name: str) -> str:
    if not re.fullmatch(r"[^\W\d][\w-]{0,63}", name):
        raise BadInput(f"{name!r} is no name for a program; use up to 64 letters, digits, _ and -, a letter first")
    return name


def _docstring(source: str) -> str:
    """Of the file or its first function. Source that does not parse is for the judges to refuse."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings(action="ignore"):
        tree = ast.parse(source)
        runs = [node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name in ("run", "vote")]
        text = next(filter(None, map(ast.get_docstring, [tree, *runs])), "")  # type: ignore[arg-type]
        return tidy(text).encode(errors="replace").decode()[:_LONGEST_DESCRIPTION]
    return ""
