"""The frozen records that actors exchange and that the ledger keeps."""

import hashlib
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue

NO_ROUTE = 0
"""The route id of *none*. Real routes count from 1."""

RuleName = Literal["blend", "probe", "majority", "lexical"]
ProgramKind = Literal["skill", "core", "app"]
Author = Literal["godel", "model", "person"]
Outcome = Literal["adopted", "refused", "pending", "rolled_back"]


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def short(digest: str) -> str:
    """The form of a digest that users see."""
    return digest[:12]


class Message(BaseModel):
    # Deferred, so that a command pays only for the messages that it uses.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def encoded(self) -> bytes:
        # Without nulls, a later optional field leaves earlier digests as they were.
        return self.model_dump_json(exclude_none=True).encode()

    @property
    def digest(self) -> str:
        return digest_of(self.encoded())

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Alternative(Message):
    route: str
    probability: float


class Decision(Message):
    """The router's answer to one request."""

    route: str | None
    """Null when no route fits."""
    best: str | None
    """The top route regardless. Null only when there is no route to choose from."""
    confidence: float
    """The calibrated chance that `best` is right."""
    confident: bool
    alternatives: tuple[Alternative, ...]
    variant: str


class Adapter(Message):
    rank: int
    regularisation: float


class Deep(Message):
    """Low-rank adapters on every query, key and value matrix of the recipe's first encoder."""

    rank: int
    learning_rate: float
    epochs: int
    """The least. A small corpus gets more, to make up the steps."""
    search: int
    """The search in which they were trained. Refits reuse them."""


class Traffic(Message):
    """Pseudo-labels from unlabelled requests."""

    last_request: int
    keep: float
    """The share, of those that look in scope, that gets a pseudo-label."""


class Core(Message):
    """How a recipe's written core comes about."""

    author: Author
    search: int
    """The search in which it was written. Refits reuse it."""
    submitted: str | None = None
    """The digest of a person's source."""


class Recipe(Message):
    """All that decides a router, given a corpus."""

    encoders: tuple[str, ...]
    regularisation: float
    word_weight: float = 0.08
    trigram_weight: float = 0.03
    nearness_share: float = 0.0
    """How much of the probe's opinion is the cosine to each route's nearest prototype."""
    rule: RuleName
    adapter: Adapter | None = None
    deep: Deep | None = None
    traffic: Traffic | None = None
    core: Core | None = None
    consults_core: bool = False
    """Each rule has a form that counts the written core's vote."""

    @property
    def rule_name(self) -> str:
        return f"{self.rule}+core" if self.consults_core else self.rule

    def __str__(self) -> str:
        parts = [" + ".join(name.rpartition("/")[2] for name in self.encoders), f"rule {self.rule_name}"]
        if self.adapter:
            parts.append(f"adapter of rank {self.adapter.rank}")
        if self.deep:
            parts.append(f"deep adapters of rank {self.deep.rank}")
        if self.traffic:
            parts.append(f"traffic up to request {self.traffic.last_request:,}")
        if self.core:
            parts.append(f"a written core{'' if self.consults_core else ' (inert)'}")
        return ", ".join(parts)


class ExampleCall(Message):
    command: str = Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")
    arguments: dict[str, JsonValue] = {}
    returns: JsonValue = None
    returns_null: Literal[True] | None = None
    """TOML has no null, and `encoded` drops one."""

    @property
    def checks_result(self) -> bool:
        return self.returns is not None or bool(self.returns_null)


