"""The words that tell a route from its opposite, whether or not that is a route too."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from godel.arrays import Array, Arrays, unit
from godel.parts.dataset import Rows, Source
from godel.parts.frames import commands_of
from godel.parts.part import RELEASE, Part
from godel.runtime.phrasing.commands import from_its_verb, word_key
from godel.runtime.stages.opposites import stems

# Words for one side, and for the other. Other languages are found through their routes' names.
_SIDES = [
    tuple(frozenset(stems(side)) for side in line.split("|"))
    for line in (
        "on enable activate | off out disable deactivate kill",
        "open raise | close shut lower",
        "up raise increase higher louder brighter warmer more | down lower decrease reduce quieter dim cooler less",
        "start begin resume launch | stop end pause halt",
        "next forward | previous back backward",
        "add create | remove delete drop",
        "accept approve allow | decline reject deny block",
        "show | hide",
        "login in | logout out",
        "upload | download",
        "upgrade | downgrade",
        "import | export",
        "buy | sell",
        "left | right",
        "an ein einschalten anschalten | aus ausschalten",
        "auf öffne öffnen | zu schließe schließen",
        "开 | 关",
    )
]
_SWITCHES = [(frozenset({one}), frozenset({other})) for one, other in (("on", "off"), ("up", "down"))]
# A route that has no verb of one of these kinds is not meant by a command that begins with one.
_KINDS_OF_VERB = [
    frozenset(stems(kind))
    for kind in (
        "list read view count search",
        "delete remove erase cancel abort stop close deny reject undo recall retract",
        "restore recover recall retract revert undo roll rollback",
    )
]
_UNDOING = ("un", "dis", "de")
_NEIGHBOURS, _LEAST_COSINE = 3, 0.6
_ROWS_READ = 300
_SHARE_OF_A_MAIN_WORD, _SHARE_OF_A_TELLING_WORD = 0.25, 0.01
_LONGEST_NAME = 5


class Opposites(Part):
    kind = "opposites"

    @property
    def steady(self) -> str:
        return RELEASE

    def fit(self, rows: Rows) -> Arrays:
        own = [np.flatnonzero(rows.columns == column) for column in range(rows.routes)]
        wordings = [_Wording(rows, some) for some in own]
        checked = {column for column, wording in enumerate(wordings) if wording.verbs}
        paired, telling, contrary = set(), set(), set()
        for column in checked:
            for our_side, other_side in wordings[column].lone_sides():
                telling |= _keys(column, our_side & wordings[column].main)
                contrary |= _keys(column, other_side)
        for column, other in _neighbours(np.array([rows.vectors[some].sum(axis=0) for some in own])):
            ours, theirs = wordings[column], wordings[other]
            for our_side, their_side in _sides(ours.main - theirs.main, theirs.main - ours.main):
                paired.add(column)
                telling |= _keys(column, ours.telling(our_side, theirs))
                contrary |= _keys(column, {stem for stem in their_side & theirs.main if ours.is_rare(stem, theirs)})
        found = {
            "checked": checked | paired,
            "paired": paired,
            "telling": telling,
            "contrary": contrary,
            "other_verbs": {word_key(column, verb) for column in checked for verb in wordings[column].other_verbs()},
        }
        return {f"opposites.{name}": np.array(sorted(keys), dtype=np.uint32) for name, keys in found.items()}


def _keys(column: int, words: Iterable[str]) -> set[int]:
    return {word_key(column, word) for word in words}


class _Wording:
    """The words of one route's rows."""

    def __init__(self, rows: Rows, own: Array) -> None:
        self._rows, self._own = rows, own
        self._texts = [rows.texts[row] for row in own[:: max(1, len(own) // _ROWS_READ)].tolist()]

    @cached_property
    def _bags(self) -> list[frozenset[str]]:
        return [frozenset(stems(text)) for text in self._texts]

    @cached_property
    def verbs(self) -> set[str]:
        """Those of its commands, if it is given as commands."""
        return {stem for command in commands_of(self._texts) for stem in stems(command.verb)[:1]}

    @cached_property
    def _shares(self) -> dict[str, float]:
        return {stem: count / len(self._bags) for stem, count in Counter(chain(*self._bags)).items()}

    @cached_property
    def main(self) -> set[str]:
        """Those of its name, and those that many of its examples have."""
        hints = [stems(self._rows.texts[row]) for row in self._own[self._rows.sources[self._own] == Source.HINT]]
        common = {stem for stem, share in self._shares.items() if share >= _SHARE_OF_A_MAIN_WORD}
        return common.union(*(hint for hint in hints if len(hint) <= _LONGEST_NAME))

    def lone_sides(self) -> Iterator[tuple[frozenset[str], frozenset[str]]]:
        """For a route that switches on and never off, those two sides: its opposite need not exist to be asked for."""
        for ours, other in _either_way(_SWITCHES):
            if ours & self.main and not other & self._shares.keys():
                yield ours, other

    def other_verbs(self) -> set[str]:
        """Verbs that begin another command than this route's, however alike the rest is."""
        undoing = {start + verb for verb in self.verbs for start in _UNDOING}
        undone = {verb.removeprefix(start) for verb in self.verbs if verb != "undo" for start in _UNDOING[:2]}
        opposed = (other for ours, other in _either_way(_SIDES) if ours & self.verbs and not other & self.verbs)
        own_kinds = (kind for kind in _KINDS_OF_VERB if kind & self.verbs)
        return undoing.union(undone, *opposed, *_KINDS_OF_VERB).difference(self.verbs, self._openings, *own_kinds)

    @cached_property
    def _openings(self) -> set[str]:
        return {stem for text in self._texts for stem in stems(from_its_verb(text))[:1]}

    def is_rare(self, stem: str, beside: "_Wording") -> bool:
        return 4 * self._shares.get(stem, 0) <= beside._shares.get(stem, 0)

    def telling(self, side: frozenset[str], other: "_Wording") -> set[str]:
        """The words of its side, and the fewest more that account for its other examples ("kill the lights").

        Any word that only this route happens to have would not do: "all of the lights on" does not make "of" mean on.
        """
        found = {stem for stem in side if other.is_rare(stem, self)}
        ours = {s for s, share in self._shares.items() if share >= _SHARE_OF_A_TELLING_WORD and other.is_rare(s, self)}
        left = [bag & ours for bag in self._bags]
        while left := [bag for bag in left if bag and not bag & found]:
            counts = Counter(chain(*left))
            found.add(max(counts, key=lambda stem: (counts[stem], len(stem), stem)))
        return found


def _neighbours(sums: Array) -> Iterator[tuple[int, int]]:
    cosines = unit(sums) @ unit(sums).T
    np.fill_diagonal(cosines, -1)
    for column, nearest in enumerate(np.argsort(-cosines, axis=1, kind="stable")[:, :_NEIGHBOURS].tolist()):
        yield from ((column, other) for other in nearest if cosines[column, other] >= _LEAST_COSINE)


def _sides(ours: set[str], theirs: set[str]) -> Iterator[tuple[frozenset[str], frozenset[str]]]:
    """Each way in which these words of two routes are opposed."""
    undone = [(frozenset({stem}), frozenset({start + stem})) for stem in ours | theirs for start in _UNDOING]
    return ((a, b) for a, b in _either_way([*_SIDES, *undone]) if a & ours and b & theirs)


def _either_way(pairs: Sequence[tuple[frozenset[str], ...]]) -> list[tuple[frozenset[str], frozenset[str]]]:
    return [(pair[at], pair[1 - at]) for pair in pairs for at in (0, 1)]
