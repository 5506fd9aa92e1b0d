"""Building the candidate of a turn, and the evidence on which it will be judged. Every axis shares this."""

import json
from collections.abc import Sequence
from dataclasses import replace

from godel.arrays import pack
from godel.axes.refit import REFIT
from godel.axes.turn import Turn
from godel.corpus.terms import terms_of
from godel.corpus.values import values_of_files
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
from godel.runtime.terms import Terms
from godel.runtime.variant import EncoderRecord, Variant
from godel.runtime.vocabulary import is_multilingual
from godel.runtime.windows import load_tokenizer
from godel.settings import Cost, Settings
from godel.store import Store
from godel.store.lines import FORGET
from godel.store.tables.erasure import erasures, tainted
from godel.store.tables.examples import Example, training_examples
from godel.store.tables.routes import all_routes
from godel.store.tables.state import corpus_state
from godel.trials import measure
from godel.trials.budget import body_for, tested_axes
from godel.trials.comparison import Comparison
from godel.trials.fitted_rows import fitted_examples
from godel.trials.goals import replay_goals
from godel.trials.pending import find_pending
from godel.trials.program_trial import propose_program
from godel.trials.refit import Refit
from godel.trials.stand_in import StandIn
from godel.trials.strangers import none_rows, written_strangers
from godel.trials.trial import Trial


def propose(store: Store, settings: Settings, turn: Turn, runner: Runner) -> Trial:
    erased = erasures(store.db)
    if not turn.fits:
        return propose_program(store, settings, turn).but(erasures=erased)
    store.cache.begin_fit()
    return _Proposer(Workbench(store, runner), settings, turn).trial().but(erasures=erased)