class Contract(Message):
    """What an application is to do. Its examples run in order, on one store."""

    name: str
    description: str
    examples: tuple[ExampleCall, ...] = Field(min_length=2, max_length=200)

    @property
    def commands(self) -> list[str]:
        return list(dict.fromkeys(example.command for example in self.examples))

    @property
    def shown(self) -> tuple[ExampleCall, ...]:
        """The last third is kept from the writer."""
        return self.examples[: len(self.examples) * 2 // 3]


class Program(Message):
    kind: ProgramKind
    name: str
    source: str
    author: Author
    description: str = ""
    vouched: bool = False
    grants: tuple[str, ...] = ()
    """The tools that are not read-only, and that the user lets it call."""
    arguments: dict[str, JsonValue] = {}
    """What a person's skill is tried with."""
    episodes: tuple[int, ...] = ()
    """Those that a skill was compiled from. Of several, the last was held back."""
    parameters: dict[str, tuple[int, str]] = {}
    """For each parameter of a compiled skill, the call and the argument that give its value in an episode."""
    routes: dict[str, int] = {}
    """The routes under the names that a core knows them by."""
    contract: Contract | None = None

    @property
    def is_trusted(self) -> bool:
        """Whether it may run where there is no kernel filter."""
        return self.author == "godel" or self.vouched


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
    size: int
    """Bytes of its graph."""
    arithmetic: int
    """Operations for a request of sixteen tokens."""
    trainable: bool
    """An ONNX export is not."""
    factors: str | None = None
    """The deep adapters that are folded into its graph."""

    def artefacts(self) -> set[str]:
        return {digest for digest in (self.graph, self.tokenizer, self.factors) if digest}


class Body(Message):
    """A body of evidence: the span of data over which one error budget is spent."""

    number: int
    last_family: int


class Variant(Message):
    """A fitted router. Fields that hold digests name further artefacts."""

    parent: str | None = None
    recipe: Recipe
    encoders: tuple[EncoderRecord, ...]
    fold_encoders: tuple[EncoderRecord, ...] = ()
    """For a deep recipe: the first encoder, as trained without each fold."""
    core: str | None = None
    fold_cores: tuple[str, ...] = ()
    """The written core, as written without each fold."""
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
    last_request: int | None = None
    """The newest unlabelled request that it learned from."""
    body: Body
    """Of the families that are scored. Only new evidence may renew the error budget."""
    search: Body
    """Of all families. Any new data reopens the search."""

    def artefacts(self) -> set[str]:
        encoders = {digest for encoder in self.encoders + self.fold_encoders for digest in encoder.artefacts()}
        programs = {*filter(None, [self.core]), *self.fold_cores, *(installed.program for installed in self.programs)}
        fitted = {self.weights, *(self.prototype_blocks or ()), self.decisions, self.first_decisions}
        return {self.digest, self.hints, *fitted, *encoders, *programs}


class Proposal(Message):
    name: str
    recipe: Recipe
    program: Program | None = None
    """One that is written already."""
    episodes: tuple[int, ...] = ()
    """Like episodes, to compile a skill from."""
    once: str | None = None
    """If given, the proposal is tried once for this value, whatever the recipe and the corpus."""


class Turn(Message):
    """One proposal of one axis, to be tried against the variant in force."""

    axis: str
    proposal: Proposal
    panel: tuple[str, ...]
    key: str
    """Equal for turns that count as the same try."""
    parent: str | None = None
    body: int | None = None
    level: float | None = None
    """What the error budget grants, if the proposal claims an improvement."""
    pending: int | None = None
    """The ledger line of the pending trial that this turn settles or, with no panel, only refits."""
    needs_approval: bool = False
    """Even if every judge agrees, the program stays a draft."""


class Verdict(Message):
    judge: str
    passed: bool
    reason: str
    finished: bool = True
    """False if the judge crashed or timed out, which no stored evidence can re-derive."""


class Summary(Message):
    """Out-of-fold figures of a variant, over the examples that the router did not select."""

    examples: int
    accuracy: float | None = None
    coverage: float | None = None
    none_refused: float | None = None


class LedgerLine(Message):
    number: int = 0
    time: str
    axis: str
    proposal: str
    outcome: Outcome
    verdicts: tuple[Verdict, ...] = ()
    parent: str | None = None
    """The variant that was in force."""
    variant: str
    """The candidate or, in a rollback, the variant restored."""
    recipe: Recipe | None = None
    settles: int | None = None
    """The pending line that this one ends."""
    key: str | None = None
    body: int | None = None
    level: float | None = None
    evidence: str | None = None
    summary: Summary | None = None
    held: int = 0
    """New labels that the candidate left out, for review."""
    undone: tuple[int, ...] = ()
    """The adoptions that a rollback took back."""

    @property
    def moves_head(self) -> bool:
        return self.outcome in ("adopted", "rolled_back")

    @property
    def leaves_core_inert(self) -> bool:
        return bool(self.moves_head and self.recipe and self.recipe.core and not self.recipe.consults_core)


class GateCondition(Message):
    name: str
    met: bool
    reason: str


class GateState(Message):
    conditions: tuple[GateCondition, ...]

    @property
    def open(self) -> bool:
        return all(condition.met for condition in self.conditions)

    @property
    def reason(self) -> str:
        """Why the gate is shut or, if it is open, why it is open."""
        return "; ".join(c.reason for c in self.conditions if c.met == self.open)
