"""Matching a text with hassil, against the few templates that the automaton leaves."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple, cast
from weakref import finalize

from hassil import parse_sentence
from hassil.expression import TextChunk
from hassil.intents import (
    Intent,
    IntentData,
    Intents,
    IntentsSettings,
    RangeSlotList,
    SlotList,
    TextSlotList,
    TextSlotValue,
)
from hassil.numbers import get_rbnf_engine
from hassil.recognize import RecognizeResult, recognize_ranked
from hassil.util import TrackedText, fold_case, normalize_for_matching, normalize_text, remove_punctuation
from pydantic import JsonValue

from godel.runtime.arguments.known import KnownValue, KnownValues
from godel.runtime.arguments.marks import Arguments, Mark
from godel.runtime.templates.automaton import Number, Scope, State, Words, folded, start_of
from godel.runtime.templates.block import Block, arguments_of
from godel.runtime.templates.courtesy import Courtesies
from godel.runtime.templates.mending import AS_GOOD, WILD_WORD, Edit, Walk, mended

_CONTEXT = "context_"
"""Before the name of a list that says where a request comes from: `context_area`."""
# hassil tries every way to share a text among wildcards.
_MOST_WORDS, _MOST_REPEATS, _MOST_MENDS = 100, 8, 12
_ASSUMED = "assumed"
_parsed = lru_cache(maxsize=2**12)(parse_sentence)


class Match(NamedTuple):
    route: int
    marks: tuple[Mark, ...]
    implied: Arguments
    wild: tuple[Mark, ...]
    """Those of the marks that are wildcards."""
    typed: tuple[tuple[str, Edit], ...]
    """Each edit, with the words that it changed."""
    assumes_a_domain: bool
    cost: int

    @property
    def arguments(self) -> Arguments:
        return arguments_of(self.marks, self.implied)


class _Template(NamedTuple):
    block: Block
    data: IntentData
    """With this one sentence, and without the block's lists."""
    lists: dict[str, SlotList]


class _Known(NamedTuple):
    listed: TextSlotList
    start: State


