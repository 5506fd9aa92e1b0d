"""The record of a fitted router."""

from typing import Any, Literal

from pydantic import model_validator

from godel.message import Message
from godel.runtime.format_1 import upgraded_variant
from godel.runtime.recipe import Recipe
from godel.sandbox.program import ProgramKind


class Installed(Message):
    """A skill or an application of a variant."""

    kind: ProgramKind
    name: str
    program: str
    shape: str | None = None
    """Of the episodes that it was compiled from."""
    episodes: int = 0


class EncoderRecord(Message):
    """Where an encoder came from, and the artefacts that serve it."""

    name: str
    revision: str | None = None
    source_sha256: str
    graph: str
    tokenizer: str
    pooling: Literal["mean", "first"]
    prefix: str | None = None
    """What the model expects before every text."""
    window: int | None = None
    """The most tokens that it takes, where that is fewer than godel would give it."""
    dense: str | None = None
    """The layers that follow its pooling."""
    size: int
    """Bytes of its graph."""
    arithmetic: int
    """Operations for a request of sixteen tokens."""
    trainable: bool
    """An ONNX export is not."""
    factors: str | None = None
    """The deep adapters that are folded into its graph."""
    inner_layers: tuple[str, ...] | None = None
    """Further outputs of its graph. None where no tagger reads its states."""

    def artefacts(self) -> set[str]:
        return {digest for digest in (self.graph, self.tokenizer, self.dense, self.factors) if digest}


class Body(Message):
    """A body of evidence: the span of data over which one error budget is spent."""

    number: int
    last_family: int
    axes: tuple[str, ...] = ()
    """Those among which the budget was divided when it began."""


class Saved(Message):
    """What one part keeps beside its arrays, in records of its own."""

    serving: tuple[Any, ...]
    by_fold: tuple[Any, ...] = ()
    """As made without each fold, for later trials to reuse."""
    artefacts: tuple[str, ...]
    """All that those records name."""


class Variant(Message):
    """A fitted router. Fields that hold digests name further artefacts."""

    parent: str | None = None
    recipe: Recipe
    stages: tuple[str, ...]
    """The parts that serve."""
    saved: dict[str, Saved]
    programs: tuple[Installed, ...] = ()
    looks_english: bool
    hints: str
    """The routes' names and descriptions, as they were trained on."""
    weights: str
    prototype_blocks: tuple[str, ...] | None = None
    """The rows that its prototypes are taken from. Without any, the weights hold them."""
    decisions: str
    first_decisions: str
    """The decisions of this recipe's first fit, against which drift is measured."""
    corpus_revision: int
    held: tuple[int, ...] = ()
    """Examples of that revision that were left out, for the user to review."""
    requests: int | None = None
    """How many unlabelled requests its refits may learn from, if that is more than its recipe was judged on."""
    last_request: int | None = None
    """The newest unlabelled request that it learned from."""
    body: Body
    """Of the families that are scored. Only new evidence may renew the error budget."""
    search: Body
    """Of all families. Any new data reopens the search."""

    _upgraded = model_validator(mode="before")(upgraded_variant)

    @property
    def encoders(self) -> tuple[EncoderRecord, ...]:
        return tuple(map(EncoderRecord.model_validate, self.saved["encoder"].serving))

    @property
    def fold_encoders(self) -> tuple[EncoderRecord, ...]:
        """For a deep recipe: the first encoder, as trained without each fold."""
        return tuple(map(EncoderRecord.model_validate, self.saved["encoder"].by_fold))

    @property
    def core(self) -> str | None:
        return self.saved["core"].serving[0] if "core" in self.saved else None

    def artefacts(self) -> set[str]:
        of_parts = {digest for saved in self.saved.values() for digest in saved.artefacts}
        fitted = {self.weights, *(self.prototype_blocks or ()), self.decisions, self.first_decisions}
        return {self.digest, self.hints, *fitted, *of_parts, *(installed.program for installed in self.programs)}
