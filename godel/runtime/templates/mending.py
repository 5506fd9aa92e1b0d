"""The cheapest ways through the automaton: as the text stands, or with typos mended and words left out."""

import heapq
import re
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator
from enum import Enum
from itertools import count
from typing import NamedTuple

from hassil.util import normalize_for_matching
from rapidfuzz import process
from rapidfuzz.distance import OSA

from godel.runtime.phrasing.courtesy import Courtesies, Kind
from godel.runtime.templates.automaton import UNSPACED, Number, State, Wildcard, Words, folded

# A wildcard takes a word more cheaply than it can be dropped, but not two that one typo would explain.
WILD_WORD, _TYPO, _IDLE_RUN, _STRANGE_RUN, _STRANGE_WORD = 6, 10, 3, 9, 8
AS_GOOD = 4
"""Two readings whose costs are this close could both be meant."""
_MOST_SPENT, _LONGEST_RUN, _LONGEST_WORD, _MOST_STEPS, _WAYS_TO_A_PLACE = 60, 12, 40, 2500, 6
_SHORTEST_BETWEEN = 5
_DIGITS = re.compile(r"[0-9]+(?:[.,][0-9]+)?")
_WORD, _PAUSE = re.compile(r"[^ ]+"), re.compile(r"[,;:.!?\u2013\u2014\u2026]")
_UMLAUTS = {"ae": "ä", "oe": "ö", "ue": "ü"}


class Change(Enum):
    SPELLING = 1
    NAME = 2
    """A spelling inside a list's value."""
    BETWEEN = 3
    """The same, where another value is only two slips away."""
    COURTESY = 4
    IDLE = 5
    MAYBE_COURTESY = 6
    """It could as well be part of the wildcard beside it."""
    STRANGE = 7
    """Words were left out that may mean something."""


class Edit(NamedTuple):
    start: int
    end: int
    typed: str
    """The whole words that it changes."""
    letters: str
    change: Change
    cost: int = _TYPO
    strange: int = 0
    """How many of the words that it leaves out may mean something."""


class Mend(NamedTuple):
    edits: tuple[Edit, ...]
    text: str
    spans: list[tuple[int, int]]
    """Where each of its letters came from, in the text that was sent."""


class _Drop(NamedTuple):
    edit: Edit
    after_a_wildcard: Change | None
    before_a_wildcard: Change | None
    """Each is None if the wildcard would take those words."""


class _Way(NamedTuple):
    at: int
    states: tuple[State, ...]
    """The last is the current one. Those before it wait for a list's value to end."""
    edits: tuple[Edit, ...] = ()
    last: Wildcard | _Drop | None = None


