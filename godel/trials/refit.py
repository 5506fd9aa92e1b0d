"""The rows of a refit, and the evidence that tells new knowledge from damage."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

import numpy as np

from godel.arrays import Array
from godel.corpus.imports import examples_with
from godel.judges.evidence import Clashes, Evidence, Pairs, Silence
from godel.parts.decisions import Decisions
from godel.parts.workbench import Workbench
from godel.runtime.calibration import Leaning
from godel.runtime.model import Model
from godel.runtime.route import NO_ROUTE
from godel.runtime.terms import Answers, Terms
from godel.runtime.weigh import weigh
from godel.store.tables.audits import AUDIT_ROWS_FOR_THRESHOLDS
from godel.store.tables.examples import Example
from godel.store.tables.state import is_redefined_since
from godel.trials.clashes import Brought, clashes
from godel.trials.comparison import Comparison
from godel.trials.edits import Edits
from godel.trials.strangers import none_rows, scattered_rows, written_strangers
from godel.trials.surprises import surprising

_ACCURACY_OF_A_REAL_ROUTE = 0.5
_TEXTS_AT_ONCE = 2000


class Refit:
    """It reads the corpus when it is made, which is to be inside one transaction."""

    def __init__(self, bench: Workbench, terms: Terms, before: Model, imports: Collection[int]) -> None:
        self._bench, self._terms, self._before, self._imports = bench, terms, before, imports
        self._fitted = Decisions.decode(bench.read(before.variant.decisions))
        self._edits = Edits(bench.store.db, terms, self._fitted, before.variant.held, imports)
        self._is_redefined = is_redefined_since(bench.store.db, before.variant.corpus_revision)

    @property
    def starts_anew(self) -> bool:
        """Whether the user has changed what is true, so that later drift counts from this fit."""
        return self._edits.lost_rows or self._edits.is_meant or self._is_redefined

    def choose(self) -> tuple[list[Example], tuple[int, ...]]:
        """The examples to fit, and the ids of those that are held for review. A held label replaces none."""
        edits, (_, is_surprising) = self._edits, self._of_new_rows
        held = {e.id: e for e, mark in zip(edits.new, is_surprising, strict=True) if mark and e.id not in edits.vouched}
        without = {(example.text_id, example.route) for example in held.values()}
        if {text for text, _ in without} & {text for text, _ in edits.dropped}:
            return examples_with(self._bench.store.db, self._imports, without), tuple(held)
        return [example for example in edits.corpus if example.id not in held], tuple(held)

    def evidence(self, after: Model, decisions: Decisions, examples: list[Example]) -> Evidence:
        bench, edits = self._bench, self._edits
        first = self._fitted if self.starts_anew else Decisions.decode(bench.read(self._before.variant.first_decisions))
        old, oldest = (self._old_rows(reference, decisions) for reference in (self._fitted, first))
        new, brought = self._new_rows(decisions), self._brought()
        is_live = sum(example.draws for example in examples) >= AUDIT_ROWS_FOR_THRESHOLDS
        audited = {example.text_id for example in examples if example.draws} if is_live else None
        strangers = [none_rows([old, new]), scattered_rows(bench, self._before, brought.strays())]
        if not edits.lost_routes:
            strangers += written_strangers(bench, self._terms, self._before, after, edits.meant_routes)
        found = clashes(brought, self._fitted, decisions, self._terms).but(removed=edits.removed)
        return Evidence(
            pairs=self._ranked(old, self._fitted, decisions),
            first_pairs=self._ranked(oldest, first, decisions),
            new_pairs=new.served(),
            silences=[self._silence(*one, decisions, audited) for one in ((old, self._fitted), (oldest, first))],
            strangers=strangers,
            clashes=found if edits.is_in_doubt else Clashes(),
        )

    @cached_property
    def _of_new_rows(self) -> tuple[Leaning, list[bool]]:
        """What the router in force makes of them, and which labels surprise it."""
        leanings, marks = [Leaning(*np.zeros((len(Leaning._fields), 0), dtype=bool))], []
        for start in range(0, len(self._edits.new), _TEXTS_AT_ONCE):
            some = self._edits.new[start : start + _TEXTS_AT_ONCE]
            weighed = weigh(self._before, self._terms, [example.text for example in some], self._vectors(some))
            leanings.append(weighed.leaning)
            marks += surprising(some, weighed, self._fitted.labels(self._terms)).tolist()
        return Leaning(*map(np.concatenate, zip(*leanings, strict=True))), marks

    def _answers(self, terms: Terms, rows: Array) -> Answers:
        """Of the router in force, to some of the new rows."""
        return terms.apply(Leaning(*(column[rows] for column in self._of_new_rows[0])))

    def _vectors(self, examples: list[Example]) -> Array:
        return self._bench.stored_vectors(self._before.variant.encoders, examples)

    def _brought(self) -> Brought:
        new = self._edits.new
        rows = np.flatnonzero([example.id in self._edits.brought for example in new])
        return Brought([new[at] for at in rows], self._answers(self._terms.without_target(), rows))

    def _old_rows(self, reference: Decisions, after: Decisions) -> Comparison:
        """Under the labels that it was fitted on, and without what an accepted import does to the routes it touches."""
        edits, rows, standing = (
            self._edits,
            Comparison.out_of_fold(reference, after, self._terms),
            after.labelled(self._terms),
        )
        labels = zip(rows.text.tolist(), rows.label.tolist(), strict=True)
        counts = np.array([one in standing or edits.still_counts(one) for one in labels], dtype=bool)
        if edits.is_meant or self._is_redefined:  # The user's word on arguments may make whole calls harder.
            rows = rows._replace(arguments=None)
        if edits.is_meant:
            touched = [*edits.meant_routes, *{route for _, route in edits.dropped}]
            counts &= ~np.isin(rows.after.best, list(edits.meant_routes)) & ~np.isin(rows.label, touched)
        return rows.take(counts & (not edits.lost_rows))

    def _new_rows(self, after: Decisions) -> Comparison:
        """The scored ones, as the router in force answers them, and the candidate out of fold."""
        _, at_new, at_after = np.intersect1d([e.id for e in self._edits.new], after.example, return_indices=True)
        rows, before = after.take(at_after), self._answers(self._terms, at_new)
        is_fair = ~np.isin(rows.family, self._fitted.family) & ~np.isin(rows.example, self._beside_a_held_out_row())
        return Comparison(rows.text, rows.family, rows.label, before, rows.answers(self._terms)).take(
            rows.scored & is_fair
        )

    def _beside_a_held_out_row(self) -> list[int]:
        """New rows in the fold of their nearest old example: the router in force saw that, and their fit did not."""
        new, by_route, found = {example.id for example in self._edits.new}, defaultdict(list), []
        for example in self._edits.corpus:
            by_route[example.route].append(example)
        for route in {example.route for example in self._edits.new if example.scored}:
            ours, old = ([e for e in by_route[route] if (e.id in new) == is_new] for is_new in (True, False))
            if old:
                theirs = self._vectors(old)
                nearest = (old[(theirs @ vector).argmax()] for vector in self._vectors(ours))
                found += [one.id for one, other in zip(ours, nearest, strict=True) if one.fold == other.fold]
        return found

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
        counts = (rows.label != NO_ROUTE) & (not self._edits.is_meant)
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
