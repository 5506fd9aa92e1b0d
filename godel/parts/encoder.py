"""The encoders: reused where the recipe allows, else compiled, or trained fold by fold."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from godel.arrays import Array, Arrays, unpack
from godel.judges.evidence import Tensor
from godel.parts.background import STRANGERS
from godel.parts.dataset import FITS, Dataset
from godel.parts.deep import Deep, train_deep
from godel.parts.part import Job, Part, Prepared
from godel.parts.pretrained.compile import compile_encoder
from godel.parts.pretrained.layers import with_layers
from godel.parts.pretrained.pipeline import pipeline_of
from godel.parts.pretrained.source import Source, find_source
from godel.parts.workbench import Workbench
from godel.runtime.model import Model
from godel.runtime.stage import Read
from godel.runtime.variant import EncoderRecord, Saved, Variant
from godel.settings import Cost

Records = tuple[EncoderRecord, ...]


class Encoders(Part):
    kind = "encoder"

    names: tuple[str, ...]
    deep: Deep | None = None

    def prepare(self, job: Job) -> Prepared:
        others = tuple(_plain(job.bench, name, job.base) for name in self.names[1:])
        *by_fold, first = (with_layers(one, job.bench) if job.data.has_marks else one for one in self._first(job))
        saved = Saved(
            serving=tuple(record.model_dump(exclude_none=True) for record in (first, *others)),
            by_fold=tuple(record.model_dump(exclude_none=True) for record in by_fold),
            artefacts=tuple(sorted({digest for record in (first, *others, *by_fold) for digest in record.artefacts()})),
        )
        return Prepared(saved, [{self.kind: _vectors(job, (one, *others))} for one in (*by_fold, first)])

    def check(self, model: Model, dimensions: int, read: Read) -> list[Tensor]:
        fits = _factors(model, read)
        # Every `down`, and every `up` transposed, has a row for each rank.
        joined = [np.hstack([f if name.endswith("down") else f.T for name, f in factors.items()]) for factors in fits]
        return [Tensor.of(f"deep.{at}", one, (_rank(fits), joined[-1].shape[1])) for at, one in enumerate(joined)]

    def cost(self, model: Model, read: Read) -> Cost:
        records = model.variant.encoders
        return Cost(
            rank=_rank(_factors(model, read)),
            resident_bytes=sum(record.size for record in records),
            arithmetic=sum(record.arithmetic for record in records),
        )

    def _first(self, job: Job) -> Sequence[EncoderRecord]:
        """For a deep recipe, as trained without each fold. Then the one that serves."""
        bench, base, name = job.bench, job.base, self.names[0]
        if self.deep is None:
            return [_plain(bench, name, base)]
        if base and (earlier := Encoders(**base.recipe[self.kind])).deep == self.deep and earlier.names[0] == name:
            return [*base.fold_encoders, base.encoders[0]]
        source, plain = _source(name, base), _plain(bench, name, base)
        if not plain.dense and pipeline_of(source).dense:  # An older workspace's was compiled without them.
            (plain,) = _compile(bench, [(source,)])
        frozen = _vectors(job, (plain,))
        return _compile(bench, [(source, one) for one in _train(bench, job.key, source, self.deep, job.data, frozen)])


def _vectors(job: Job, records: Records) -> Array:
    stored = job.bench.stored_vectors(records, [*job.examples, *job.pool])
    written = job.bench.vectors(records, [*job.data.texts[len(job.examples) :], *STRANGERS])
    return np.vstack([stored[: len(job.examples)], written, stored[len(job.examples) :]])


def _factors(model: Model, read: Read) -> list[Arrays]:
    """The deep adapters of each fit."""
    return [unpack(read(one.factors)) for one in (*model.variant.fold_encoders, *model.variant.encoders) if one.factors]


def _rank(fits: Sequence[Arrays]) -> int:
    return max((min(factor.shape) for factor in fits[-1].values()), default=0) if fits else 0


def _plain(bench: Workbench, name: str, base: Variant | None) -> EncoderRecord:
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
