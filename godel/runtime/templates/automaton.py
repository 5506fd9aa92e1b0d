"""All templates as one automaton over words, built as requests reach its states.

It takes whatever hassil would match, and a little more, since it knows nothing of bounds and domains. So it tells
which few templates hassil must try, and which words could come next where a request is misspelled.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from hassil.expression import (
    Alternative,
    Expression,
    Group,
    ListReference,
    Permutation,
    RuleReference,
    Sentence,
    TextChunk,
)
from hassil.intents import RangeSlotList, SlotList, TextSlotList, WildcardSlotList

_UNSPACED = "\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af"
UNSPACED = re.compile(f"[{_UNSPACED}]")
_PIECE = re.compile(f"[^ {_UNSPACED}]*[ {_UNSPACED}]|[^ ]+")
_FOLDED = str.maketrans("-_\u0130\u0131", "  ii")
# Choices inside one word multiply. Past this many steps, a state offers a word piece by piece.
_STEPS_FOR_WHOLE_WORDS = 200_000


class Scope(NamedTuple):
    """What the names in a template stand for."""

    rules: Mapping[str, Sentence] = {}
    lists: Mapping[str, SlotList] = {}
    language: str = ""


class Words(NamedTuple):
    """A list of texts."""

    name: str
    defined: "State | None"
    """Those that the files give."""


class Number(NamedTuple):
    language: str


class Wildcard(NamedTuple):
    ends_a_word: bool


Slot = Words | Number | Wildcard


def folded(text: str) -> str:
    """With every letter in its place."""
    return text.translate(_FOLDED).lower()


class _Node:
    """A place in one template: what comes next, and what is left after that."""

    __slots__ = ("next", "options", "rest", "scope")

    def __init__(self, next: object, rest: "_Node | None", scope: Scope) -> None:
        """With no `rest`, the template has ended, and `next` says which it is."""
        self.next, self.rest, self.scope = next, rest, scope
        self.options: list[_Node] | None = None

    def opened(self, rest: "_Node") -> list["_Node"]:
        match self.next:
            case Alternative(items=options):
                return [self._chain([option], rest) for option in options]
            case Permutation(items=[_, _, *_]) as parts:
                return [self._chain(pair, rest) for pair in parts.iterate_permutations()]
            case RuleReference(rule_name=name):
                return [self._chain([self.scope.rules[name].expression], rest)]
            case other:
                return [self._chain(other.items if isinstance(other, Group) else [other], rest)]

    def _chain(self, parts: Iterable[object], rest: "_Node") -> "_Node":
        for part in reversed(list(parts)):
            for piece in _pieces_backwards(part.text) if isinstance(part, TextChunk) else (part,):
                rest = _Node(piece, rest, self.scope)
        return rest


@lru_cache(maxsize=2**14)
def _pieces_backwards(text: str) -> list[str]:
    return _PIECE.findall(folded(text))[::-1]


class Edges(NamedTuple):
    words: dict[str, "State"]
    """Each ends in a space, unless something may follow it without one."""
    slots: dict[Slot, "State"]
    ends: list[Hashable]


class State:
    def __init__(self, nodes: frozenset[_Node], automaton: "_Automaton") -> None:
        self._nodes, self._automaton = nodes, automaton

    @cached_property
    def edges(self) -> Edges:
        words, slots, ends = defaultdict[str, list[_Node]](list), defaultdict[Slot, list[_Node]](list), []
        waiting, seen = [(node, "") for node in self._nodes], set[tuple[_Node, str]]()
        while waiting:
            if (step := waiting.pop()) in seen:
                continue
            seen.add(step)
            node, begun = step
            part, rest = node.next, node.rest
            if begun and (not rest or isinstance(part, ListReference) or len(seen) > _STEPS_FOR_WHOLE_WORDS):
                words[begun].append(node)
            elif not rest:
                ends.append(part)
            elif isinstance(part, str):
                if (word := (begun + part).lstrip()) and (word[-1] == " " or UNSPACED.match(word[-1])):
                    words[word].append(rest)
                else:
                    waiting.append((rest, word))
            elif isinstance(part, ListReference):
                slots[self._automaton.slot(part, node.scope)].append(rest)
            else:
                node.options = node.options or node.opened(rest)
                waiting += [(option, begun) for option in node.options]
        state = self._automaton.state
        return Edges({k: state(v) for k, v in words.items()}, {k: state(v) for k, v in slots.items()}, ends)

    @cached_property
    def spellings(self) -> list[str]:
        return sorted({word.rstrip() for word in self.edges.words})


class _Automaton:
    def __init__(self) -> None:
        self._states: dict[frozenset[_Node], State] = {}
        self._lists: dict[int, State] = {}

    def state(self, nodes: Iterable[_Node]) -> State:
        key = frozenset(nodes)
        return self._states.get(key) or self._states.setdefault(key, State(key, self))

    def slot(self, reference: ListReference, scope: Scope) -> Slot:
        values = scope.lists.get(reference.list_name)
        if isinstance(values, RangeSlotList):
            return Number(scope.language)
        if isinstance(values, WildcardSlotList):
            return Wildcard(reference.is_end_of_word)
        if isinstance(values, TextSlotList) and values.values and id(values) not in self._lists:
            self._lists[id(values)] = start_of((one.text_in, scope, None) for one in values.values)
        return Words(reference.list_name, self._lists.get(id(values)))


def start_of(templates: Iterable[tuple[Expression, Scope, Hashable]]) -> State:
    """Each comes with what its end is known by."""
    return _Automaton().state(_Node(one, _Node(end, None, scope), scope) for one, scope, end in templates)
