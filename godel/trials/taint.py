"""Which artefacts hold something of a text that was erased."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress

from godel.arrays import unpack
from godel.errors import BadInput
from godel.masking import Censor
from godel.parts.decisions import Decisions
from godel.runtime.stages.counters import word_features
from godel.runtime.variant import Variant
from godel.sandbox.program import Program
from godel.store import Store
from godel.store.retired import Retired, adapters_of, programs_of
from godel.store.tables.pending import pending_row
from godel.store.tables.routes import all_routes
from godel.store.tables.texts import text_ids
from godel.store.tables.traffic import has_every_request


class Taint:
    """To be made inside the transaction that erased."""

    def __init__(self, store: Store) -> None:
        self._store, self._texts, lines = store, text_ids(store.db), store.ledger.lines()
        pending = pending_row(store.db)
        digests = dict.fromkeys([*(line.variant for line in lines if line.moves_head), *(pending or ())[1:2]])
        self._retired, self._variants = Retired(lines), list[Variant]()
        for digest in digests:
            with suppress(BadInput):  # Then no artefact can be deleted, which the sweep reports.
                self._variants.append(store.artefacts.variant(digest))

    def quoting(self, censor: Censor, holds: Callable[[Program], bool]) -> set[str]:
        """Hints and programs."""
        read, kept = self._store.artefacts.get, set[str]().union(*map(self._retired.kept_of, self._variants))

        names = {route.spoken_name() for route in all_routes(self._store.db).values()}  # Every fit has these.

        def quotes(digest: str) -> bool:
            return any(text not in names and censor.mask(text) != text for text, _ in json.loads(read(digest)))

        hints = _those({variant.hints for variant in self._variants} & kept, quotes)
        programs = set[str]().union(*map(programs_of, self._variants)) & kept
        return {*hints, *_those(programs, lambda digest: holds(Program.decode(read(digest))))}

    def of(self, censor: Censor, holds: Callable[[Program], bool], *, in_arguments: bool = False) -> set[str]:
        """Those, the variants that were fitted on a text that is gone, and the deep adapters that learned one.

        No variant records the values and schemas that it saw, so what was found `in_arguments` taints them all.
        """
        found, seen, retired = self.quoting(censor, holds), set[str](), self._retired
        hints = found & {variant.hints for variant in self._variants}
        for variant in self._variants:
            is_live, new_adapters = variant.digest not in retired.variants, adapters_of(variant) - seen
            seen |= new_adapters
            if not is_live and not new_adapters:
                continue
            lost_rows = self._lost_rows(variant)
            found |= new_adapters if lost_rows or hints else set()
            # A variant shares prototypes with its parent, even those that it has no use for.
            if is_live and (
                in_arguments or lost_rows or self._lost_requests(variant) or {variant.parent, variant.hints} & found
            ):
                found.add(variant.digest)
        return found

    def has_counted(self, text: str) -> bool:
        """Whether a variant was fitted on texts that are gone, and counted every word of this one."""
        for variant in self._variants:
            if variant.digest not in self._retired.variants and (self._lost_rows(variant) or variant.last_request):
                with suppress(BadInput):
                    counted = unpack(self._store.artefacts.get(variant.weights))["word.keys"]
                    if word_features(text) <= set(counted.tolist()):
                        return True
        return False

    def _lost_rows(self, variant: Variant) -> bool:
        try:
            fitted = Decisions.decode(self._store.artefacts.get(variant.decisions))
        except BadInput:
            return True
        return not self._texts.issuperset(fitted.text.tolist())

    def _lost_requests(self, variant: Variant) -> bool:
        return bool(variant.last_request) and not has_every_request(self._store.db, variant.last_request or 0)


def _those(digests: set[str], holds: Callable[[str], bool]) -> Iterator[str]:
    for digest in digests:
        with suppress(BadInput):
            if holds(digest):
                yield digest