class Matcher:
    def __init__(self, stored: Iterable[tuple[int, str]]) -> None:
        """`stored` holds each route's id with blocks of its templates."""
        blocks = [(route, block) for route, text in stored for block in json.loads(text)]
        list_of = cache(_slot_list)  # So that blocks share a list, and with it the automaton's states.
        self._templates: list[_Template] = []
        for route, block in blocks:
            lists = {name: list_of(name, json.dumps(body)) for name, body in block["lists"].items()}
            self._templates += [_Template(block, data, lists) for data in _each_sentence(route, block)]
        self._start = start_of(
            (one.data.sentences[0].expression, Scope(one.data.expansion_rules, one.lists, one.block["language"]), at)
            for at, one in enumerate(self._templates)
        )
        self.courtesies = Courtesies(
            {block["language"] for _, block in blocks}, {word for _, block in blocks for word in block["skip_words"]}
        )
        self._domains = {domain for _, block in blocks for domain in _domains(block["requires_context"])}
        self._known: dict[tuple[str, int], _Known] = {}
        self._numbers: dict[str, State] = {}

    def readings(self, text: str, known: KnownValues) -> list[Match]:
        """The best, and any other call that could as well be meant."""
        plain = normalize_for_matching(text)
        words = folded(plain.text).split()
        if not words or len(words) > _MOST_WORDS or max(Counter(words).values()) > _MOST_REPEATS:
            return []
        walk = self._walk(text, plain, known)
        exact = self._matches(text, text, [(at, at + 1) for at in range(len(text))], walk, known)
        if exact and not exact[0].wild:
            return exact
        found, tried = list(exact or ()), set[str]()
        walk.limit = found[0].cost - 1 if found else walk.limit
        # A template that hassil refuses has the words, but not that number or device. Nothing dearer is meant then.
        for edits in walk.mends(boldly=not found) if exact != [] else ():
            letters, spans = mended(plain, edits)
            if letters in tried:
                continue
            tried.add(letters)
            spent = sum(edit.cost for edit in edits)
            typed = tuple((_words_under(edit, folded(plain.text)), edit) for edit in edits)
            matches = (
                self._matches(text, letters, spans, self._walk(letters, normalize_for_matching(letters), known), known)
                or []
            )
            matches = [one._replace(typed=typed, cost=one.cost + spent) for one in matches]
            found += [one for one in matches if not exact or one.cost < exact[0].cost]
            walk.limit = min(walk.limit, (matches[0].cost if matches else spent + WILD_WORD) + AS_GOOD)
            if len(tried) == _MOST_MENDS:
                break
        return _best_calls([one for one in found if one.typed] or found)

    def _walk(self, text: str, plain: TrackedText, known: KnownValues) -> Walk:
        def values_of(slot: Words | Number) -> State | None:
            if isinstance(slot, Number):
                return self._spelled_numbers(slot.language)
            own = self._in_place_of(slot.name, bool(slot.defined), known)
            return own.start if own else slot.defined

        return Walk(text, plain, self._start, values_of, self.courtesies)

    def _matches(
        self, sent: str, text: str, spans: Sequence[tuple[int, int]], walk: Walk, known: KnownValues
    ) -> list[Match] | None:
        """Home Assistant's choice, and those that another domain would give. None if no template has these words."""
        by_language = defaultdict[str, list[_Template]](list)
        for at in sorted(cast(set[int], walk.templates())):
            by_language[self._templates[at].block["language"]].append(self._templates[at])
        found = []
        for templates in by_language.values():
            results = self._recognised(text, templates, known)
            rivals = list(filter(_assumes_a_domain, results)) if results and _assumes_a_domain(results[0]) else []
            found += [_match(result, sent, spans, known) for result in rivals or results[:1]]
        return _best_calls(found) if by_language else None

    def _recognised(self, text: str, templates: list[_Template], known: KnownValues) -> list[RecognizeResult]:
        intents, all_lists, blocks = dict[str, Intent](), dict[str, SlotList](), [one.block for one in templates]
        for one in templates:
            lists = {name: self._values(name, values, known) for name, values in one.lists.items()}
            data = replace(one.data, slot_lists=lists)
            vars(data)["sentences"] = one.data.sentences  # Or it would be parsed again.
            intents.setdefault(name := one.block["intent"], Intent(name)).data.append(data)
            all_lists |= lists  # hassil looks only here for whether a template begins with a wildcard.
        skip_words = list({word for block in blocks for word in block["skip_words"]})
        settings = IntentsSettings(any(block["ignore_whitespace"] for block in blocks))
        return recognize_ranked(
            text,
            Intents(blocks[0]["language"], intents, all_lists, skip_words=skip_words, settings=settings),
            intent_context=_context(known),
            best_metadata_key="custom",
            best_slot_name="name",
        )

    def _values(self, name: str, defined: SlotList, known: KnownValues) -> SlotList:
        own = isinstance(defined, TextSlotList) and self._in_place_of(name, bool(defined.values), known)
        return own.listed if own else defined

    def _in_place_of(self, name: str, is_defined: bool, known: KnownValues) -> _Known | None:
        """The known values, unless they are only some, and the files define that list."""
        if (values := known.get(name)) is None or (is_defined and not values.closed):
            return None
        if not (compiled := self._known.get(key := (name, id(values)))):
            listed = [one for value in values.values for one in self._slot_values(name, value)]
            start = start_of((one.text_in, Scope(), None) for one in {id(v.text_in): v for v in listed}.values())
            compiled = self._known[key] = _Known(TextSlotList(name, listed), start)
            finalize(values, self._known.pop, key, None)
        return compiled

    def _slot_values(self, name: str, known: KnownValue) -> Iterator[TextSlotValue]:
        """A device without a domain is of those that its name speaks of, or else of any."""
        value, context = known.value, dict(known.context or {})
        for spelling in dict.fromkeys((value, *known.spellings) if isinstance(value, str) else known.spellings):
            said = TextChunk(remove_punctuation(normalize_text(spelling)).strip())
            if said.text and (name != "name" or "domain" in context or not self._domains):
                yield TextSlotValue(said, value, context)
            elif said.text:
                for domain in sorted(self._domains.intersection(folded(spelling).split()) or self._domains):
                    yield TextSlotValue(said, value, context | {"domain": domain}, {_ASSUMED: True})

    def _spelled_numbers(self, language: str) -> State:
        if language not in self._numbers:
            lists = {id(v): v for t in self._templates if t.block["language"] == language for v in t.lists.values()}
            ranges = [one for one in lists.values() if isinstance(one, RangeSlotList) and one.words]
            words = set[str]()
            for one_language in {one.words_language or language for one in ranges}:
                with suppress(ValueError):  # It has no words for this language.
                    engine = get_rbnf_engine(one_language)
                    for number in {number for one in ranges for number in one.get_numbers()}:
                        words.update(engine.format_number(number).text_by_ruleset.values())
            words |= {word.replace("ß", "ss") for word in words}
            self._numbers[language] = start_of((TextChunk(word), Scope(), None) for word in words)
        return self._numbers[language]


