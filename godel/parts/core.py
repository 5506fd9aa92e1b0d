"""The written core of a candidate: reused where the recipe allows, else written once without each fold."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from godel.arrays import Array
from godel.judges.evidence import Evidence, Votes
from godel.parts.crossfit import FITS, CrossFit, nested_answers
from godel.parts.dataset import Dataset
from godel.parts.encoder import plain_encoder
from godel.parts.workbench import Workbench
from godel.programs.composer import compose
from godel.programs.mistakes import Answered
from godel.programs.rehearsal import collect_votes, runs_of_votes
from godel.runtime.recipe import Core
from godel.runtime.rules import NO_VOTE
from godel.runtime.variant import Variant
from godel.runtime.voter import as_columns, columns_by_name
from godel.sandbox.program import Program
from godel.settings import Settings
from godel.store.tables.examples import Example
from godel.store.tables.routes import all_routes


class Cores(NamedTuple):
    by_fold: Sequence[Program]
    final: Program


def prepare_cores(
    bench: Workbench,
    settings: Settings,
    wanted: Core | None,
    submitted: Program | None,
    base: Variant | None,
    examples: Sequence[Example],
    data: Dataset,
) -> Cores | None:
    if wanted is None or base is None:
        return None
    if submitted:
        return Cores([submitted] * (len(FITS) - 1), submitted)
    if base.core and base.recipe.core == wanted:
        *by_fold, final = (Program.model_validate_json(bench.read(core)) for core in (*base.fold_cores, base.core))
        return Cores(by_fold, final)
    routes = {route.name: id for id, route in all_routes(bench.store.db).items()}
    name = "composed" if wanted.author == "godel" else "written"
    blank = Program(kind="core", name=name, source="", author=wanted.author, routes=routes)
    shown = _answered(bench, base, examples, data, {id: name for name, id in routes.items()})
    if wanted.author == "godel":
        sources = list(bench.runner.map("composing", compose, [(rows,) for rows in shown]))
    else:
        from godel.programs.writers import write_core

        sources = [write_core(settings.writer, blank, rows) for rows in shown]
    *by_fold, final = (blank.but(source=source) for source in sources)
    return Cores(by_fold, final)


def _answered(
    bench: Workbench, base: Variant, examples: Sequence[Example], data: Dataset, names: dict[int, str]
) -> list[list[Answered]]:
    """For each of `FITS`, the examples that its writer may see."""
    # Deep adapters have seen the very rows whose mistakes are wanted.
    recipe = base.recipe.but(deep=None, traffic=None, core=None, consults_core=False)
    vectors = bench.dataset_vectors([plain_encoder(bench, name, base) for name in recipe.encoders], examples, data)
    nested = nested_answers(recipe, data, vectors, bench.runner)
    # The last writer may see every row, so any fit that held a row out can answer it.
    rows = np.arange(len(examples))
    nested.append(np.array(nested)[(data.folds[rows] + 1) % len(nested), rows])
    return [
        [
            Answered(example.text, names.get(example.route), names.get(answer), example.family)
            for example, answer in zip(examples, answers.tolist(), strict=False)
            if example.fold != fold
        ]
        for fold, answers in zip(FITS, nested, strict=True)
    ]


def out_of_fold_votes(cores: Cores, examples: Sequence[Example], data: Dataset) -> Array:
    votes = np.full(len(examples), NO_VOTE)
    for fold, core in enumerate(cores.by_fold):
        rows, columns = np.flatnonzero(data.folds == fold), columns_by_name(core, data.routes)
        votes[rows] = as_columns(collect_votes(core, data.texts_at(rows), tuple(columns)), columns)
    return votes


def core_evidence(
    evidence: Evidence, core: Program, examples: Sequence[Example], data: Dataset, fitted: CrossFit
) -> Evidence:
    """`evidence`, with what the core that would serve does on every example."""
    texts, columns = data.texts[: len(examples)], columns_by_name(core, data.routes)
    first, second = (collect_votes(core, texts, tuple(columns), second=second) for second in (False, True))
    votes = as_columns(first, columns)
    cast = votes != NO_VOTE
    unlike = int((votes != fitted.word_choices)[cast].sum())
    counted = Votes(texts=len(texts), cast=int(cast.sum()), unlike_word_counter=unlike)
    return evidence.but(runs=runs_of_votes(first, second), votes=counted)
