"""What fills a template's slots, in the forms that hassil and the automaton take."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple
from weakref import finalize

from hassil.expression import TextChunk
from hassil.intents import Intents, RangeSlotList, SlotList, TextSlotList, TextSlotValue
from hassil.numbers import get_rbnf_engine
from hassil.recognize import RecognizeResult
from hassil.util import normalize_text, remove_punctuation

from godel.runtime.arguments.known.lists import CONTEXT, KnownValue, KnownValues, ValueList
from godel.runtime.arguments.marks import Arguments
from godel.runtime.templates.automaton import Number, Scope, State, Words, folded, start_of
from godel.runtime.templates.block import Block

_ASSUMED = "assumed"


class _Compiled(NamedTuple):
    for_hassil: TextSlotList
    start: State


class Lists:
    def __init__(self, blocks: Iterable[Block]) -> None:
        self._domains = {domain for block in blocks for domain in _required_domains(block)}
        self._defined: dict[tuple[str, str, str], SlotList] = {}
        self._known: dict[tuple[str, int], _Compiled] = {}
        self._numbers: dict[str, State] = {}

    def defined_by(self, block: Block) -> dict[str, SlotList]:
        """Blocks share a list, and with it the automaton's states."""
        keys = {name: (block["language"], name, json.dumps(body)) for name, body in block["lists"].items()}
        new = {name: block["lists"][name] for name, key in keys.items() if key not in self._defined}
        parsed = Intents.from_dict({"language": "", "intents": {}, "lists": new}).slot_lists
        self._defined |= {keys[name]: values for name, values in parsed.items()}
        return {name: self._defined[key] for name, key in keys.items()}

    def for_hassil(self, name: str, defined: SlotList, known: KnownValues) -> SlotList:
        own = self._in_place_of(name, bool(defined.values), known) if isinstance(defined, TextSlotList) else None
        return own.for_hassil if own else defined

    def for_the_automaton(self, known: KnownValues, slot: Words | Number) -> State | None:
        if isinstance(slot, Number):
            return self._spelled_numbers(slot.language)
        own = self._in_place_of(slot.name, bool(slot.defined), known)
        return own.start if own else slot.defined

    def _in_place_of(self, name: str, is_defined: bool, known: KnownValues) -> _Compiled | None:
        """The known values, unless they are only some, and the files define that list."""
        if (values := known.get(name)) is None or (is_defined and not values.closed):
            return None
        if not (compiled := self._known.get(key := (name, id(values)))):
            compiled = self._known[key] = self._compiled(name, values)
            finalize(values, self._known.pop, key, None)
        return compiled

    def _compiled(self, name: str, values: ValueList) -> _Compiled:
        listed = [one for value in values.values for one in self._slot_values(name, value)]
        spellings = {id(one.text_in): one.text_in for one in listed}.values()
        return _Compiled(TextSlotList(name, listed), start_of((one, Scope(), None) for one in spellings))

    def _slot_values(self, name: str, known: KnownValue) -> Iterator[TextSlotValue]:
        """A device without a domain is of those that its name speaks of, or else of any."""
        value, context = known.value, dict(known.context or {})
        for spelling in dict.fromkeys((value, *known.spellings) if isinstance(value, str) else known.spellings):
            is_plain = spelling.isascii() and spelling.replace(" ", "").isalnum()
            said = TextChunk(spelling if is_plain else remove_punctuation(normalize_text(spelling)).strip())
            if said.text and (name != "name" or "domain" in context or not self._domains):
                yield TextSlotValue(said, value, context)
            elif said.text:
                for domain in sorted(self._domains.intersection(folded(spelling).split()) or self._domains):
                    yield TextSlotValue(said, value, context | {"domain": domain}, {_ASSUMED: True})

    def _spelled_numbers(self, language: str) -> State:
        if language not in self._numbers:
            lists = (values for (own, *_), values in self._defined.items() if own == language)
            ranges, words = [one for one in lists if isinstance(one, RangeSlotList) and one.words], set[str]()
            for spoken in {one.words_language or language for one in ranges}:
                with suppress(ValueError):  # No words are known for the numbers of that language.
                    engine = get_rbnf_engine(spoken)
                    for number in {number for one in ranges for number in one.get_numbers()}:
                        words.update(engine.format_number(number).text_by_ruleset.values())
            words |= {word.replace("ß", "ss") for word in words}
            self._numbers[language] = start_of((TextChunk(word), Scope(), None) for word in words)
        return self._numbers[language]


def context_of(known: KnownValues) -> Arguments:
    """Where a request comes from. A list `context_area` with one value gives its `area`."""
    given = ((name, one.values) for name, one in known.items() if name.startswith(CONTEXT))
    return {name.removeprefix(CONTEXT): values[0].value for name, values in given if len(values) == 1}


def assumes_a_domain(result: RecognizeResult) -> bool:
    matters = "domain" in result.intent_data.requires_context or "domain" in result.intent_data.excludes_context
    return matters and any(_ASSUMED in (one.metadata or ()) for one in result.entities_list)


def _required_domains(block: Block) -> list[str]:
    named = block["requires_context"].get("domain")
    named = named.get("value") if isinstance(named, dict) else named
    return [one for one in (named if isinstance(named, list) else [named]) if isinstance(one, str)]
