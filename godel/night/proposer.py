"""Building the candidate of a turn, and the evidence on which it will be judged. Every axis shares this."""

from collections.abc import Sequence

import numpy as np

from godel.arrays import pack
from godel.corpus.examples import Example, training_examples
from godel.corpus.routes import all_routes
from godel.corpus.state import corpus_state
from godel.judges.evidence import Evidence, Goals, Structure
from godel.messages import EncoderRecord, Turn, Variant
from godel.night import measure
from godel.night.budget import body_for
from godel.night.goals import replay_goals
from godel.night.held import surprising
from godel.night.trial import Trial
from godel.night.workbench import Workbench
from godel.router.model import Model
from godel.settings import Settings
from godel.store import Store
from godel.training.background import BACKGROUND
from godel.training.crossfit import FITS, CrossFit, cross_fit
from godel.training.dataset import Dataset
from godel.training.decisions import Decisions
from godel.training.fold import Vectors
from godel.training.runner import Runner


def propose(store: Store, settings: Settings, turn: Turn, runner: Runner) -> Trial:
    return _Proposer(Workbench(store, runner), settings, turn).trial()


class _Proposer:
    def __init__(self, bench: Workbench, settings: Settings, turn: Turn) -> None:
        self._bench, self._settings, self._turn = bench, settings, turn
        self._recipe = turn.proposal.recipe
        self._parent = bench.store.artefacts.variant(turn.parent) if turn.parent else None
        self._before = Model(self._parent, bench.read) if self._parent else None
        self._is_refit = turn.axis == "refit"

    def trial(self) -> Trial:
        bench, parent = self._bench, self._parent
        with bench.store.reading():
            revision = corpus_state(bench.store.db).revision
            corpus, routes = training_examples(bench.store.db), all_routes(bench.store.db)
        examples = self._choose(corpus)
        held = tuple(sorted({e.id for e in corpus} - {e.id for e in examples}))
        if parent and not self._is_refit:
            revision, held = parent.corpus_revision, parent.held
        encoders = self._encoders()
        data = Dataset.of(examples, routes.values())
        vectors = self._vectors(encoders, examples, data)
        fitted = cross_fit(self._recipe, examples, data, [vectors] * len(FITS), bench.runner)

        decisions = bench.draft(fitted.decisions.encoded())
        families = {example.family for example in examples}
        variant = Variant(
            parent=self._turn.parent,
            recipe=self._recipe,
            encoders=encoders,
            weights=bench.draft(pack(fitted.weights)),
            decisions=decisions,
            first_decisions=parent.first_decisions if parent and self._is_refit else decisions,
            corpus_revision=revision,
            held=held,
            body=body_for(families, parent.body if parent else None),
        )
        bench.draft(variant.encoded())
        return Trial(
            turn=self._turn,
            variant=variant,
            artefacts=bench.drafts,
            evidence=self._evidence(variant, fitted, dimensions=vectors.rows.shape[1]),
            summary=fitted.decisions.summary(),
        )

    def _choose(self, corpus: list[Example]) -> list[Example]:
        """A refit takes the corpus as edited. Other axes take what the router in force was fitted on."""
        if self._before is None:
            return corpus
        fitted = self._decisions(self._before.variant.decisions)
        if self._is_refit:
            held = surprising(self._bench, self._before, fitted, corpus)
            return [example for example in corpus if example.id not in held]
        known = set(fitted.example.tolist())
        return [example for example in corpus if example.id in known]

    def _encoders(self) -> tuple[EncoderRecord, ...]:
        in_force = {record.name: record for record in self._parent.encoders} if self._parent else {}
        return tuple(in_force.get(name) or self._bench.compile(name) for name in self._recipe.encoders)

    def _vectors(self, encoders: Sequence[EncoderRecord], examples: list[Example], data: Dataset) -> Vectors:
        stored = self._bench.stored_vectors(encoders, [e.text_id for e in examples], data.texts[: len(examples)])
        written = self._bench.vectors(encoders, [*data.texts[len(examples) :], *BACKGROUND])
        return Vectors(np.vstack([stored, written[: -len(BACKGROUND)]]), written[-len(BACKGROUND) :])

    def _evidence(self, variant: Variant, fitted: CrossFit, dimensions: int) -> Evidence:
        after = Model(variant, self._bench.read, reuse=self._before)
        structure = Structure(
            tensors=measure.tensors(after, dimensions),
            finite_logits=fitted.finite,
            confident_before=0,
            confident_after=int(fitted.decisions.confident.sum()),
        )
        evidence = Evidence(structure=structure, cost=measure.cost(after), limits=self._settings.limits)
        if self._before is None:
            return evidence
        in_force = self._decisions(self._before.variant.decisions)
        first = self._decisions(variant.first_decisions) if self._is_refit else None
        return evidence.but(
            level=self._turn.level,
            pairs=measure.pair(in_force, fitted.decisions),
            first_pairs=first and measure.pair(first, fitted.decisions),
            goals=Goals(replays=replay_goals(self._bench, self._before, after), curiosity_has_veto=not self._is_refit),
            structure=structure.but(confident_before=int(in_force.confident.sum())),
        )

    def _decisions(self, digest: str) -> Decisions:
        return Decisions.decode(self._bench.read(digest))
