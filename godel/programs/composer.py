"""The built-in writer of cores: a short list of cues that settle what the router got wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from godel.programs.mistakes import Answered, silent_core
from godel.sandbox.cues import negated, shapes, words

_MOST_RULES = 24
# Which also keeps out of the source any word that only one or two texts hold.
_FEWEST_FAMILIES_MENDED = 3
_LEAST_PRECISION = 0.95
_CUES_PAIRED = 30


class _Cue(NamedTuple):
    helper: str
    value: str = ""

    def __str__(self) -> str:
        return "is_negated" if self.helper == "is_negated" else f"{self.value!r} in {self.helper}"


class _Rule(NamedTuple):
    cues: tuple[_Cue, ...]
    route: str
    examples: int
    right: int
    mended: frozenset[int]
    """Families."""


_HELPERS = {"its_words": "words(text)", "its_shapes": "shapes(text)", "is_negated": "negated(text)"}


def compose(rows: Sequence[Answered]) -> str:
    chosen = _choose(list(_candidates(rows)))
    if not chosen:
        return silent_core("No cue settles enough of the router's mistakes.")
    used = {cue.helper for rule in chosen for cue in rule.cues}
    lines = ["def vote(text, allowed):", *(f"    {name} = {call}" for name, call in _HELPERS.items() if name in used)]
    for rule in chosen:
        lines += [
            f"    # Right for {rule.right} of {rule.examples} examples; mends {len(rule.mended)} families.",
            f"    if {' and '.join(map(str, rule.cues))} and {rule.route!r} in allowed:",
            f"        return {rule.route!r}",
        ]
    return "\n".join([*lines, "    return None", ""])


def _cues(text: str) -> set[_Cue]:
    found = {_Cue("its_words", word) for word in words(text)} | {_Cue("its_shapes", shape) for shape in shapes(text)}
    return found | {_Cue("is_negated")} if negated(text) else found


def _candidates(rows: Sequence[Answered]) -> Iterator[_Rule]:
    """Cues, and pairs of them, that are common among a route's mistakes and seldom mean another route."""
    cues = [_cues(row.text) for row in rows]
    holding: dict[_Cue | str | None, set[int]] = defaultdict(set)
    mistakes: dict[str, list[int]] = defaultdict(list)
    for at, row in enumerate(rows):
        for cue in (*cues[at], row.route):
            holding[cue].add(at)
        if row.route and row.is_mistake:
            mistakes[row.route].append(at)
    for route, missed in mistakes.items():
        counts = Counter(cue for at in missed for cue in cues[at])
        common = [cue for cue, count in counts.items() if count >= _FEWEST_FAMILIES_MENDED]
        common.sort(key=lambda cue: (-counts[cue], cue))
        for together in (*zip(common), *combinations(common[:_CUES_PAIRED], 2)):
            mended = frozenset(rows[at].family for at in missed if cues[at].issuperset(together))
            if len(mended) >= _FEWEST_FAMILIES_MENDED:
                covered = set.intersection(*(holding[cue] for cue in together))
                right = len(covered & holding[route])
                if right >= _LEAST_PRECISION * len(covered):
                    yield _Rule(together, route, len(covered), right, mended)


def _choose(candidates: list[_Rule]) -> list[_Rule]:
    """Greedily. Of rules that mend as much, the simplest and then the widest is likeliest to hold on new texts."""
    chosen: list[_Rule] = []
    mended: dict[str, frozenset[int]] = defaultdict(frozenset)
    while candidates and len(chosen) < _MOST_RULES:
        best = max(candidates, key=lambda r: (len(r.mended - mended[r.route]), -len(r.cues), r.right))
        chosen.append(best)
        mended[best.route] |= best.mended
        candidates = [r for r in candidates if len(r.mended - mended[r.route]) >= _FEWEST_FAMILIES_MENDED]
    # The first rule that applies has the vote, so the surest go first.
    return sorted(chosen, key=lambda rule: -rule.right / (rule.examples + 1))
