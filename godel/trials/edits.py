"""How the corpus differs from what the router in force was fitted on, and which of that the user vouches for."""

import sqlite3
from collections.abc import Collection

from godel.corpus.imports import examples_with
from godel.parts.decisions import Decisions
from godel.runtime.terms import Terms
from godel.store.tables.claims import claims_on
from godel.store.tables.examples import Origin, exact_answers
from godel.store.tables.imports import all_imports
from godel.store.tables.questions import reviewed_examples

MANY_WITHDRAWN = 5


class Edits:
    """To be made inside one transaction. A *label* here is a text and its route."""

    def __init__(
        self, db: sqlite3.Connection, terms: Terms, fitted: Decisions, held: Collection[int], imports: Collection[int]
    ) -> None:
        """Of the waiting imports, only `imports` count. `held` are the examples that the last refit set aside."""
        accepted, claims = {one.number: one for one in all_imports(db) if one.accepted}, claims_on(db, None)
        import_of, known = {claim.id: claim.number for claim in claims}, fitted.labelled(terms)
        meant, in_doubt = accepted.keys() & imports, set(imports) - accepted.keys()
        self.corpus = examples_with(db, imports)
        self.new = [example for example in self.corpus if (example.text_id, example.route) not in known]
        self.dropped = known - {(example.text_id, example.route) for example in self.corpus}
        self._claimed = {(claim.text, claim.route) for claim in claims}
        self._overruled = {one.text for one in claims if one.stands and (one.replaces or one.number in accepted)}

        exact, reviewed = exact_answers(db, (example.text_id for example in self.new)), reviewed_examples(db)
        newest, held = int(fitted.example.max()), set(held)
        self.vouched = {
            e.id
            for e in self.new
            if e.id in reviewed
            or exact.get(e.text_id) == e.route
            or e.origin == Origin.DEFINITION
            or import_of[e.id] in accepted
            or (e.id < newest and e.id not in held and import_of[e.id] not in imports)  # It is back, after an undo.
        }
        self.brought = {e.id for e in self.new if import_of[e.id] in in_doubt} - self.vouched
        """The new examples of imports that nobody has accepted."""
        self.is_in_doubt, self.is_meant = bool(in_doubt), bool(meant)
        self.meant_routes = {e.route for e in self.new if import_of[e.id] in meant}

        # A router that learned from what the user took back is no standard. No import may slip in on that.
        withdrawn = [] if in_doubt else [route for _, route in known - self._claimed]
        self.lost_routes = len(withdrawn) >= MANY_WITHDRAWN
        self.lost_rows = sum(route >= 0 for route in withdrawn) >= MANY_WITHDRAWN or (
            not in_doubt and any(accepted[number].sync for number in meant)
        )

    @property
    def removed(self) -> int:
        """Old labels whose texts a synced file no longer has."""
        texts = {example.text_id for example in self.corpus}
        return sum(label in self._claimed and label[0] not in texts for label in self.dropped)

    def still_counts(self, label: tuple[int, int]) -> bool:
        """For one that the corpus no longer has. To relabel a row in a file does not take it out of the evidence."""
        return label in self._claimed and label[0] not in self._overruled
