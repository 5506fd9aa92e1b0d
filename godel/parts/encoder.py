"""The encoders of a candidate: reused where the recipe allows, else compiled, or trained fold by fold."""

from collections.abc import Sequence
from typing import Any

from godel.arrays import Array
from godel.parts.crossfit import FITS
from godel.parts.dataset import Dataset
from godel.parts.deep import train_deep
from godel.parts.pretrained.compile import compile_encoder
from godel.parts.pretrained.source import Source, find_source
from godel.parts.workbench import Workbench
from godel.runtime.recipe import Deep, Recipe
from godel.runtime.variant import EncoderRecord, Variant
from godel.store.tables.examples import Example

Records = tuple[EncoderRecord, ...]


def prepare_encoders(
    bench: Workbench, recipe: Recipe, trial: str, base: Variant | None, examples: Sequence[Example], data: Dataset
) -> tuple[Records, Records]:
    """Those that serve and, for a deep recipe, the first one as trained without each fold."""

    def plain(name: str) -> EncoderRecord:
        return plain_encoder(bench, name, base)

    first, others = recipe.encoders[0], tuple(map(plain, recipe.encoders[1:]))
    if recipe.deep is None:
        return (plain(first), *others), ()
    if base and (base.recipe.deep, base.recipe.encoders[0]) == (recipe.deep, first):
        return (base.encoders[0], *others), base.fold_encoders
    source = _source(first, base)
    factors = _train(
        bench, trial, source, recipe.deep, data, bench.dataset_vectors([plain(first)], examples, data).rows
    )
    *by_fold, final = _compile(bench, [(source, trained) for trained in factors])
    return (final, *others), tuple(by_fold)


def plain_encoder(bench: Workbench, name: str, base: Variant | None) -> EncoderRecord:
    """Without deep adapters."""
    for record in base.encoders if base else ():
        if record.name == name and not record.factors:
            return record
    return _compile(bench, [(_source(name, base),)])[0]


def _source(name: str, base: Variant | None) -> Source:
    revisions = {record.name: record.revision for record in base.encoders} if base else {}
    return find_source(name, revisions.get(name))


def _compile(bench: Workbench, calls: Sequence[tuple[Any, ...]]) -> list[EncoderRecord]:
    records = []
    for record, artefacts in bench.runner.map("preparing the encoder", compile_encoder, calls, bulky=True):
        bench.drafts |= artefacts
        records.append(record)
    return records


def _train(bench: Workbench, trial: str, source: Source, deep: Deep, data: Dataset, frozen: Array) -> list[bytes]:
    """A finished fit is saved in case the night stops. No family changes fold, so it is still valid later."""
    cache = bench.store.cache
    factors = {fold: cache.checkpoint(f"{trial} {fold}") for fold in FITS}
    missing = [fold for fold, saved in factors.items() if saved is None]
    calls = [(source, deep, data, frozen, fold) for fold in missing]
    for fold, trained in zip(missing, bench.runner.map("deep training", train_deep, calls, bulky=True), strict=True):
        cache.save_checkpoint(f"{trial} {fold}", trained)
        factors[fold] = trained
    return [trained for trained in factors.values() if trained]