class _Proposer:
    def __init__(self, bench: Workbench, settings: Settings, turn: Turn) -> None:
        self._bench, self._settings, self._turn, store = bench, settings, turn, bench.store
        self._recipe, self._parts = turn.proposal.recipe, parts_of(turn.proposal.recipe)
        self._parent = store.artefacts.variant(turn.parent) if turn.parent else None
        self._stand_in = StandIn(store, turn, self._parent) if self._parent and turn.axis == FORGET else None
        self._before = Model(self._parent, bench.read) if self._parent and not self._stand_in else None
        self._is_refit = turn.axis == REFIT or turn.proposal.requests is not None
        pending = find_pending(store) if turn.pending else None
        self._bets = pending.bets if pending else None
        self._base = store.artefacts.variant(pending.variant) if pending else self._parent
        if self._stand_in:
            self._base = self._stand_in.base()
        elif pending and self._base and pending.variant in tainted(store.db):
            self._base = self._base.but(prototype_blocks=None)

    def trial(self) -> Trial:
        bench, parent, turn, db = self._bench, self._parent, self._turn, self._bench.store.db
        with bench.store.reading():
            terms, refit, held = terms_of(db, self._settings), None, parent.held if parent else ()
            revision, hints = corpus_state(db).revision, hints_of(all_routes(db).values())
            fitted_terms = replace(terms, known=values_of_files(db))
            requests = turn.proposal.requests or (parent.requests if parent else None)
            pool = [request for part in self._parts for request in part.unlabelled(db, requests)]
            if self._before and self._is_refit:
                refit = Refit(bench, terms, self._before, turn.proposal.imports)
            elif parent:  # Other axes take what the router in force was fitted on.
                revision = parent.corpus_revision
                hints = self._stand_in.hints() if self._stand_in else json.loads(bench.read(parent.hints))
                examples = fitted_examples(db, Decisions.decode(bench.read(parent.decisions)), terms)
            else:
                examples = training_examples(db)
        if refit:
            examples, held = refit.choose()
        data = Dataset.of(examples, hints, [request.text for request in pool], fitted_terms)
        self._parts = parts_of(self._recipe, data)
        job = Job(bench, self._settings, turn.key, self._base, examples, pool, data, turn.panel, turn.proposal.program)
        prepared = prepare(self._recipe, job)
        readings = readings_of(prepared)
        fitted = cross_fit(self._recipe, examples, data, readings, bench.runner, bench.store.cache)
        decisions, weights, blocks = bench.draft(fitted.decisions.encoded()), fitted.weights, None
        if self._base:
            weights, blocks = share_prototypes(weights, self._base.prototype_blocks or (), bench.read, bench.draft)
        english, limits = self._language(EncoderRecord.model_validate(prepared["encoder"].saved.serving[0]), examples)
        variant = Variant(
            parent=turn.parent,
            recipe=self._recipe,
            stages=tuple(part.kind for part in self._parts if part.serves),
            saved={kind: one.saved for kind, one in prepared.items()},
            programs=parent.programs if parent else (),
            looks_english=english,
            hints=bench.draft(json.dumps(hints).encode()),
            weights=bench.draft(pack(weights)),
            prototype_blocks=blocks,
            decisions=decisions,
            first_decisions=parent.first_decisions if parent and refit and not refit.starts_anew else decisions,
            corpus_revision=revision,
            held=held,
            requests=requests,
            last_request=pool[-1].id if pool else None,
            body=body_for({e.family for e in examples if e.scored}, parent.body if parent else None, tested_axes()),
            search=body_for({e.family for e in examples}, parent.search if parent else None),
        )
        if self._stand_in:
            variant = self._stand_in.finished(variant, fitted.decisions)
        bench.draft(variant.encoded())
        after = Model(variant, bench.read, reuse=self._before)
        evidence, program = (
            self._evidence(terms, after, fitted, limits, dimensions=readings[-1]["encoder"].shape[1]),
            None,
        )
        if self._before:
            compared = refit.evidence(after, fitted.decisions, examples) if refit else self._gain(terms, after, fitted)
            evidence = evidence.plus(compared)
        for part in self._parts:
            if (own := prepared.get(part.kind)) and own.on_trial:
                evidence, program = evidence.plus(part.evidence(job, own, fitted.choices)), own.on_trial
        summary = fitted.decisions.summary(terms)
        return Trial(
            turn=turn, variant=variant, artefacts=bench.drafts, evidence=evidence, summary=summary, program=program
        )

    def _language(self, encoder: EncoderRecord, examples: Sequence[Example]) -> tuple[bool, Cost]:
        """Whether the corpus counts as English, and what its router may therefore cost."""
        tokenizer, parent, settings = load_tokenizer(self._bench.read(encoder.tokenizer)), self._parent, self._settings
        if not is_multilingual(tokenizer):
            return looks_english(examples, tokenizer), settings.limits
        # English examples that come later must not put the encoder in force over the limit, and so stop every refit.
        was_needed = parent and not parent.looks_english and parent.encoders[0].name == encoder.name
        english = not was_needed and looks_english(examples, tokenizer)
        return english, settings.limits if english else settings.limits_beyond_english

    def _evidence(self, terms: Terms, after: Model, fitted: CrossFit, limits: Cost, dimensions: int) -> Evidence:
        """What every panel needs."""
        bench, before = self._bench, self._before
        structure = Structure(
            tensors=measure.tensors(after, self._parts, dimensions, bench.read),
            finite_logits=fitted.finite,
            confident_before=int(self._in_force().answers(terms).ready.sum()) if before else 0,
            confident_after=int(fitted.decisions.answers(terms).ready.sum()),
        )
        replays = before and replay_goals(bench, terms, before, after)
        return Evidence(
            level=self._turn.level,
            goals=None if replays is None else Goals(replays=replays, curiosity_has_veto=not self._is_refit),
            structure=structure,
            cost=measure.cost(after, self._parts, bench.read),
            limits=limits,
        )

    def _gain(self, terms: Terms, after: Model, fitted: CrossFit) -> Evidence:
        """Of another recipe on the same rows."""
        assert self._before is not None
        rows = Comparison.out_of_fold(self._in_force(), fitted.decisions, terms)
        strangers = [none_rows([rows]), *written_strangers(self._bench, terms, self._before, after)]
        return Evidence(bets=self._bets, pairs=rows.served(), rankings=rows.ranked(), strangers=strangers)

    def _in_force(self) -> Decisions:
        assert self._parent is not None
        return Decisions.decode(self._bench.read(self._parent.decisions))
