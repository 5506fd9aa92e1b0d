"""The trial of a skill or an application. The candidate is the router in force with one program more."""

from godel.axes.turn import Proposal, Turn
from godel.judges.evidence import Evidence
from godel.programs.compiler import compile_skill
from godel.programs.rehearsal import rehearse
from godel.runtime.variant import Installed
from godel.sandbox.program import Program
from godel.settings import Settings
from godel.store import Store
from godel.store.tables.episodes import episode_shape, find_episode
from godel.tools.secrets import secrets_of
from godel.tools.toolbox import Toolbox
from godel.trials.redaction import censored
from godel.trials.trial import Trial


def propose_program(store: Store, settings: Settings, turn: Turn) -> Trial:
    assert turn.parent is not None
    parent, program = store.artefacts.variant(turn.parent), turn.proposal.program or _compiled(store, turn.proposal)
    with Toolbox(store, settings.tools) as tools:
        program, evidence = rehearse(store.db, program, tools)
    evidence = censored(evidence, secrets_of(store.home, settings).mask)
    made_from = [find_episode(store.db, id).calls for id in program.episodes]
    installed = Installed(
        kind=program.kind,
        name=program.name,
        program=program.digest,
        shape=episode_shape(store.db, program.episodes[0]) if program.episodes else None,
        episodes=len({tuple(call.key for call in calls) for calls in made_from}),
    )
    others = [other for other in parent.programs if (other.kind, other.name) != (program.kind, program.name)]
    variant = parent.but(parent=turn.parent, programs=(*others, installed))
    return Trial(
        turn=turn,
        variant=variant,
        artefacts={record.digest: record.encoded() for record in (program, variant)},
        evidence=evidence,
        summary=store.ledger.adoption_of(turn.parent).summary,
        program=program,
    )


def without_program(store: Store, turn: Turn) -> Trial:
    """The router in force, less the skill or application that the turn names."""
    assert turn.parent is not None
    parent = store.artefacts.variant(turn.parent)
    others = [other for other in parent.programs if (other.kind, other.name) != (turn.axis, turn.proposal.name)]
    variant, summary = (
        parent.but(parent=turn.parent, programs=tuple(others)),
        store.ledger.adoption_of(turn.parent).summary,
    )
    artefacts = {variant.digest: variant.encoded()}
    return Trial(turn=turn, variant=variant, artefacts=artefacts, evidence=Evidence(), summary=summary)


def _compiled(store: Store, proposal: Proposal) -> Program:
    episodes = [find_episode(store.db, id) for id in proposal.episodes]
    source, parameters = compile_skill(episodes[:-1] or episodes)
    return Program(
        kind="skill",
        name=proposal.name,
        source=source,
        author="godel",
        episodes=proposal.episodes,
        parameters=parameters,
    )
