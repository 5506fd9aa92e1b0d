"""Counting how the examples begin, and how they go on after an "and"."""

from collections import Counter
from itertools import pairwise

import numpy as np

from godel.arrays import Arrays
from godel.parts.dataset import Rows, Source
from godel.parts.part import RELEASE, Part
from godel.runtime.phrasing.commands import Form, form_of
from godel.runtime.phrasing.joints import clauses_of, joints
from godel.runtime.stages.clauses import count_key, opening
from godel.sandbox.cues import words

_ROWS_READ = 5000
_CLAUSES = (Form.STATEMENT, Form.QUESTION, Form.COMMAND)


class Clauses(Part):
    kind = "clauses"

    @property
    def steady(self) -> str:
        return RELEASE

    def fit(self, rows: Rows) -> Arrays:
        own = np.flatnonzero(rows.sources != Source.HINT)
        own = own[:: -(-len(own) // _ROWS_READ) or 1].tolist()
        counts: Counter[tuple[object, ...]] = Counter()
        said: Counter[tuple[str, ...]] = Counter()
        for row in own:
            counts.update(_seen_in(rows.texts[row], int(rows.columns[row])))
            found = words(rows.texts[row])
            said.update([*zip(found), *pairwise([*found, ""])])
        counts.update({("any", *one): n for one, n in said.items() if len(one) == 1 or ("first", *one) in counts})
        keys, places = np.unique(np.array([count_key(*what) for what in counts], dtype=np.uint32), return_inverse=True)
        return {"clauses.keys": keys, "clauses.counts": np.bincount(places, list(counts.values())).astype(np.uint32)}


def _seen_in(text: str, column: int) -> list[tuple[object, ...]]:
    first, second = opening(text)
    seen: list[tuple[object, ...]] = [("rows",), ("first", first), ("first", first, second)]
    found = joints(text)
    clauses = clauses_of(text, found)
    for joint, (before, after) in zip(found, pairwise(clauses), strict=True):
        seen += [
            ("link", joint.link),
            ("after", joint.link, *opening(after)),
            ("form", joint.link, form_of(after)),
            ("pair", column, opening(before)[0], opening(after)[0]),
        ]
    return seen + [("clauses",)] * any(form_of(clause) in _CLAUSES for clause in clauses[1:])
