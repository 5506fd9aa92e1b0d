"""The user's terms: what shapes an answer at once, with no refit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from godel.arrays import Array
from godel.runtime.arguments.known.lists import KnownValues
from godel.runtime.arguments.marks import Annotation
from godel.runtime.arguments.respelling import as_plain, recased
from godel.runtime.cautions import SPARES_READ_ONLY, WITHHOLDS
from godel.runtime.route import NO_ROUTE, Route
from godel.texts import text_key

if TYPE_CHECKING:
    from godel.runtime.calibration import Leaning
    from godel.runtime.templates.readings import Templates

_MOST_CONFIDENCE_UNDER_CAUTION = 0.5
_FINAL_MARKS = " .,!?;:\u2026\u3002\uff01\uff1f"


class Answers(NamedTuple):
    """One value a request: the decisions that users get, by route id."""

    best: Array
    route: Array
    confidence: Array
    ready: Array
    in_scope: Array
    caution: Array
    """Only where it applies."""


@dataclass(frozen=True)
class Terms:
    routes: Mapping[int, Route]
    """Those on offer. A route that others were merged into is also listed under their ids."""
    target_precision: float | None = None
    taught: Mapping[str, int] = field(default_factory=dict)
    """Exact answers, by the text's key. Judges leave them out."""
    mask: Callable[[str], str] = str
    """Takes secrets out of a text, as they were taken out of those that were taught."""
    known: KnownValues = field(default_factory=dict)
    taught_arguments: Mapping[str, tuple[str, Annotation]] = field(default_factory=dict)
    """Of the exact answers that were given any, by the text's key. Each has the text that its marks count in."""
    templates: "Templates | None" = None

    def offering(self, wanted: Callable[[Route], bool]) -> "Terms":
        return replace(self, routes={id: route for id, route in self.routes.items() if wanted(route)})

    def without_target(self) -> "Terms":
        return replace(self, target_precision=None)

    def taught_answer(self, text: str) -> int | None:
        """For this text or, failing that, for the same with another final mark."""
        return self.taught.get(self._taught_key(self.mask(text))) if self.taught else None

    def taught_annotation(self, text: str) -> Annotation | None:
        """Its marks count in `text`, which is tidy."""
        masked = self.mask(text)
        if not (found := self.taught_arguments.get(self._taught_key(masked))):
            return None
        (stored, annotation), spelled = found, masked
        if text_key(stored) != text_key(masked):
            stored, spelled = stored.rstrip(_FINAL_MARKS), masked.rstrip(_FINAL_MARKS)
            marks = (mark._replace(end=min(mark.end, len(stored))) for mark in annotation.marks)
            annotation = annotation._replace(marks=tuple(mark for mark in marks if mark.start < mark.end))
        return as_plain(recased(annotation, stored, spelled), text, masked)

    def current(self, ids: Array) -> Array:
        """The id under which each route is on offer now, or 0."""
        return self._tables[0].take(ids, mode="clip")

    def apply(self, leaning: "Leaning") -> Answers:
        """The last step of every decision, served or judged."""
        best = self.current(leaning.best)
        caution = leaning.caution * (self._tables[1][best] | ~SPARES_READ_ONLY.take(leaning.caution))
        in_scope = leaning.in_scope & (best != NO_ROUTE)
        given = in_scope & (leaning.assurance >= (self.target_precision or 0)) & ~WITHHOLDS.take(caution)
        free = caution == 0
        confidence = np.where(free, leaning.confidence, np.minimum(leaning.confidence, _MOST_CONFIDENCE_UNDER_CAUTION))
        return Answers(best, best * given, confidence, given & leaning.sure & free, in_scope, caution)

    def _taught_key(self, masked: str) -> str:
        key = text_key(masked)
        return key if key in self.taught else self._keys_without_marks.get(key.rstrip(_FINAL_MARKS)) or key

    @cached_property
    def _keys_without_marks(self) -> dict[str, str | None]:
        """None where the user gave different answers to texts that differ only so."""
        keys: dict[str, str | None] = {}
        for key, route in self.taught.items():
            if bare := key.rstrip(_FINAL_MARKS):
                other = keys.setdefault(bare, key)
                if other is None or self.taught[other] != route:
                    keys[bare] = None
                elif key in self.taught_arguments:
                    keys[bare] = key
        return keys

    @cached_property
    def _tables(self) -> tuple[Array, Array]:
        """By id: the id now, and whether the route can change things. The last entry is for any higher id."""
        current, acts = np.zeros((2, max(self.routes, default=0) + 2), dtype=int)
        for id, route in self.routes.items():
            current[id], acts[id] = route.id, not route.read_only
        return current, acts
