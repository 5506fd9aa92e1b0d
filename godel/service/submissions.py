"""`godel skill`, `core` and `app`: submitting, drafting, approving, removing and listing programs."""

import ast
import re
import secrets
import shlex
import warnings
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import JsonValue

from godel.axes import AXES
from godel.axes.turn import Proposal, Turn
from godel.corpus.labels import find_route
from godel.errors import BadInput
from godel.formats.rows import UTF_8, read_text
from godel.judges.evidence import Evidence
from godel.message import Message
from godel.night.rotation import turn_for
from godel.runtime.route import NO_ROUTE
from godel.sandbox.limits import MAX_SOURCE_CHARACTERS
from godel.sandbox.program import Author, Program, ProgramKind
from godel.service.offers import why_not_offered
from godel.settings import load_settings
from godel.store import Store
from godel.store.lines import LedgerLine
from godel.store.tables.drafts import find_draft, latest_drafts, line_of
from godel.store.tables.episodes import episode_shape
from godel.store.tables.examples import training_examples
from godel.store.tables.routes import all_routes
from godel.texts import check_text, tidy
from godel.tools.plain_json import plain_arguments
from godel.trials.pending import find_pending

if TYPE_CHECKING:
    from godel.parts.runner import Progress
    from godel.sandbox.process import Outcome

_LONGEST_DESCRIPTION = 1000


class ProgramInfo(Message):
    id: int | None
    """The ledger line of its last trial."""
    kind: ProgramKind
    name: str
    state: Literal["adopted", "inert", "draft", "pending", "refused", "removed", "replaced or rolled back"]
    author: Author
    grants: tuple[str, ...]
    needs: tuple[str, ...] = ()
    """Tools that are not read-only, and that it was not granted."""
    approve: str | None = None
    """The command that would let it be adopted."""
    not_offered: str | None = None
    """Why it is not, though it is in force."""


def submit(
    store: Store,
    kind: ProgramKind,
    file: Path,
    *,
    name: str | None = None,
    arguments: Mapping[str, JsonValue] | None = None,
    contract: Path | None = None,
    vouched: bool = False,
    encoding: str = UTF_8,
    progress: "Progress | None" = None,
) -> LedgerLine:
    """Judge a person's program. An application that passes stays a draft."""
    from godel.programs.contracts import read_contract

    source, terms = read_text(file, encoding), read_contract(contract, encoding) if contract else None
    if len(source) > MAX_SOURCE_CHARACTERS:
        raise BadInput(f"{file} has {len(source):,} characters and the limit is {MAX_SOURCE_CHARACTERS:,}; shorten it")
    program = Program(
        kind=kind,
        name=_checked_name(terms.name, "in the contract") if terms else _checked_name(name or file.stem, "with --name"),
        source=source,
        author="person",
        description=terms.description if terms else _docstring(source),
        vouched=vouched,
        arguments=plain_arguments(arguments or {}),
        contract=terms,
    )
    if kind == "skill" and find_route(store.db, program.name) == NO_ROUTE:
        raise BadInput(f"{program.name!r} means that no route fits; give the skill another name with --name")
    return _judge(store, _working_core(store, program) if kind == "core" else program, progress)


def draft_application(store: Store, contract: Path, encoding: str = UTF_8) -> LedgerLine:
    from godel.programs.contracts import read_contract
    from godel.programs.writers import write_application
    from godel.tools.toolbox import Toolbox

    settings, terms = load_settings(store.home), read_contract(contract, encoding)
    name = _checked_name(terms.name, "in the contract")
    blank = Program(kind="app", name=name, source="", author="model", description=terms.description, contract=terms)
    with Toolbox(store, settings.tools) as tools:
        return _judge(store, blank.but(source=write_application(store.db, settings.writer, blank, tools)))


