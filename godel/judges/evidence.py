"""What judges look at. It holds ids and never texts, and is stored so that verdicts can be re-derived."""

import math
import zlib
from typing import TYPE_CHECKING, Self

from godel.message import Message
from godel.settings import Cost

if TYPE_CHECKING:
    from godel.arrays import Array


class Pairs(Message):
    """The out-of-fold decisions of two variants on the same examples, column by column."""

    text: list[int]
    family: list[int]
    right_before: list[bool]
    right_after: list[bool]
    confident_before: list[bool]
    confident_after: list[bool]
    taken_by_new_routes: int = 0
    """Examples left out because a route that the earlier variant lacked now answers them."""


class Silence(Message):
    """How the families that a variant was fitted on fare under a refit's thresholds."""

    families: int
    lost: int
    """Had their route, and now get none, though it is still on top."""
    regained: int
    spared: int
    """Had a wrong route, and now get none."""
    rightly_refused: int
    """New *none* families that get no route."""


class Strangers(Message):
    """Texts of one kind that must get no route."""

    kind: str
    count: int
    newly_routed: int
    newly_refused: int


class Contradiction(Message):
    """An answer that was confident and right, and that an import goes against."""

    text: int
    family: int
    was: int
    now: int
    relabelled: bool
    """The import labels this very text otherwise. If not, the refit would answer it otherwise."""


class Overlap(Message):
    """An import's rows for one route, and the other route that the router in force gives most of them."""

    route: int
    is_new: bool
    rows: int
    other: int
    given_other: int
    given_any: int
    """Those that it gives any route but their label."""
    both: int
    """The rows of the two routes."""
    confused: int
    """Those of them that the refit takes for each other, out of fold."""


class Clashes(Message):
    """Of the imports on trial with what the router in force knows. Those that were accepted have none."""

    contradictions: list[Contradiction] = []
    sure: dict[int, int] = {}
    """By route, the families with an answer that was confident and right."""
    overlaps: list[Overlap] = []
    new_routes: int = 0
    brought: int = 0
    """Labels that are new."""
    removed: int = 0
    examples: int = 0
    """Before the imports."""


class GoalReplay(Message):
    text: int | None = None
    """The user's sentence. None for a curiosity goal."""
    route: int
    right_before: bool
    confident_before: bool
    right_after: bool
    route_after: int
    harmless_after: bool
    """The answer is no route, or one that is read-only."""


class Goals(Message):
    replays: list[GoalReplay]
    curiosity_has_veto: bool


class Tensor(Message):
    name: str
    shape: tuple[int, ...]
    expected: tuple[int, ...]
    finite: bool
    positive: bool

    @classmethod
    def of(cls, name: str, array: "Array", expected: tuple[int, ...]) -> Self:
        finite, positive = bool((abs(array) < math.inf).all()), bool((array > 0).all())
        return cls(name=name, shape=array.shape, expected=expected, finite=finite, positive=positive)


class Structure(Message):
    tensors: list[Tensor]
    finite_logits: bool
    confident_before: int
    confident_after: int


class Source(Message):
    characters: int
    rejection: str | None = None


class Run(Message):
    """One process's run of a skill, or its votes, or an application's examples. Digests stand for what they held."""

    failure: str | None = None
    steps: list[int]
    """For each call."""
    values: str
    touched: str
    printed: str


class Runs(Message):
    first: Run
    second: Run
    step_limit: int
    denied: tuple[str, ...] = ()
    """Tools that it called for, that are not read-only, and that it was not granted."""


class HeldBack(Message):
    calls: int
    same_calls: int
    same_value: bool
    failure: str | None = None


class Votes(Message):
    texts: int
    cast: int
    unlike_word_counter: int


class Examples(Message):
    """For each example of a contract, whether the application gave what it says."""

    met: list[bool]
    shown: int


class Evidence(Message):
    level: float | None = None
    pairs: Pairs | None = None
    first_pairs: Pairs | None = None
    """Against this recipe's first fit."""
    rankings: Pairs | None = None
    """The rows of `pairs`, where to be right is to have the label on top, whatever the thresholds."""
    new_pairs: Pairs | None = None
    """Rows that the router in force has never seen."""
    silences: list[Silence] | None = None
    """Against the router in force, and against the first fit."""
    strangers: list[Strangers] | None = None
    clashes: Clashes | None = None
    bets: list[int] | None = None
    """For a pending trial: 1, -1 or 0 for each label, in the order given."""
    goals: Goals | None = None
    structure: Structure | None = None
    cost: Cost | None = None
    limits: Cost | None = None
    source: Source | None = None
    runs: Runs | None = None
    held_back: HeldBack | None = None
    votes: Votes | None = None
    examples: Examples | None = None

    def plus(self, other: Self) -> Self:
        return self.but(**{name: getattr(other, name) for name in other.model_fields_set})

    def packed(self) -> bytes:
        return zlib.compress(self.encoded())

    @classmethod
    def unpack(cls, data: bytes) -> Self:
        return cls.model_validate_json(zlib.decompress(data))
