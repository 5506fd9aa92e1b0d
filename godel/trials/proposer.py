"""Building the candidate of a turn, and the evidence on which it will be judged. Every axis shares this."""

import json

from godel.arrays import pack
from godel.axes.refit import REFIT
from godel.axes.turn import Turn
from godel.corpus.terms import terms_of
from godel.judges.evidence import Evidence, Goals, Structure
from godel.parts.crossfit import CrossFit, cross_fit, prepare, readings_of
from godel.parts.dataset import Dataset, hints_of
from godel.parts.decisions import Decisions
from godel.parts.part import Job, parts_of
from godel.parts.pretrained.language import looks_english
from godel.parts.runner import Runner
from godel.parts.workbench import Workbench
from godel.runtime.blocks import share_prototypes
from godel.runtime.model import Model
from godel.runtime.variant import Variant
from godel.settings import Settings
from godel.store import Store
from godel.store.tables.examples import Example, training_examples
from godel.store.tables.routes import all_routes
from godel.store.tables.state import corpus_state
from godel.trials import measure
from godel.trials.budget import body_for, tested_axes
from godel.trials.goals import replay_goals
from godel.trials.pending import find_pending
from godel.trials.program_trial import propose_program
from godel.trials.surprises import surprising
from godel.trials.trial import Trial


def propose(store: Store, settings: Settings, turn: Turn, runner: Runner) -> Trial:
    if not turn.fits:
        return propose_program(store, settings, turn)
    return _Proposer(Workbench(store, runner), settings, turn).trial()


class _Proposer:
    def __init__(self, bench: Workbench, settings: Settings, turn: Turn) -> None:
        self._bench, self._settings, self._turn = bench, settings, turn
        self._recipe, self._parts = turn.proposal.recipe, parts_of(turn.proposal.recipe)
        self._parent = bench.store.artefacts.variant(turn.parent) if turn.parent else None
        self._before = Model(self._parent, bench.read) if self._parent else None
        self._terms = terms_of(bench.store.db, settings)
        self._is_refit = turn.axis == REFIT
        pending = find_pending(bench.store) if turn.pending else None
        self._bets = pending.bets if pending else None
        self._base = bench.store.artefacts.variant(pending.variant) if pending else self._parent

    def trial(self) -> Trial:
        bench, parent, turn = self._bench, self._parent, self._turn
        with bench.store.reading():
            revision = corpus_state(bench.store.db).revision
            corpus, hints = training_examples(bench.store.db), hints_of(all_routes(bench.store.db).values())
            pool = [request for part in self._parts for request in part.unlabelled(bench.store.db)]
        examples = self._choose(corpus)
        held = tuple(sorted({e.id for e in corpus} - {e.id for e in examples}))
        if parent and not self._is_refit:
            revision, held, hints = parent.corpus_revision, parent.held, json.loads(bench.read(parent.hints))
        data = Dataset.of(examples, hints, [request.text for request in pool])
        job = Job(bench, self._settings, turn.key, self._base, examples, pool, data, turn.panel, turn.proposal.program)
        prepared = prepare(self._recipe, job)
        readings = readings_of(prepared)
        fitted = cross_fit(self._recipe, examples, data, readings, bench.runner, bench.store.cache)
        decisions, weights, blocks = bench.draft(fitted.decisions.encoded()), fitted.weights, None
        if self._base:
            weights, blocks = share_prototypes(weights, self._base.prototype_blocks or (), bench.read, bench.draft)
        variant = Variant(
            parent=turn.parent,
            recipe=self._recipe,
            stages=tuple(part.kind for part in self._parts if part.serves),
            saved={kind: one.saved for kind, one in prepared.items()},
            programs=parent.programs if parent else (),
            looks_english=looks_english(
                bench.read(prepared["encoder"].saved.serving[0]["tokenizer"]), data.texts[: len(examples)]
            ),
            hints=bench.draft(json.dumps(hints).encode()),
            weights=bench.draft(pack(weights)),
            prototype_blocks=blocks,
            decisions=decisions,
            first_decisions=parent.first_decisions if parent and self._is_refit else decisions,
            corpus_revision=revision,
            held=held,
            last_request=pool[-1].id if pool else None,
            body=body_for({e.family for e in examples if e.scored}, parent.body if parent else None, tested_axes()),
            search=body_for({e.family for e in examples}, parent.search if parent else None),
        )
        bench.draft(variant.encoded())
        evidence, program = self._evidence(variant, fitted, dimensions=readings[-1]["encoder"].shape[1]), None
        for part in self._parts:
            if (own := prepared.get(part.kind)) and own.on_trial:
                found, program = part.evidence(job, own, fitted.choices), own.on_trial
                evidence = evidence.but(**{name: getattr(found, name) for name in found.model_fields_set})
        summary = fitted.decisions.summary()
        return Trial(
            turn=turn, variant=variant, artefacts=bench.drafts, evidence=evidence, summary=summary, program=program
        )

    def _choose(self, corpus: list[Example]) -> list[Example]:
        """A refit takes the corpus as edited. Other axes take what the router in force was fitted on."""
        if self._before is None:
            return corpus
        fitted = self._decisions(self._before.variant.decisions)
        if self._is_refit:
            held = surprising(self._bench, self._terms, self._before, fitted, corpus)
            return [example for example in corpus if example.id not in held]
        known = set(fitted.example.tolist())
        return [example for example in corpus if example.id in known]

    def _evidence(self, variant: Variant, fitted: CrossFit, dimensions: int) -> Evidence:
        after = Model(variant, self._bench.read, reuse=self._before)
        structure = Structure(
            tensors=measure.tensors(after, self._parts, dimensions, self._bench.read),
            finite_logits=fitted.finite,
            confident_before=0,
            confident_after=int(fitted.decisions.confident.sum()),
        )
        evidence = Evidence(
            structure=structure, cost=measure.cost(after, self._parts, self._bench.read), limits=self._settings.limits
        )
        if self._before is None:
            return evidence
        in_force = self._decisions(self._before.variant.decisions)
        first = self._decisions(variant.first_decisions) if self._is_refit else None
        return evidence.but(
            level=self._turn.level,
            bets=self._bets,
            pairs=measure.pair(in_force, fitted.decisions),
            first_pairs=first and measure.pair(first, fitted.decisions),
            goals=Goals(
                replays=replay_goals(self._bench, self._terms, self._before, after),
                curiosity_has_veto=not self._is_refit,
            ),
            structure=structure.but(confident_before=int(in_force.confident.sum())),
        )

    def _decisions(self, digest: str) -> Decisions:
        return Decisions.decode(self._bench.read(digest))
