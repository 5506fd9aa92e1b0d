"""A stand-in: a variant fitted again on its own rows, less what was erased. It takes in nothing that is new."""

import json

import numpy as np

from godel.axes.turn import Turn
from godel.parts.dataset import Hint, hints_of
from godel.parts.decisions import Decisions
from godel.runtime.recipe import Recipe
from godel.runtime.variant import Variant
from godel.store import Store
from godel.store.tables.examples import training_examples
from godel.store.tables.routes import all_routes
from godel.trials.edits import MANY_WITHDRAWN
from godel.trials.replacement import unusable_of


class StandIn:
    """What it takes over from the variant that it stands in for."""

    def __init__(self, store: Store, turn: Turn, old: Variant) -> None:
        self._store, self._turn, self._old, self._unusable = store, turn, old, unusable_of(store, old)

    def base(self) -> Variant:
        """With only what may be reused."""
        recipe = self._old.recipe.but(encoder={} if self._turn.keeps_adapters else {"deep": None})
        kinds = {"encoder", "core"} & self._turn.proposal.recipe.root.keys()
        return self._old.but(
            recipe=Recipe({kind: recipe[kind] for kind in kinds}),
            saved={kind: self._old.saved[kind] for kind in kinds},
            prototype_blocks=None,
        )

    def hints(self) -> list[Hint]:
        store = self._store
        is_usable = self._old.hints not in self._unusable
        hints = json.loads(store.artefacts.get(self._old.hints if is_usable else store.in_force().hints))
        current = set(hints_of(all_routes(store.db).values()))
        return [(text, route) for text, route in hints if is_usable or (text, route) in current]

    def finished(self, new: Variant, fitted: Decisions) -> Variant:
        """The error budget and the search go on. Drift counts from the same first fit, as it does after any refit."""
        old = self._old
        first = Decisions.decode(self._store.artefacts.get(old.first_decisions))
        of_routes_left = np.isin(first.label, fitted.label)
        starts_anew = (of_routes_left & ~np.isin(first.text, fitted.text)).sum() >= MANY_WITHDRAWN
        return new.but(
            programs=tuple(one for one in old.programs if one.program not in self._unusable),
            first_decisions=new.decisions if starts_anew else old.first_decisions,
            held=tuple(example.id for example in training_examples(self._store.db, old.held)),
            body=old.body,
            search=old.search,
        )
