"""What a part of a recipe is. A new one is a subclass in a file named for its kind, with a `Stage` if it serves."""

import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from importlib.metadata import version
from typing import Any, ClassVar, NamedTuple

from godel.arrays import Arrays
from godel.judges.evidence import Evidence, Tensor
from godel.message import Message
from godel.parts.dataset import Dataset, Rows
from godel.parts.workbench import Workbench
from godel.runtime.council import Council
from godel.runtime.model import Model
from godel.runtime.recipe import Recipe
from godel.runtime.stage import Read
from godel.runtime.variant import Saved, Variant
from godel.sandbox.program import Program
from godel.settings import Cost, Settings
from godel.store.tables.examples import Example
from godel.store.tables.traffic import Request

RELEASE = version("godel")
_PARTS: dict[str, type["Part"]] = {}


@dataclass(frozen=True)
class Job:
    """A candidate that is being built."""

    bench: Workbench
    settings: Settings
    key: str
    """Of its trial."""
    base: Variant | None
    """What its parts saved may be reused."""
    examples: Sequence[Example]
    pool: Sequence[Request]
    data: Dataset
    panel: Sequence[str] = ()
    submitted: Program | None = None
    prepared: dict[str, "Prepared"] = field(default_factory=dict)
    """By the parts that come earlier in the recipe."""


class Prepared(NamedTuple):
    saved: Saved
    readings: Sequence[Arrays] = ()
    """For each of `FITS`, or one for them all: what stages would read from each of the dataset's `all_texts`."""
    on_trial: Program | None = None
    """A program that the panel judges."""


class Fold(NamedTuple):
    """One fit that is under way."""

    labelled: Rows
    background: Rows
    pool: Rows
    fit: Callable[[Rows], Council]


class Part(Message):
    """Its fields are its settings in the recipe. Every step is optional."""

    kind: ClassVar[str]

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        _PARTS[cls.kind] = cls

    def applies(self, data: Dataset) -> bool:
        """If not, the recipe is fitted as if it lacked this part, which so costs nothing."""
        return True

    @property
    def serves(self) -> bool:
        """Whether its stage takes part in decisions."""
        return True

    @property
    def steady(self) -> str | None:
        """For a part that learns from labelled rows alone: what else its fit depends on. That fit is remembered."""
        return None

    def unlabelled(self, db: sqlite3.Connection, allowed: int | None) -> list[Request]:
        """The requests that it learns from. Refits may have `allowed` it more than it was judged on."""
        return []

    def prepare(self, job: Job) -> Prepared | None:
        """Work that comes before the fits and may use the workspace. Nothing for a fold may learn from that fold."""
        return None

    def fit(self, rows: Rows) -> Arrays:
        """A pure function, so it can run on any node. The arrays are saved, and given to its stage."""
        return {}

    def refine(self, council: Council, fold: Fold) -> Council:
        """Once all parts are fitted, it may have them fitted again on other rows."""
        return council

    def check(self, model: Model, dimensions: int, read: Read) -> list[Tensor]:
        """Its arrays, for the structure judge."""
        return []

    def cost(self, model: Model, read: Read) -> Cost:
        return Cost()

    def evidence(self, job: Job, prepared: Prepared, choices: Arrays) -> Evidence:
        """On its program, if that is on trial. `choices` holds each opinion's own answers, out of fold."""
        return Evidence()


def parts_of(recipe: Recipe, data: Dataset | None = None) -> list[Part]:
    """With `data`, only those that apply to it."""
    for kind in recipe.root.keys() - _PARTS.keys():
        import_module(f"godel.parts.{kind}")
    parts = [_PARTS[kind](**settings) for kind, settings in recipe.root.items()]
    return [part for part in parts if data is None or part.applies(data)]