class Walk:
    """Of one text."""

    def __init__(
        self, sent: str, start: State, values_of: Callable[[Words | Number], State | None], courtesies: Courtesies
    ) -> None:
        self.sent, self._plain = sent, normalize_for_matching(sent)
        self._offsets, self._text = self._plain.offsets, folded(self._plain.text) + " "
        self._start, self._values_of, self._courtesies = start, values_of, courtesies
        found = list(_WORD.finditer(self._text))
        self.words, self._starts = [word[0] for word in found], [word.start() for word in found] + [len(self._text)]
        self._skip_words = [one for one in courtesies.skipped if one in self._text]
        self._drops: dict[int, list[_Drop]] = {}
        self.limit = float("inf")
        """No dearer way is sought."""

    def templates(self) -> set[Hashable]:
        """Those that may match as it stands."""
        found, waiting, seen = set[Hashable](), [_Way(self._starts[0], (self._start,))], set[object]()
        while waiting:
            if (way := waiting.pop())[:2] not in seen:
                seen.add(way[:2])
                found.update(self._ends(way))
                waiting += [following for _, following in self._as_it_stands(way)]
        return found

    def mends(self) -> Iterator[Mend]:
        """Cheapest first."""
        order, reached, texts = count(), dict[object, tuple[int, set[object]]](), set[str]()
        waiting = [(0, next(order), _Way(self._starts[0], (self._start,)))]
        for _ in range(_MOST_STEPS):
            if not waiting or waiting[0][0] > self.limit:
                return
            cost, _, way = heapq.heappop(waiting)
            least, ways = reached.setdefault((way.at, way.states, way.last), (cost, set()))
            if cost > least + AS_GOOD or way.edits in ways or len(ways) == _WAYS_TO_A_PLACE:
                continue
            ways.add(way.edits)
            if way.edits and self._ends(way) and (mend := self._applied(way.edits)).text not in texts:
                texts.add(mend.text)
                yield mend
            left = min(_MOST_SPENT - sum(edit.cost for edit in way.edits), self.limit - cost)
            mended = [*self._dropped(way, left), *(self._respelled(way) if left >= _TYPO else ())]
            for more, following in (*self._as_it_stands(way), *mended):
                heapq.heappush(waiting, (cost + more, next(order), following))

    def _ends(self, way: _Way) -> list[Hashable]:
        return way.states[0].edges.ends if way.at == len(self._text) and len(way.states) == 1 else []

    def _past_spaces(self, at: int) -> int:
        return self._starts[bisect_left(self._starts, at)] if self._text[at : at + 1] == " " else at

    def _as_it_stands(self, way: _Way) -> Iterator[tuple[int, _Way]]:
        text, (at, states, edits, last), outer = self._text, way, way.states[:-1]
        words, slots, ends = states[-1].edges
        if ends and outer:
            yield 0, _Way(at, outer, edits)
        if at == len(text):
            return
        for end in range(at + 1, min(text.index(" ", at) + 2, at + _LONGEST_WORD)):
            if following := words.get(text[at:end]):
                yield 0, _Way(self._past_spaces(end), (*outer, following), edits)
        for slot, following in slots.items():
            if isinstance(slot, Wildcard):
                yield from self._wild(way, slot, following)
            elif isinstance(slot, Number) and (digits := _DIGITS.match(text, at)):
                yield 0, _Way(self._past_spaces(digits.end()), (*outer, following), edits)
            elif inner := self._values_of(slot):
                yield 0, _Way(at, (*outer, following, inner), edits)
        for end in self._skipped(at):
            yield 0, _Way(end, states, edits, last)

    def _skipped(self, at: int) -> list[int]:
        """Where each of the templates' own skip words that begins here ends."""
        return [self._past_spaces(at + len(one)) for one in self._skip_words if self._text.startswith(one, at)]

    def _wild(self, way: _Way, slot: Wildcard, following: State) -> Iterator[tuple[int, _Way]]:
        text, (at, states, edits, last) = self._text, way
        if isinstance(last, _Drop):
            if not last.before_a_wildcard:
                return
            edits = (*edits[:-1], last.edit._replace(change=last.before_a_wildcard))
        ends = {start for start in self._starts if start > at}
        if UNSPACED.search(text):
            ends.update(map(self._past_spaces, range(at + 1, len(text))))
        elif not slot.ends_a_word:
            lists = (self._values_of(one) for one in following.edges.slots if isinstance(one, Words))
            words = (word for state in (following, *lists) if state for word in state.edges.words)
            ends.update(end for word in words if (end := text.find(word, at + 1)) > 0)
        for end in sorted(ends):
            yield WILD_WORD * len(text[at:end].split()), _Way(end, (*states[:-1], following), edits, slot)

    def _respelled(self, way: _Way) -> Iterator[tuple[int, _Way]]:
        """One slip in a word: a letter or a space more, less, wrong or swapped. Never in a digit."""
        text, (at, states, edits, _) = self._text, way
        if at == len(text) or not (words := states[-1].edges.words):
            return
        end = text.index(" ", at)
        typed, after = text[at:end], self._past_spaces(end)
        if len(typed) > _LONGEST_WORD or UNSPACED.search(typed):
            return
        reach = 2 if len(states) > 1 and len(typed) >= _SHORTEST_BETWEEN else 1
        near = process.extract(typed, states[-1].spellings, scorer=OSA.distance, score_cutoff=reach, limit=None)
        digits, others = _DIGITS.findall(typed), [word for word, slips, _ in near if slips == 2]
        meant = [(end, word) for word, slips, _ in near if slips == 1 and _DIGITS.findall(word) == digits]
        if (with_umlauts := re.sub("[aou]e", lambda pair: _UMLAUTS[pair[0]], typed)) != typed:
            meant.append((end, with_umlauts))
        if after < len(text):
            meant.append((joined := text.index(" ", after), typed + text[after:joined]))
        meant += [(at + size, typed[:size]) for size in range(1, len(typed)) if typed[:size] + " " in words]
        for until, word in meant:
            is_between = any(not (one.startswith(word) or word.startswith(one)) for one in others)
            change = Change.SPELLING if len(states) == 1 else Change.BETWEEN if is_between else Change.NAME
            edit = Edit(at, until, text[at : max(until, end)], word + " " * (until < end), change)
            for following in filter(None, (words.get(word + " "), words.get(word) if until >= end else None)):
                yield _TYPO, _Way(self._past_spaces(until), (*states[:-1], following), (*edits, edit))

    def _dropped(self, way: _Way, left: float) -> Iterator[tuple[int, _Way]]:
        at, states, edits, last = way
        if len(states) > 1 or isinstance(last, _Drop):
            return
        if at not in self._drops:
            self._drops[at] = list(self._runs(at))
        for drop in self._drops[at]:
            if drop.edit.cost <= left and (change := drop.after_a_wildcard if last else drop.edit.change):
                edit = drop.edit._replace(change=change) if last else drop.edit
                yield edit.cost, _Way(edit.end, states, (*edits, edit), drop)

    def _runs(self, at: int) -> Iterator[_Drop]:
        if self._starts[first := bisect_left(self._starts, at)] != at:
            return
        for past, (strange, kind) in enumerate(self._courtesies.runs(self.words[first:][:_LONGEST_RUN]), first + 1):
            end, is_set_off = self._starts[past], self._pauses_before(first) and self._pauses_before(past)
            typed = self._text[at:end].strip()
            if strange or not (kind or is_set_off):
                cost = _STRANGE_RUN + _STRANGE_WORD * max(strange, 1) + past - first
                yield _Drop(Edit(at, end, typed, "", Change.STRANGE, cost, max(strange, 1)), None, None)
                continue
            change = Change.COURTESY if kind == Kind.POLITE else Change.IDLE
            edit = Edit(at, end, typed, "", change, _IDLE_RUN + past - first)
            is_last, is_a_title = past == len(self.words), first > 0 and self._has_a_capital(first)
            is_at_an_edge = first == 0 or (is_last and not is_a_title)
            is_skipped = is_at_an_edge and kind == Kind.POLITE and typed in self._courtesies.skipped
            if is_skipped or (is_set_off and not (is_last and is_a_title and kind != Kind.POLITE)):
                yield _Drop(edit, change, change)
            elif is_at_an_edge and (kind == Kind.POLITE or (is_last and past > first + 1)):
                yield _Drop(edit, Change.MAYBE_COURTESY, Change.MAYBE_COURTESY)
            else:  # Only a capital shows where the value ends or begins: "Milch vielleicht".
                shows = (self._has_a_capital(word) and not self._has_a_capital(first) for word in (first - 1, past))
                yield _Drop(edit, *(Change.MAYBE_COURTESY if one else None for one in shows))

    def _has_a_capital(self, word: int) -> bool:
        return 0 <= word < len(self.words) and self.sent[self._offsets[self._starts[word]]].isupper()

    def _pauses_before(self, word: int) -> bool:
        if word in (0, len(self.words)):
            return True
        gap = self._offsets[self._starts[word - 1] + len(self.words[word - 1]) - 1], self._offsets[self._starts[word]]
        return bool(_PAUSE.search(self.sent, *gap))

    def _applied(self, edits: tuple[Edit, ...]) -> Mend:
        letters, spans = list(self._plain.text), [(at, at + 1) for at in self._offsets]
        for edit in reversed(edits):
            whole = self._offsets[edit.start], self._offsets[min(edit.end, len(self._offsets)) - 1] + 1
            letters[edit.start : edit.end], spans[edit.start : edit.end] = edit.letters, [whole] * len(edit.letters)
        return Mend(edits, "".join(letters), spans)
