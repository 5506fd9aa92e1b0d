"""`godel status`."""

from godel.axes.day_zero import as_set
from godel.judges.betting import betting
from godel.message import Message, short
from godel.night.rotation import plan
from godel.runtime.recipe import Recipe
from godel.runtime.variant import EncoderRecord
from godel.service.imports import ImportInfo, left_out_imports
from godel.service.live import Live, labelled_audits, live_figures
from godel.service.submissions import ProgramInfo, list_programs
from godel.service.summary import summary_now
from godel.settings import load_settings
from godel.store import Store
from godel.store.lines import Summary
from godel.store.tables.episodes import count_episodes
from godel.store.tables.erasure import tainted
from godel.store.tables.examples import count_examples, test_families, training_counts
from godel.store.tables.nights import Night, recent_nights
from godel.store.tables.routes import all_routes
from godel.store.tables.state import corpus_state
from godel.store.tables.traffic import count_unlabelled
from godel.trials import slice_reads
from godel.trials.pending import find_pending

_NIGHTS_SHOWN = 5


class PendingStatus(Message):
    line: int
    axis: str
    proposal: str
    labels: int
    standing: str


class Status(Message):
    live: Live | None
    """Null until there are enough audit rows."""
    audit_rows: int
    variant: str
    adopted_at_line: int
    profile: str
    recipe: Recipe
    encoders: tuple[EncoderRecord, ...]
    routes: int
    examples: int
    """Those of the user's own test file are not counted."""
    test_examples: int
    held_for_review: int
    unlabelled_requests: int
    episodes: int
    programs: list[ProgramInfo]
    """Those in force, and those that wait for approval."""
    inert: list[str]
    left_out: list[ImportInfo]
    """Imports that were held or refused."""
    pending: PendingStatus | None
    out_of_fold: Summary | None
    test_reads: int
    test: slice_reads.TestFigure | None
    axes: dict[str, str]
    nights: list[Night]
    notes: list[str]


def status(store: Store) -> Status:
    settings = load_settings(store.home)
    with store.reading():
        variant = store.in_force()
        adoption = store.ledger.adoption_of(variant.digest)
        trained, tested = sum(training_counts(store.db).values()), len(test_families(store.db))
        day_zero = store.artefacts.variant(store.ledger.line(1).variant).recipe
        edited = day_zero != as_set(day_zero, settings.recipe)
        notes = {
            "[recipe] in godel.toml was edited, but only `godel init` reads it": edited,
            "something that was fitted on an erased text is still kept; the next night replaces it": tainted(store.db),
        }
        programs = [info for info in list_programs(store) if info.state in ("adopted", "inert") or info.approve]
        audits = labelled_audits(store.db)
        return Status(
            live=live_figures(audits, variant.digest, settings.abstention.target_precision),
            audit_rows=len(audits),
            left_out=left_out_imports(store),
            variant=short(variant.digest),
            adopted_at_line=adoption.number,
            profile=settings.profile,
            recipe=variant.recipe,
            encoders=variant.encoders,
            routes=len(all_routes(store.db)),
            examples=trained if corpus_state(store.db).own_test_file else count_examples(store.db),
            test_examples=tested,
            held_for_review=len(variant.held),
            unlabelled_requests=count_unlabelled(store.db),
            episodes=count_episodes(store.db),
            programs=programs,
            inert=[f"core {info.name}" for info in programs if info.state == "inert"],
            pending=_pending(store),
            out_of_fold=summary_now(store, settings, adoption),
            test_reads=slice_reads.reads_counted(store),
            test=slice_reads.stored_figure(store),
            axes=plan(store, settings).axes,
            nights=recent_nights(store.db, _NIGHTS_SHOWN),
            notes=[note for note, applies in notes.items() if applies],
        )


def _pending(store: Store) -> PendingStatus | None:
    pending = find_pending(store)
    if pending is None:
        return None
    line, standing = pending.line, betting(pending.bets, pending.level).reason
    return PendingStatus(
        line=line.number, axis=line.axis, proposal=line.proposal, labels=len(pending.bets), standing=standing
    )
