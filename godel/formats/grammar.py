"""Drawing sentences from a template. hassil parses it; its own sampler lists every sentence, which may be billions."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from hassil.expression import Alternative, Expression, Group, ListReference, Permutation, RuleReference, TextChunk
from hassil.parse_expression import parse_sentence
from hassil.parser import ParseError
from hassil.util import is_template

from godel.errors import BadInput
from godel.formats.limits import NESTING, TEMPLATE
from godel.formats.rows import Place
from godel.formats.stand_ins import stand_ins
from godel.formats.values import Fields, fields, has, items, place_of, string
from godel.texts import tidy

SENTENCES_PER_TEMPLATE = 6
# To open a blind is to turn it on, and to open a lock is to turn it off. With few sentences the blinds drown that out.
_SENTENCES_FOR_LOCKS = 24
_LONGEST_LIST_NAME = 1_000
_DRAWS_PER_SENTENCE = 3
# Custom sentences use these without defining them.
_BUILT_IN_RULES = {name: f"[the] {{{name}}}" for name in ("name", "area", "floor")}


class UnknownRule(Exception):
    pass


@dataclass(frozen=True)
class Grammar:
    language: str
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
            self.language,
            self.rules
            | {name: string(body, place_of(name, place), f"the rule {name}") for name, body in rules.items()},
            {**self.lists, **{name: _list(body, place_of(name, place)) for name, body in lists.items()}},
        )

    def size(self, template: str, place: Place) -> int:
        """Of the template or its longest sentence. Refuses one that is wrong, or uses a rule or a list that is."""
        try:
            return max(self._longest(_parsed(template), 0), len(template))
        except BadInput as error:
            raise BadInput(f"{place}: {error}") from None

    def sentences(self, template: str, domains: Sequence[str]) -> list[str]:
        """Of a template that has a `size`. It seeds the draw, so a change to another leaves these as they are."""
        expression = _parsed(template)
        found: dict[str, None] = {}
        wanted = _SENTENCES_FOR_LOCKS if list(domains) == ["lock"] else SENTENCES_PER_TEMPLATE
        for draw in range(_DRAWS_PER_SENTENCE * wanted):
            if len(found) < wanted:
                found[tidy(self._draw(expression, random.Random(f"{draw} {domains} {template}"), domains))] = None
        return list(filter(None, found))

    def _longest(self, expression: Expression, depth: int) -> int:
        """In characters, and one more for each step, so that it bounds the work of a draw."""
        NESTING.check(depth, "the template")
        if isinstance(expression, Group):
            lengths = [self._longest(item, depth + 1) for item in expression.items]
            length = max(lengths, default=0) if isinstance(expression, Alternative) else sum(lengths)
        elif isinstance(expression, RuleReference):
            if expression.rule_name not in self.rules:
                raise UnknownRule(expression.rule_name)
            rule = _parsed(self.rules[expression.rule_name])
            length = self._longest_of(f"<{expression.rule_name}>", [rule], depth)
        elif isinstance(expression, ListReference):
            if len(expression.list_name) > _LONGEST_LIST_NAME:  # A range's numbers are in its name.
                raise BadInput(f"{expression.list_name[:80]!r} is too long for a list or a range; shorten it")
            values = self.lists.get(expression.list_name, ())
            options = map(_value, () if isinstance(values, range) else values)
            length = self._longest_of(f"{{{expression.list_name}}}", options, depth)
        else:
            length = len(expression.original_text) if isinstance(expression, TextChunk) else 0
        TEMPLATE.check(length, "the template's longest sentence")
        return length + 1

    def _longest_of(self, name: str, options: Iterable[Expression], depth: int) -> int:
        if name not in self._lengths:
            self._lengths[name] = None
            try:
                self._lengths[name] = max((self._longest(option, depth + 1) for option in options), default=0)
            except UnknownRule:
                del self._lengths[name]
                raise
        if (length := self._lengths[name]) is None:
            raise BadInput(f"{name} refers to itself, so it never ends; write it without that")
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
                    waiting.append(_value(str(values[index(len(values))])))
        return "".join(words)

    def _values(self, reference: ListReference, domains: Sequence[str]) -> Sequence[str] | range:
        if inline := reference.get_inline_range():
            return _numbers(*inline)
        return self.lists.get(reference.list_name) or stand_ins(reference.list_name, domains, self.language)


@lru_cache(maxsize=2**16)
def _parsed(template: str) -> Expression:
    TEMPLATE.check(len(template), "the template")
    try:
        return parse_sentence(template).expression
    except RecursionError:
        raise NESTING.refusal("the template") from None
    except (ParseError, AssertionError, IndexError):
        raise BadInput(f"{template[:80]!r} is not a template that hassil can parse; check its brackets") from None


def _value(text: str) -> Expression:
    """A list's value with no brackets or bars is plain text, semicolons included."""
    TEMPLATE.check(len(text), "a list's value")
    return _parsed(text) if is_template(text) else TextChunk(original_text=text)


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
