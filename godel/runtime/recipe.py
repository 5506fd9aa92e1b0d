"""All that decides a router, given a corpus."""

from godel.message import Message
from godel.sandbox.program import Author
from godel.settings import RuleName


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