def _each_sentence(route: int, block: Block) -> Iterator[IntentData]:
    keywords = {fold_case(word) for word in block["required_keywords"]} or None
    shared = IntentData(
        [],
        block["slots"],
        requires_context=block["requires_context"],
        excludes_context=block["excludes_context"],
        expansion_rules={name: _parsed(body) for name, body in block["expansion_rules"].items()},
        metadata={"route": route, "custom": block["custom"], "context_area": block["context_area"]},
        required_keywords=keywords,
    )
    return (replace(shared, sentence_texts=[text]) for text in block["sentences"])


def _slot_list(name: str, body: str) -> SlotList:
    return Intents.from_dict({"language": "", "intents": {}, "lists": {name: json.loads(body)}}).slot_lists[name]


def _domains(context: dict[str, Any]) -> list[str]:
    named = context.get("domain")
    named = named.get("value") if isinstance(named, dict) else named
    return [one for one in (named if isinstance(named, list) else [named]) if isinstance(one, str)]


def _context(known: KnownValues) -> dict[str, JsonValue]:
    given = ((name, one.values) for name, one in known.items() if name.startswith(_CONTEXT))
    return {name.removeprefix(_CONTEXT): values[0].value for name, values in given if len(values) == 1}


def _assumes_a_domain(result: RecognizeResult) -> bool:
    matters = "domain" in result.intent_data.requires_context or "domain" in result.intent_data.excludes_context
    return matters and any(_ASSUMED in (one.metadata or ()) for one in result.entities_list)


def _match(result: RecognizeResult, sent: str, spans: Sequence[tuple[int, int]], known: KnownValues) -> Match:
    about, marks, wild, implied = result.intent_metadata or {}, [], [], dict[str, JsonValue]()
    for entity in result.entities_list:
        value = entity.value.strip() if isinstance(entity.value, str) else entity.value
        value = int(value) if isinstance(value, float) and value.is_integer() else value
        if not entity.text_span or not (own := spans[slice(*entity.text_span)]):
            implied[entity.name] = value
            continue
        start, end = own[0][0], own[-1][1]
        letters = sent[start:end].strip()
        start = sent.index(letters, start)
        # hassil's value lacks the punctuation, and any skip word.
        is_whole = entity.is_wildcard and normalize_for_matching(letters).text.split() == entity.text.split()
        marks.append(Mark(entity.name, start, start + len(letters), letters if is_whole else value))
        wild += marks[-1:] if entity.is_wildcard else []
    if about["context_area"] and "area" not in result.entities and (area := _context(known).get("area")):
        implied["area"] = area
    cost = WILD_WORD * sum(len(one.text.split()) for one in result.entities_list if one.is_wildcard)
    return Match(about["route"], tuple(marks), implied, tuple(wild), (), _assumes_a_domain(result), cost)


def _words_under(edit: Edit, text: str) -> str:
    end = edit.end if " " in text[edit.end - 1 : edit.end] else f"{text} ".index(" ", edit.end)
    return text[edit.start : end].strip()


def _best_calls(matches: list[Match]) -> list[Match]:
    calls = dict[str, Match]()
    for one in sorted(matches, key=lambda one: one.cost):
        calls.setdefault(repr((one.route, sorted(one.arguments.items()))), one)
    return [one for one in calls.values() if one.cost <= min(one.cost for one in matches) + AS_GOOD]