def approve(store: Store, id: str, allowed: Collection[str] = ()) -> LedgerLine:
    """Grant the named tools and run the panel again. It overrides no verdict."""
    number, program = find_program(store, id)
    if program.kind == "core":
        raise BadInput(f"{program.name} has nothing to approve; only a skill's or an application's draft has")
    info = _info(store, number, program)
    if unasked := sorted(set(allowed) - {*info.needs, *program.grants}):
        _check_grants(store, unasked)
    if lacking := [tool for tool in info.needs if tool not in allowed]:
        command = _approve_command(number or program.name, info.needs)
        raise BadInput(f"{program.name} needs {', '.join(lacking)}, which is not read-only; run `{command}`")
    return _judge(store, program.but(grants=tuple(sorted({*program.grants, *allowed}))), approved=True)


def remove(store: Store, id: str, kind: ProgramKind, progress: "Progress | None" = None) -> LedgerLine:
    """Take a program out of force, with every draft of its name. The router is fitted again without a core."""
    from godel.night.day_crew import DayCrew
    from godel.trials.adopter import Adopter
    from godel.trials.program_trial import without_program

    (number, program), variant = find_program(store, id, kind), store.in_force()
    if kind == "core" and program.digest != variant.core:
        raise BadInput(f"the core {program.name} is not in force; `godel core list` shows the one that is")
    installed = next((one for one in variant.programs if (one.kind, one.name) == (kind, program.name)), None)
    if not installed and _info(store, number, program).state == "removed":
        raise BadInput(f"{program.name} is removed already")
    shape = episode_shape(store.db, program.episodes[0]) if program.episodes and not installed else None
    proposal = Proposal(name=program.name, recipe=variant.recipe.but(core=None) if kind == "core" else variant.recipe)
    key = f"removed from {variant.digest}"
    turn = Turn(axis=kind, proposal=proposal, panel=(), key=key, fits=AXES[kind].fits, parent=variant.digest)
    trial = (
        DayCrew(store, load_settings(store.home), progress).propose(turn) if turn.fits else without_program(store, turn)
    )
    if line := Adopter(store).remove(trial, installed.shape if installed else shape):
        return line
    raise BadInput("the router changed meanwhile; run the command again")


def list_programs(store: Store, kind: ProgramKind | None = None) -> list[ProgramInfo]:
    """Those in force, then the latest trials of others."""
    with store.reading():
        in_force = _in_force(store)
        found = [(line_of(store.db, program), program) for program in in_force]
        found += [(line, program) for line, program in latest_drafts(store.db) if program not in in_force]
        return [_info(store, line, program) for line, program in found if kind in (None, program.kind)]


def find_program(store: Store, id: str, kind: ProgramKind | None = None) -> tuple[int | None, Program]:
    """By ledger line, or by name: with a `kind` the one in force comes first, without one the last draft."""
    if id.isascii() and id.isdigit():
        line = store.ledger.line(int(id[:18]))
        program = find_draft(store.db, line.number)
        if program is None or kind not in (None, program.kind):
            raise BadInput(f"line {id} holds no {kind or 'program'}, or its episode was erased")
        return line.number, program
    drafts = [(line, program) for line, program in latest_drafts(store.db) if program.name == id]
    adopted = [(line_of(store.db, program), program) for program in _in_force(store) if program.name == id]
    for number, program in (*adopted, *drafts) if kind else (*drafts, *adopted):
        if kind in (None, program.kind):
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
    routes = all_routes(store.db)
    names_now = {name: routes[route].name for name, route in sorted(cores[0].routes.items()) if route in routes}
    (outcome,) = collect_votes(cores[0], [tidy(text)], list(names_now))
    if not isinstance(outcome.value, str):
        return outcome
    if outcome.value not in names_now:
        return outcome.but(value=None, failure=f"it returned {outcome.value!r}, which is not in `allowed`")
    return outcome.but(value=names_now[outcome.value])


def _working_core(store: Store, core: Program) -> Program:
    """With the routes of today. A slip of the pen is told at once, since a trial would spend the error budget."""
    from godel.programs.rehearsal import collect_votes

    core = core.but(routes={route.name: id for id, route in all_routes(store.db).items()})
    for outcome in collect_votes(core, [e.text for e in training_examples(store.db)[:1]], sorted(core.routes)):
        if outcome.failure:
            raise BadInput(f"{core.name} cannot vote ({outcome.failure}); mend it and submit it again")
    return core


