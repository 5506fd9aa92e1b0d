"""The rows of a refit, and the evidence that tells new knowledge from damage."""

from collections.abc import Collection

import numpy as np

from godel.arrays import Array
from godel.corpus.imports import examples_with
from godel.judges.evidence import Clashes, Evidence, Pairs, Silence
from godel.parts.decisions import Decisions
from godel.parts.workbench import Workbench
from godel.runtime.decide import weigh
from godel.runtime.model import Model
from godel.runtime.route import NO_ROUTE
from godel.runtime.terms import Answers, Terms
from godel.store.tables.audits import AUDIT_ROWS_FOR_THRESHOLDS
from godel.store.tables.claims import claims_on
from godel.store.tables.examples import Example, Origin, exact_answers
from godel.store.tables.imports import all_imports
from godel.store.tables.questions import reviewed_examples
from godel.trials.clashes import Brought, clashes
from godel.trials.comparison import Comparison
from godel.trials.strangers import none_rows, scattered_rows, written_strangers
from godel.trials.surprises import surprising

_ACCURACY_OF_A_REAL_ROUTE = 0.5
_MANY_WITHDRAWN = 5
_TEXTS_AT_ONCE = 2000


class Refit:
    """It reads the corpus when it is made, which is to be inside one transaction."""

    def __init__(self, bench: Workbench, terms: Terms, before: Model, imports: Collection[int]) -> None:
        db, self._bench, self._terms, self._before, self._imports = bench.store.db, bench, terms, before, imports
        self._fitted = Decisions.decode(bench.read(before.variant.decisions))
        self._corpus, claims = examples_with(db, imports), claims_on(db, None)
        accepted = {one.number: one for one in all_imports(db) if one.accepted}
        self._accepted = set(accepted)
        self._claimed = {(claim.text, claim.route) for claim in claims}
        self._overruled = {c.text for c in claims if c.stands and (c.replaces or c.number in accepted)}
        self._import_of = {claim.id: claim.number for claim in claims}
        self._meant = {number for number in imports if number in accepted}
        known = self._pairs_of(self._fitted)
        self._new = [example for example in self._corpus if (example.text_id, example.route) not in known]
        self._dropped = known - {(example.text_id, example.route) for example in self._corpus}
        # A router that learned from rows which the user has taken back is no standard for one that may not.
        withdrawn = [route for _, route in known - self._claimed]
        self._lost_routes = len(withdrawn) >= _MANY_WITHDRAWN
        self._lost_rows = sum(route >= 0 for route in withdrawn) >= _MANY_WITHDRAWN or any(
            accepted[number].sync for number in self._meant
        )
        self._vouched = self._vouched_for()

    @property
    def starts_anew(self) -> bool:
        """Whether the user has changed what is true, so that later drift counts from this fit."""
        return self._lost_rows or bool(self._meant)

    def choose(self) -> tuple[list[Example], tuple[int, ...]]:
        """The examples to fit, and the ids of those that are held for review. A held label replaces none."""
        answers, marks = [], []
        for start in range(0, len(self._new), _TEXTS_AT_ONCE):
            some = self._new[start : start + _TEXTS_AT_ONCE]
            vectors = self._bench.stored_vectors(self._before.variant.encoders, some)
            weighed = weigh(self._before, self._terms, [example.text for example in some], vectors)
            answers.append(weighed.answers)
            marks += surprising(some, weighed, self._fitted.labels(self._terms)).tolist()
        self._answers = Answers(*map(np.concatenate, zip(*answers, strict=True))) if answers else _NO_ANSWERS
        held = {e.id: e for e, mark in zip(self._new, marks, strict=True) if mark and e.id not in self._vouched}
        without = {(example.text_id, example.route) for example in held.values()}
        if {text for text, _ in without} & {text for text, _ in self._dropped}:
            return examples_with(self._bench.store.db, self._imports, without), tuple(held)
        return [example for example in self._corpus if example.id not in held], tuple(held)

    def evidence(self, after: Model, decisions: Decisions, examples: list[Example]) -> Evidence:
        first = Decisions.decode(self._bench.read(self._before.variant.first_decisions))
        references = [self._fitted, self._fitted if self.starts_anew else first]
        old, oldest = (self._old_rows(reference, decisions) for reference in references)
        new, scored = self._new_rows(decisions)
        meant = {e.route for e in self._new if self._import_of[e.id] in self._meant}
        written = written_strangers(self._bench, self._terms, self._before, after, meant)
        brought = self._brought()
        strays = [e for e, route in zip(brought.examples, brought.answers.route, strict=True) if e.route and not route]
        audited = {example.text_id for example in examples if example.draws}
        is_live = sum(example.draws for example in examples) >= AUDIT_ROWS_FOR_THRESHOLDS
        return Evidence(
            pairs=self._ranked(self._unmeant(old, meant), references[0], decisions),
            first_pairs=self._ranked(self._unmeant(oldest, meant), references[1], decisions),
            new_pairs=new.take(scored).served(),
            silences=[
                self._silence(rows, reference, decisions, audited if is_live else None)
                for rows, reference in zip((old, oldest), references, strict=True)
            ],
            strangers=[
                none_rows([self._unmeant(old, meant), new.take(scored)]),
                *([] if self._lost_routes else written),
                scattered_rows(self._bench, self._before, strays),
            ],
            clashes=self._clashes(brought, old, decisions),
        )

    def _brought(self) -> Brought:
        """What the imports on trial say that the user has not vouched for."""
        on_trial = set(self._imports) - self._meant
        rows = [at for at, e in enumerate(self._new) if self._import_of[e.id] in on_trial and e.id not in self._vouched]
        return Brought([self._new[at] for at in rows], Answers(*(column[rows] for column in self._answers)))

    def _clashes(self, brought: Brought, old: Comparison, after: Decisions) -> Clashes:
        if not set(self._imports) - self._meant:
            return Clashes()
        texts = {example.text_id for example in self._corpus}
        removed = sum(one in self._claimed and one[0] not in texts for one in self._dropped)
        found = clashes(brought, old, after, known=self._fitted.labels(self._terms))
        return found.but(removed=removed, examples=len(self._fitted.example))

    def _pairs_of(self, decisions: Decisions) -> set[tuple[int, int]]:
        return set(zip(decisions.text.tolist(), decisions.labels(self._terms).tolist(), strict=True))

    def _vouched_for(self) -> set[int]:
        """New examples that the user has spoken for, or that come back because a later import went."""
        db, new = self._bench.store.db, self._new
        exact, reviewed = exact_answers(db, (example.text_id for example in new)), reviewed_examples(db)
        newest, held = int(self._fitted.example.max()), set(self._before.variant.held)
        return {
            e.id
            for e in new
            if e.id in reviewed
            or exact.get(e.text_id) == e.route
            or e.origin == Origin.DEFINITION
            or self._import_of[e.id] in self._accepted
            or (e.id < newest and e.id not in held and self._import_of[e.id] not in self._imports)
        }

    def _old_rows(self, reference: Decisions, after: Decisions) -> Comparison:
        """Under the labels that it was fitted on. To relabel one in a file does not take it out of the evidence."""
        rows, standing = Comparison.out_of_fold(reference, after, self._terms), self._pairs_of(after)
        pairs = zip(rows.text.tolist(), rows.label.tolist(), strict=True)
        stays = [one in standing or (one in self._claimed and one[0] not in self._overruled) for one in pairs]
        return rows.take(np.array(stays, dtype=bool) & (not self._lost_rows))

    def _unmeant(self, rows: Comparison, meant: set[int]) -> Comparison:
        """Without what an accepted import does to the routes that it adds to or takes from."""
        if not self._meant:
            return rows
        touched = [*meant, *{route for _, route in self._dropped}]
        return rows.take(~np.isin(rows.after.best, list(meant)) & ~np.isin(rows.label, touched))

    def _new_rows(self, after: Decisions) -> tuple[Comparison, Array]:
        """As the router in force answers them, and the candidate out of fold. Also marks those that are scored."""
        _, at_new, at_after = np.intersect1d([e.id for e in self._new], after.example, return_indices=True)
        rows, before = after.take(at_after), Answers(*(column[at_new] for column in self._answers))
        comparison = Comparison(rows.text, rows.family, rows.label, before, rows.answers(self._terms))
        return comparison, rows.scored & ~np.isin(rows.text, self._fitted.text)

    def _ranked(self, rows: Comparison, reference: Decisions, after: Decisions) -> Pairs:
        """More routes make the old rows harder, which is no drift: counting it would bar a corpus from growing.

        A new route made of stray texts cannot answer its own examples, and what it takes does count.
        """
        new = np.setdiff1d(after.label, [NO_ROUTE, *np.unique(reference.labels(self._terms))]).tolist()
        real = [
            route for route in new if (after.best[after.label == route] == route).mean() >= _ACCURACY_OF_A_REAL_ROUTE
        ]
        taken = np.isin(rows.after.best, real) & (rows.label != NO_ROUTE)
        return rows.take(~taken).ranked().but(taken_by_new_routes=int(taken.sum()))

    def _silence(self, rows: Comparison, reference: Decisions, after: Decisions, audited: set[int] | None) -> Silence:
        """Where audit rows set the thresholds, only they can speak against them."""
        counts = (rows.label != NO_ROUTE) & (not self._meant)
        rows = rows.take(counts if audited is None else counts & np.isin(rows.text, list(audited)))
        before, now, label = rows.before, rows.after, rows.label
        is_new_none = (after.label == NO_ROUTE) & ~np.isin(after.text, reference.text)
        return Silence(
            families=len(np.unique(rows.family)),
            lost=rows.families((before.route == label) & (now.route == NO_ROUTE) & (now.best == label)),
            regained=rows.families((before.route == NO_ROUTE) & (before.best == label) & (now.route == label)),
            spared=rows.families((before.route != NO_ROUTE) & (before.route != label) & (now.route == NO_ROUTE)),
            rightly_refused=len(np.unique(after.family[is_new_none & (after.answers(self._terms).route == NO_ROUTE)])),
        )


_NO_ANSWERS = Answers(*np.zeros((len(Answers._fields), 0), dtype=int))
