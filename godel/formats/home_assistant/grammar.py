"""Drawing sentences from a template. hassil parses it; its own sampler lists every sentence, which may be billions."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from hassil.expression import Alternative, Expression, Group, ListReference, Permutation, RuleReference, TextChunk
from hassil.parse_expression import parse_sentence
from hassil.parser import ParseError
from hassil.util import is_template
from pydantic import JsonValue

from godel.errors import BadInput
from godel.formats.home_assistant.lists import merged_list, numbers_of, read_list, typed
from godel.formats.home_assistant.stand_ins import stand_ins
from godel.formats.json_values import Fields, fields, place_of, string, strings
from godel.formats.limits import NESTING, TEMPLATE
from godel.formats.rows import Place
from godel.runtime.arguments.marks import Mark
from godel.texts import tidy

SENTENCES_PER_TEMPLATE = 6
# To open a blind is to turn it on, and to open a lock is to turn it off. With few sentences the blinds drown that out.
_SENTENCES_FOR_LOCKS = 24
_LONGEST_LIST_NAME = 1_000
_DRAWS_PER_SENTENCE, _DRAWS_FOR_A_VALUE = 3, 24
OF_THE_HOME = ("name", "area", "floor")
"""The lists that a running Home Assistant supplies."""
# Custom sentences use these without defining them.
_BUILT_IN_RULES = {name: f"[the] {{{name}}}" for name in OF_THE_HOME}


_Drawn = tuple[str, tuple[Mark, ...]]


class UnknownRule(Exception):
    pass


class Uses(NamedTuple):
    """What templates refer to, at any depth."""

    rules: dict[str, str]
    lists: dict[str, Fields]
    slots: dict[tuple[str, str], None]
    """Each argument's name, with that of a list that fills it."""


@dataclass(frozen=True)
class Grammar:
    language: str
    rules: dict[str, str] = field(default_factory=lambda: dict(_BUILT_IN_RULES))
    lists: dict[str, Fields] = field(default_factory=dict)
    skip_words: tuple[str, ...] = ()
    ignore_whitespace: bool = False
    _lengths: dict[str, int | None] = field(default_factory=dict, init=False)
    """The longest that each rule and list can be. None while it is being measured."""

    def plus(self, definitions: Fields, place: Place, *, merging: bool = False) -> "Grammar":
        """A list takes the place of one with its name, unless `merging`."""
        rules = fields(definitions.get("expansion_rules"), place, "`expansion_rules`")
        lists = fields(definitions.get("lists"), place, "`lists`")
        skipped = [str(word) for _, word in strings(definitions.get("skip_words"), place, "skip word")]
        is_unspaced = typed(fields(definitions.get("settings"), place, "`settings`").get("ignore_whitespace")) is True
        if not (rules or lists or skipped or is_unspaced):
            return self
        read = {name: read_list(body, place_of(name, place)) for name, body in lists.items()}
        return Grammar(
            self.language,
            self.rules
            | {name: string(body, place_of(name, place), f"the rule {name}") for name, body in rules.items()},
            self.lists
            | {name: merged_list(self.lists.get(name), one) if merging else one for name, one in read.items()},
            (*self.skip_words, *skipped),
            self.ignore_whitespace or is_unspaced,
        )

    def size(self, template: str, place: Place) -> int:
        """Of the template or its longest sentence. Refuses one that is wrong, or uses a rule or a list that is."""
        try:
            return max(self._longest(_parsed(template), 0), len(template))
        except BadInput as error:
            raise BadInput(f"{place}: {error}") from None

    def sentences(self, template: str, domains: Sequence[str]) -> list[_Drawn]:
        """Of a template that has a `size`. It seeds the draw, so a change to another leaves these as they are."""
        expression = _parsed(template)
        found: dict[str, _Drawn] = {}
        wanted = _SENTENCES_FOR_LOCKS if list(domains) == ["lock"] else SENTENCES_PER_TEMPLATE
        for draw in range(_DRAWS_PER_SENTENCE * wanted):
            if len(found) < wanted:
                drawn = self._draw(expression, random.Random(f"{draw} {domains} {template}"), domains)
                found.setdefault(tidy(drawn[0]), drawn)
        return [drawn for text, drawn in found.items() if text]

    def uses(self, templates: Iterable[str]) -> Uses:
        """Of templates that have a `size`."""
        uses, waiting = Uses({}, {}, {}), list(map(_parsed, templates))
        while waiting:
            match waiting.pop():
                case Group(items=parts):
                    waiting += parts
                case RuleReference(rule_name=name) if name not in uses.rules:
                    waiting.append(_parsed(uses.rules.setdefault(name, self.rules[name])))
                case ListReference(list_name=name) as reference:
                    if name not in uses.lists:
                        uses.lists[name] = self._list(reference)
                        waiting += [_value(one["in"]) for one in uses.lists[name].get("values", ())]
                    if not reference.is_capture:
                        uses.slots[reference.slot_name, name] = None
        return uses

    def spellings(self, value: str) -> list[str]:
        """Some of the ways to say a list's value."""
        draws = range(_DRAWS_FOR_A_VALUE if is_template(value) else 1)
        return list(
            filter(None, dict.fromkeys(tidy(self._draw(_value(value), random.Random(n), ())[0]) for n in draws))
        )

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
            options = (_value(one["in"]) for one in self._list(expression).get("values", ()))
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

    def _draw(self, expression: Expression, chance: random.Random, domains: Sequence[str]) -> _Drawn:
        # Only `random()` is promised to give the same numbers in every version of Python.
        def index(size: int) -> int:
            return int(chance.random() * size)

        text, marks, waiting = "", [], [expression]
        while waiting:
            match waiting.pop():
                case TextChunk(original_text=letters):
                    text += letters
                case Alternative(items=options):
                    waiting.append(options[index(len(options))])
                case Permutation(items=parts):
                    waiting += sorted(parts, key=lambda _: chance.random())
                case Group(items=parts):
                    waiting += reversed(parts)
                case RuleReference(rule_name=name):
                    waiting.append(_parsed(self.rules[name]))
                case ListReference() as reference:
                    spelling, value = self._pick(reference, index, domains)
                    letters = self._draw(_value(spelling), chance, domains)[0]
                    if letters.strip() and not reference.is_capture:
                        value = tidy(letters) if value is None else value
                        marks.append(Mark(reference.slot_name, len(text), len(text + letters), value))
                    text += letters
        return text, tuple(marks)

    def _pick(
        self, reference: ListReference, index: Callable[[int], int], domains: Sequence[str]
    ) -> tuple[str, JsonValue]:
        body = self._list(reference)
        if bounds := body.get("range"):
            number = (numbers := numbers_of(bounds))[index(len(numbers))]
            return str(number), number * bounds.get("multiplier", 1)
        if values := body.get("values"):
            suiting = [one for one in values if one.get("context", {}).get("domain") in domains] or values
            return (chosen := suiting[index(len(suiting))])["in"], chosen.get("out")
        return (names := stand_ins(reference.list_name, domains, self.language))[index(len(names))], None

    def _list(self, reference: ListReference) -> Fields:
        if inline := reference.get_inline_range():
            bounds = dict(zip(("from", "to", "step"), inline, strict=True))
            return read_list({"range": bounds}, Place(Path(f"{{{reference.list_name[:80]}}}")))
        return self.lists.get(reference.list_name, {"values": []})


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
