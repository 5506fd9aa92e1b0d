"""The written core: reused where the recipe allows, else written once without each fold."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from godel.arrays import Array, Arrays
from godel.judges.evidence import Evidence, Votes
from godel.parts.crossfit import nested_answers, prepare, readings_of
from godel.parts.dataset import FITS, Dataset
from godel.parts.part import Job, Part, Prepared
from godel.programs.composer import compose
from godel.programs.mistakes import Answered
from godel.programs.rehearsal import collect_votes, runs_of_votes
from godel.runtime.stages.core import NO_VOTE, as_columns, columns_by_name
from godel.runtime.variant import Saved, Variant
from godel.sandbox.program import Author, Program
from godel.store.tables.routes import all_routes


class Core(Part):
    kind = "core"

    author: Author
    search: int
    """The search in which it was written. Refits reuse it."""
    submitted: str | None = None
    """The digest of a person's source."""
    consulted: bool
    """If not, it is kept but inert."""

    @property
    def serves(self) -> bool:
        return self.consulted

    def prepare(self, job: Job) -> Prepared:
        cores = self._written(job)
        *by_fold, final = digests = [job.bench.draft(core.encoded()) for core in cores]
        saved = Saved(serving=(final,), by_fold=tuple(by_fold), artefacts=tuple(sorted(set(digests))))
        votes = _out_of_fold_votes(cores[:-1] if self.consulted else [], job.data)
        return Prepared(saved, [{self.kind: votes}], cores[-1] if "independent" in job.panel else None)

    def evidence(self, job: Job, prepared: Prepared, choices: Arrays) -> Evidence:
        """What the core that would serve does on every example."""
        core, texts = prepared.on_trial, job.data.texts[: len(job.examples)]
        assert core is not None
        columns = columns_by_name(core, job.data.routes)
        first, second = (collect_votes(core, texts, tuple(columns), second=second) for second in (False, True))
        votes = as_columns(first, columns)
        cast = votes != NO_VOTE
        unlike = int((votes != choices["word"])[cast].sum())
        counted = Votes(texts=len(texts), cast=int(cast.sum()), unlike_word_counter=unlike)
        return Evidence(runs=runs_of_votes(first, second), votes=counted)

    def _written(self, job: Job) -> list[Program]:
        """One for each of `FITS`."""
        bench, base = job.bench, job.base
        assert base is not None
        if job.submitted:
            return [job.submitted] * len(FITS)
        if self.kind in base.recipe and Core(**base.recipe[self.kind]).but(consulted=self.consulted) == self:
            saved = base.saved[self.kind]
            return [Program.decode(bench.read(core)) for core in (*saved.by_fold, *saved.serving)]
        routes = {route.name: id for id, route in all_routes(bench.store.db).items()}
        name = "composed" if self.author == "godel" else "written"
        blank = Program(kind="core", name=name, source="", author=self.author, routes=routes)
        shown = _answered(job, base, {id: name for name, id in routes.items()})
        if self.author == "godel":
            sources = list(bench.runner.map("composing", compose, [(rows,) for rows in shown]))
        else:
            from godel.programs.writers import write_core

            sources = [write_core(job.settings.writer, blank, rows) for rows in shown]
        return [blank.but(source=source) for source in sources]


def _answered(job: Job, base: Variant, names: dict[int, str]) -> list[list[Answered]]:
    """For each of `FITS`, the examples that its writer may see."""
    # Deep adapters have seen the very rows whose mistakes are wanted.
    recipe, data = base.recipe.but(encoder={"deep": None}, traffic=None, core=None), replace(job.data, pool=())
    readings = readings_of(prepare(recipe, replace(job, pool=(), data=data)))[-1]
    nested = nested_answers(recipe, data, readings, job.bench.runner)
    # The last writer may see every row, so any fit that held a row out can answer it.
    rows = np.arange(len(job.examples))
    nested.append(np.array(nested)[(data.folds[rows] + 1) % len(nested), rows])
    return [
        [
            Answered(example.text, names.get(example.route), names.get(answer), example.family)
            for example, answer in zip(job.examples, answers.tolist(), strict=False)
            if example.fold != fold
        ]
        for fold, answers in zip(FITS, nested, strict=True)
    ]


def _out_of_fold_votes(by_fold: Sequence[Program], data: Dataset) -> Array:
    votes = np.full(len(data.all_texts), NO_VOTE)
    for fold, core in enumerate(by_fold):
        rows, columns = np.flatnonzero(data.folds == fold), columns_by_name(core, data.routes)
        votes[rows] = as_columns(collect_votes(core, data.texts_at(rows), tuple(columns)), columns)
    return votes
