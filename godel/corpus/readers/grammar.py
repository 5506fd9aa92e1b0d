"""Drawing sentences from a template. hassil parses it; its own sampler lists every sentence, which may be billions."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from hassil.expression import Alternative, Expression, Group, ListReference, Permutation, RuleReference, TextChunk
from hassil.parse_expression import parse_sentence
from hassil.parser import ParseError

from godel.corpus.readers.rows import Place
from godel.corpus.readers.stand_ins import stand_ins
from godel.corpus.readers.values import Fields, fields, has, items, place_of, string
from godel.corpus.texts import tidy
from godel.errors import BadInput

SENTENCES_PER_TEMPLATE = 6
MAX_TEMPLATE_LENGTH = 5_000
MAX_DEPTH = 100
_DRAWS = 3 * SENTENCES_PER_TEMPLATE
# Custom sentences use these without defining them.
_BUILT_IN_RULES = {name: f"[the] {{{name}}}" for name in ("name", "area", "floor")}


class UnknownRule(Exception):
    pass


class _Unusable(Exception):
    """The template, or a rule or list that it uses, is wrong or past a limit."""


@dataclass(frozen=True)
class Grammar:
    rules: dict[str, str] = field(default_factory=lambda: dict(_BUILT_IN_RULES))
    lists: dict[str, Sequence[str] | range] = field(default_factory=dict)
    """Templates or numbers. Empty for a wildcard."""
    _lengths: dict[str, int | None] = field(default_factory=dict, init=False)
    """The longest that each rule and list can be. None while it is being measured."""

    def plus(self, definitions: Fields, place: Place) -> "Grammar":
        rules = fields(definitions.get("expansion_rules"), place, "`expansion_rules`")
        lists = fields(definitions.get("lists"), place, "`lists`")
        if not rules and not lists:
            return self
        return Grammar(
            self.rules
            | {name: string(body, place_of(name, place), f"the rule {name}") for name, body in rules.items()},
            {**self.lists, **{name: _list(body, place_of(name, place)) for name, body in lists.items()}},
        )

    def sentences(self, template: str, domains: Sequence[str], place: Place) -> list[str]:
        """Seeded by the template, so a change to another leaves these as they are."""
        try:
            self._longest(expression := _parsed(template), 0)
        except _Unusable as error:
            raise BadInput(f"{place}: {error}") from None
        finally:
            for name in [name for name, length in self._lengths.items() if length is None]:
                del self._lengths[name]
        found: dict[str, None] = {}
        for draw in range(_DRAWS):
            if len(found) < SENTENCES_PER_TEMPLATE:
                found[tidy(self._draw(expression, random.Random(f"{draw} {domains} {template}"), domains))] = None
        return list(filter(None, found))

    def _longest(self, expression: Expression, depth: int) -> int:
        """In characters, and one more for each step, so that it bounds the work of a draw."""
        if depth > MAX_DEPTH:
            raise _Unusable(f"the template is nested past the limit of {MAX_DEPTH} levels; flatten it")
        if isinstance(expression, Group):
            lengths = [self._longest(item, depth + 1) for item in expression.items]
            length = max(lengths, default=0) if isinstance(expression, Alternative) else sum(lengths)
        elif isinstance(expression, RuleReference):
            if expression.rule_name not in self.rules:
                raise UnknownRule(expression.rule_name)
            length = self._longest_of(f"<{expression.rule_name}>", [self.rules[expression.rule_name]], depth)
        elif isinstance(expression, ListReference):
            values = self.lists.get(expression.list_name, ())
            length = self._longest_of(f"{{{expression.list_name}}}", () if isinstance(values, range) else values, depth)
        else:
            length = len(expression.original_text) if isinstance(expression, TextChunk) else 0
        if length > MAX_TEMPLATE_LENGTH:
            raise _Unusable(f"the template expands past the limit of {MAX_TEMPLATE_LENGTH:,} characters; shorten it")
        return length + 1

    def _longest_of(self, name: str, templates: Sequence[str], depth: int) -> int:
        if name not in self._lengths:
            self._lengths[name] = None
            self._lengths[name] = max((self._longest(_parsed(text), depth + 1) for text in templates), default=0)
        if (length := self._lengths[name]) is None:
            raise _Unusable(f"{name} refers to itself, so it never ends; write it without that")
        return length

    def _draw(self, expression: Expression, chance: random.Random, domains: Sequence[str]) -> str:
        # Only `random()` is promised to give the same numbers in every version of Python.
        def index(size: int) -> int:
            return int(chance.random() * size)

        words, waiting = [], [expression]
        while waiting:
            match waiting.pop():
                case TextChunk(original_text=text):
                    words.append(text)
                case Alternative(items=options):
                    waiting.append(options[index(len(options))])
                case Permutation(items=parts):
                    waiting += sorted(parts, key=lambda _: chance.random())
                case Group(items=parts):
                    waiting += reversed(parts)
                case RuleReference(rule_name=name):
                    waiting.append(_parsed(self.rules[name]))
                case ListReference() as reference:
                    values = self._values(reference, domains)
                    waiting.append(_parsed(str(values[index(len(values))])))
        return "".join(words)

    def _values(self, reference: ListReference, domains: Sequence[str]) -> Sequence[str] | range:
        if inline := reference.get_inline_range():
            return _numbers(*inline)
        return self.lists.get(reference.list_name) or stand_ins(reference.list_name, domains)


@lru_cache(maxsize=2**16)
def _parsed(template: str) -> Expression:
    if len(template) > MAX_TEMPLATE_LENGTH:
        raise _Unusable(f"a template is over the limit of {MAX_TEMPLATE_LENGTH:,} characters; split it")
    try:
        return parse_sentence(template).expression
    except (ParseError, AssertionError, IndexError, RecursionError):
        raise _Unusable(f"{template[:80]!r} is not a template that hassil can parse; check its brackets") from None


def _list(definition: object, place: Place) -> Sequence[str] | range:
    body = fields(definition, place, "the list")
    if "range" in body:
        bounds = {"step": "1"} | fields(body["range"], place, "the range")
        try:
            return _numbers(*(int(bounds[name]) for name in ("from", "to", "step")))
        except (KeyError, TypeError, ValueError):
            raise BadInput(f"{place}: the range is wrong; give whole numbers for `from`, `to` and `step`") from None
    values = items(body.get("values"), place, "value")
    return [string(value["in"] if has(value, "in") else value, at, "the value") for at, value in values]


def _numbers(first: int, last: int, step: int) -> range:
    return range(first, max(first, last) + 1, max(step, 1))[: 10**9]
