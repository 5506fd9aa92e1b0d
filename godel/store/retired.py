"""Variants that were fitted on an erased text. Their recipes stay, and what was fitted does not."""

from collections.abc import Iterable

from godel.runtime.variant import Variant
from godel.store.lines import LedgerLine


class Retired:
    def __init__(self, lines: Iterable[LedgerLine]) -> None:
        self.variants, self.erased = set[str](), set[str]()
        for line in lines:
            self.variants.update(line.retired)
            self.erased.update(line.erased)
            if line.moves_head and line.outcome != "rolled_back":  # The same rows gave the same variant again.
                self.variants.discard(line.variant)

    def kept_of(self, variant: Variant) -> set[str]:
        return variant.artefacts() - self.erased if variant.digest in self.variants else variant.artefacts()


def programs_of(variant: Variant) -> set[str]:
    return {installed.program for installed in variant.programs} | cores_of(variant)


def cores_of(variant: Variant) -> set[str]:
    return set(variant.saved["core"].artefacts) if "core" in variant.saved else set()


def adapters_of(variant: Variant) -> set[str]:
    records = (*variant.encoders, *variant.fold_encoders)
    return {digest for record in records if record.factors for digest in (record.factors, record.graph)}


def fitted_of(variant: Variant) -> set[str]:
    """All but what is known to hold no feature, so that a new part's artefacts count too."""
    plain = {variant.digest, variant.decisions, variant.first_decisions, variant.hints}
    return variant.artefacts() - plain - programs_of(variant) - set(variant.saved["encoder"].artefacts)