def _check_grants(store: Store, names: Iterable[str]) -> None:
    """Of tools that its trial did not reach."""
    from godel.sandbox.process import Stopped
    from godel.tools.toolbox import Toolbox

    with Toolbox(store, load_settings(store.home).tools) as tools:
        for name in names:
            try:
                if tools.is_read_only(name):
                    raise BadInput(f"{name} is read-only, so it needs no grant; leave it out")
            except Stopped as unknown:
                raise BadInput(str(unknown)) from None


def _approve_command(id: int | str, tools: Iterable[str]) -> str:
    return shlex.join(["godel", "approve", str(id), *(part for tool in tools for part in ("--allow", tool))])


def _in_force(store: Store) -> list[Program]:
    variant = store.in_force()
    digests = [*filter(None, [variant.core]), *(installed.program for installed in variant.programs)]
    return [Program.decode(store.artefacts.get(digest)) for digest in digests]


def _info(store: Store, number: int | None, program: Program) -> ProgramInfo:
    variant = store.in_force()
    info = ProgramInfo(
        id=number, kind=program.kind, name=program.name, state="adopted", author=program.author, grants=program.grants
    )
    if program.digest == variant.core:
        return info if "core" in variant.stages else info.but(state="inert")
    if number is None or any(installed.program == program.digest for installed in variant.programs):
        return info.but(not_offered=why_not_offered(store, load_settings(store.home).tools, program))
    line = store.ledger.line(number)
    if any(
        (one.axis, one.proposal) == (program.kind, program.name) and one.number > number
        for one in store.ledger.removals()
    ):
        return info.but(state="removed")
    if line.outcome == "adopted":
        return info.but(state="replaced or rolled back")
    if program.kind == "core":
        pending = find_pending(store)
        return info.but(state="pending" if pending and pending.line.variant == line.variant else "refused")
    runs = Evidence.unpack(store.artefacts.get(line.evidence)).runs if line.evidence else None
    needs = runs.denied if runs else ()
    command = _approve_command(number, needs)
    refusers = [verdict.judge for verdict in line.verdicts if not verdict.passed]
    could_pass = not refusers or (needs and refusers == ["runs"])
    return info.but(state="refused" if refusers else "draft", needs=needs, approve=command if could_pass else None)


def _judge(store: Store, program: Program, progress: "Progress | None" = None, *, approved: bool = False) -> LedgerLine:
    from godel.night.day_crew import DayCrew

    variant, axis = store.in_force(), AXES[program.kind]
    adopted = [one.but(computed_tools=program.computed_tools) for one in _in_force(store)]
    if program in adopted and (program.kind != "core" or "core" in variant.stages):
        raise BadInput(f"{program.name} is adopted already, just as it is")
    # Each submission is a trial of its own, and a core's spends the error budget.
    turn = turn_for(store, axis, axis.submission(variant, program), f"submitted {secrets.token_hex(16)}", variant)
    turn = turn.but(needs_approval=axis.needs_approval and not approved)
    line = DayCrew(store, load_settings(store.home), progress).take(turn)
    if line is None:
        raise BadInput("the router changed while the program was being judged; run the command again")
    return line


def _checked_name(name: str, where: str) -> str:
    if not re.fullmatch(r"[^\W\d][\w-]{0,63}", name):
        raise BadInput(
            f"{name[:80]!r} is no name for a program; give one {where}, of up to 64 letters, digits, _ and -, "
            "a letter first"
        )
    return name


def _docstring(source: str) -> str:
    """Of the file or its first function. Source that does not parse is for the judges to refuse."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings(action="ignore"):
        tree = ast.parse(source)
        runs = [node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name in ("run", "vote")]
        text = next(filter(None, map(ast.get_docstring, [tree, *runs])), "")  # type: ignore[arg-type]
        return tidy(text).encode(errors="replace").decode()[:_LONGEST_DESCRIPTION]
    return ""
