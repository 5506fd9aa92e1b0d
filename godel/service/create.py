"""`godel init`: from files to a workspace with a day-0 router, or to nothing at all."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from godel.axes.day_zero import FOR_DEFINITIONS, day_zero_recipe
from godel.axes.turn import Proposal, Turn
from godel.corpus.accounting import Intake
from godel.corpus.imports import settle
from godel.corpus.intake import add_rows, add_test_rows
from godel.corpus.labels import note_if_unused
from godel.errors import BadInput
from godel.formats import read_examples
from godel.formats.columns import Columns
from godel.formats.rows import UTF_8, Reading
from godel.masking import Secrets
from godel.night.day_crew import DayCrew
from godel.parts.pretrained.language import looks_english
from godel.parts.pretrained.pipeline import pipeline_of
from godel.parts.pretrained.source import DEFAULT_ENCODER, MULTILINGUAL_ENCODER, NotDownloaded, find_source, full_name
from godel.parts.runner import Progress
from godel.runtime.recipe import Recipe
from godel.runtime.windows import load_tokenizer
from godel.settings import SETTINGS_FILE, Profile, Settings, editing_settings, load_settings
from godel.store.artefacts import make_durable
from godel.store.lines import LedgerLine
from godel.store.store import ARTEFACTS, CACHE, DATABASE, Store
from godel.store.tables.examples import Example, training_examples
from godel.store.tables.imports import State, all_imports
from godel.store.tables.state import begin_corpus
from godel.texts import check_text, tidy
from godel.tools.secrets import secrets_of


@dataclass(frozen=True)
class Created:
    intake: Intake
    test_intake: Intake | None
    line: LedgerLine
    encoder: str
    chose_multilingual: bool


def create(
    home: Path,
    files: Sequence[Path],
    *,
    columns: Columns | None = None,
    encoding: str = UTF_8,
    test_file: Path | None = None,
    trust_hints: bool = False,
    none_label: str | None = None,
    profile: Profile | None = None,
    encoder: str | None = None,
    progress: Progress | None = None,
) -> Created:
    _refuse_a_workspace(home)  # Before the files are read, which may take long.
    columns = columns or Columns()
    return create_from(
        home,
        read_examples(files, columns, trust_hints=trust_hints, encoding=encoding),
        files,
        test=(read_examples([test_file], columns, encoding=encoding), test_file) if test_file else None,
        none_label=none_label,
        profile=profile,
        encoder=encoder,
        progress=progress,
    )


def create_from(
    home: Path,
    reading: Reading,
    sources: Sequence[Path],
    *,
    test: tuple[Reading, Path] | None = None,
    none_label: str | None = None,
    profile: Profile | None = None,
    encoder: str | None = None,
    progress: Progress | None = None,
) -> Created:
    _refuse_a_workspace(home)
    settings = load_settings(home)
    settings = settings.but(profile=profile or settings.profile)
    named = full_name(encoder) if encoder else None
    check_text(none_label or "", "--none-label")
    with _staging(home) as staging:
        with Store.create(staging) as store:
            intake, test_intake = _fill(
                store, reading, sources, test, secrets_of(home, settings), none_label and tidy(none_label)
            )
            encoder = named or _encoder_for(training_examples(store.db))
            recipe = day_zero_recipe(encoder, settings.recipe)
            if 2 * sum(row.from_definition for row in reading.rows) > len(reading.rows):
                recipe = recipe.but(**FOR_DEFINITIONS)
            line = _fit_day_zero(store, settings, recipe, progress)
        _write_settings(home, profile)
    return Created(intake, test_intake, line, encoder, not named and encoder == MULTILINGUAL_ENCODER)


def _refuse_a_workspace(home: Path) -> None:
    if (home / DATABASE).exists():
        Store(home).close()  # One from a newer version gets its own message.
        raise BadInput(f"{home} is a workspace already; use `godel add FILE`, or name another with --home")


def _fill(
    store: Store,
    reading: Reading,
    sources: Sequence[Path],
    test: tuple[Reading, Path] | None,
    secrets: Secrets,
    none_label: str | None,
) -> tuple[Intake, Intake | None]:
    with store.writing():
        begin_corpus(store.db, none_label, own_test_file=test is not None)
        intake = add_rows(store.db, reading, sources, secrets)
        test_intake = add_test_rows(store.db, *test, secrets) if test else None
        settle(store.db, [one.number for one in all_imports(store.db)], State.LEARNED, line=1, revision=0)
    intake.notes += note_if_unused(none_label, {row.label for row in reading.rows + (test[0].rows if test else [])})
    if test_intake and not test_intake.added:
        place, reason = test_intake.left_out[-1]
        raise BadInput(f"no row of the test file can be used ({place}: {reason}); give unseen examples of the routes")
    return intake, test_intake


def _encoder_for(examples: Sequence[Example]) -> str:
    if looks_english(examples, load_tokenizer(pipeline_of(find_source(DEFAULT_ENCODER)).tokenizer)):
        return DEFAULT_ENCODER
    try:
        return find_source(MULTILINGUAL_ENCODER).name
    except NotDownloaded as error:
        raise BadInput(f"examples that are not in English need a multilingual encoder, but {error}") from error


def _fit_day_zero(store: Store, settings: Settings, recipe: Recipe, progress: Progress | None) -> LedgerLine:
    turn = Turn(axis="init", proposal=Proposal(name="day 0", recipe=recipe), panel=("structure", "cost"), key="init")
    crew = DayCrew(store, settings, progress)
    trial = crew.propose(turn)
    verdicts = crew.judge(trial)
    for verdict in verdicts:
        if not verdict.passed:
            can_pay_more = verdict.judge == "cost" and settings.profile == "fast"
            fix = "use --profile accurate" if can_pay_more else "choose another --encoder"
            raise BadInput(f"the {verdict.judge} judge refuses this router: {verdict.reason}; {fix}")
    line = crew.conclude(trial, verdicts)
    assert line is not None
    return line


def _write_settings(home: Path, profile: Profile | None) -> None:
    if profile or not (home / SETTINGS_FILE).exists():
        with editing_settings(home) as document:
            if profile:
                document["profile"] = profile


@contextmanager
def _staging(home: Path) -> Iterator[Path]:
    """A folder whose files move into `home` only if all goes well."""
    made = [folder for folder in (home, *home.parents) if not folder.exists()]
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".init-", dir=home) as name:
            yield (staging := Path(name))
            _refuse_a_workspace(home)  # Another `init` may have finished first.
            (home / ARTEFACTS).mkdir(mode=0o700, exist_ok=True)
            # The database makes the folder a workspace, so it goes last.
            for path in (*(staging / ARTEFACTS).iterdir(), staging / CACHE):
                path.replace(home / path.relative_to(staging))
            make_durable(home / ARTEFACTS)
            (staging / DATABASE).replace(home / DATABASE)
            make_durable(home)
        for abandoned in home.glob(".init-*"):  # A killed `init` left texts there, out of the reach of `forget`.
            shutil.rmtree(abandoned, ignore_errors=True)
    except BaseException:
        with suppress(OSError):
            for folder in made:
                folder.rmdir()
        raise
