"""Matching a text with hassil, against the few templates that the automaton leaves."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import NamedTuple, cast

from hassil import parse_sentence
from hassil.intents import Intent, IntentData, Intents, IntentsSettings, SlotList, WildcardSlotList
from hassil.recognize import RecognizeResult, recognize_ranked
from hassil.util import fold_case

from godel.runtime.arguments.known.lists import KnownValues
from godel.runtime.phrasing.courtesy import Courtesies
from godel.runtime.templates.automaton import Scope, folded, start_of
from godel.runtime.templates.block import Block
from godel.runtime.templates.lists import Lists, assumes_a_domain, context_of
from godel.runtime.templates.match import Match, best_calls, match_of
from godel.runtime.templates.mending import AS_GOOD, Walk

# hassil tries every way to share a text among wildcards, and a word that repeats multiplies those.
_MOST_CHARACTERS, _MOST_REPEATS, _MOST_MENDS = 600, 8, 12


class _Template(NamedTuple):
    block: Block
    data: IntentData
    """With this one sentence."""


class Matcher:
    def __init__(self, stored: Iterable[tuple[int, str]]) -> None:
        """`stored` holds each route's id with blocks of its templates."""
        blocks = [(route, block) for route, text in stored for block in json.loads(text)]
        self._lists, self._parsed = Lists(block for _, block in blocks), cache(parse_sentence)
        self._templates = [one for route, block in blocks for one in self._each_sentence(route, block)]
        self._start = start_of(
            (data.sentences[0].expression, Scope(data.expansion_rules, data.slot_lists, block["language"]), at)
            for at, (block, data) in enumerate(self._templates)
        )
        self.courtesies = Courtesies(
            {block["language"] for _, block in blocks},
            {folded(word) for _, block in blocks for word in block["skip_words"]},
        )

    def readings(self, text: str, known: KnownValues) -> list[Match]:
        """The best, and any other call that could as well be meant."""
        if len(text) > _MOST_CHARACTERS:
            return []
        walk = self._walk(text, known)
        if not walk.words or max(Counter(walk.words).values()) > _MOST_REPEATS:
            return []
        exact = self._matches(walk, text, [(at, at + 1) for at in range(len(text))], known)
        if exact == [] or (exact and not exact[0].wild):
            return exact
        return best_calls(self._mended(walk, known, exact[0] if exact else None)) or exact or []

    def _each_sentence(self, route: int, block: Block) -> Iterator[_Template]:
        shared = IntentData(
            [],
            block["slots"],
            requires_context=block["requires_context"],
            excludes_context=block["excludes_context"],
            expansion_rules={name: self._parsed(body) for name, body in block["expansion_rules"].items()},
            slot_lists=self._lists.defined_by(block),
            metadata={"route": route, "custom": block["custom"], "context_area": block["context_area"]},
            required_keywords={fold_case(word) for word in block["required_keywords"]} or None,
        )
        return (_Template(block, replace(shared, sentence_texts=[text])) for text in block["sentences"])

    def _walk(self, text: str, known: KnownValues) -> Walk:
        return Walk(text, self._start, partial(self._lists.for_the_automaton, known), self.courtesies)

    def _mended(self, walk: Walk, known: KnownValues, exact: Match | None) -> Iterator[Match]:
        walk.limit = exact.cost + AS_GOOD if exact else walk.limit
        for edits, letters, spans in islice(walk.mends(), _MOST_MENDS):
            spent = sum(edit.cost for edit in edits)
            matches = self._matches(self._walk(letters, known), walk.sent, spans, known)
            if matches == []:
                walk.limit = min(walk.limit, spent + AS_GOOD)
            for match in (one._replace(edits=edits, exact=exact, cost=one.cost + spent) for one in matches or ()):
                if not exact or _explains_more(match, exact):
                    walk.limit = min(walk.limit, match.cost + AS_GOOD)
                    yield match

    def _matches(
        self, walk: Walk, sent: str, spans: Sequence[tuple[int, int]], known: KnownValues
    ) -> list[Match] | None:
        """Home Assistant's choice, and those that another domain would give. None if no template has these words.

        An empty list means that one has, but not with that number or device. Then nothing further off is meant.
        """
        by_language, found, context = defaultdict[str, list[_Template]](list), list[Match](), context_of(known)
        for one in (candidates := [self._templates[at] for at in sorted(cast(set[int], walk.templates()))]):
            by_language[one.block["language"]].append(one)
        for templates in by_language.values():
            results = self._recognised(walk.sent, templates, known)
            rivals = list(filter(assumes_a_domain, results)) if results and assumes_a_domain(results[0]) else []
            found += [match_of(result, sent, spans, context) for result in rivals or results[:1]]
        return best_calls(found) if found or not all(map(_has_a_wildcard, candidates)) else None

    def _recognised(self, text: str, templates: list[_Template], known: KnownValues) -> list[RecognizeResult]:
        intents, all_lists, blocks = dict[str, Intent](), dict[str, SlotList](), [one.block for one in templates]
        for block, data in templates:
            lists = {name: self._lists.for_hassil(name, values, known) for name, values in data.slot_lists.items()}
            with_known = replace(data, slot_lists=lists)
            vars(with_known)["sentences"] = data.sentences  # Or it would be parsed again.
            intents.setdefault(block["intent"], Intent(block["intent"])).data.append(with_known)
            all_lists |= lists  # hassil looks only here for whether a template begins with a wildcard.
        skip_words = list({word for block in blocks for word in block["skip_words"]})
        settings = IntentsSettings(any(block["ignore_whitespace"] for block in blocks))
        return recognize_ranked(
            text,
            Intents(blocks[0]["language"], intents, all_lists, skip_words=skip_words, settings=settings),
            intent_context=dict(context_of(known)),
            best_metadata_key="custom",
            best_slot_name="name",
        )


def _has_a_wildcard(template: _Template) -> bool:
    return any(isinstance(one, WildcardSlotList) for one in template.data.slot_lists.values())


def _explains_more(match: Match, exact: Match) -> bool:
    """Than a wildcard does. Strange words may go only where that frees a room or a device: "… in the hall tomorrow"."""
    frees_a_value = match.route == exact.route and len(match.marks) > len(exact.marks)
    if all(edit.letters for edit in match.edits):  # A slip explains even one word: "the kitchn timer".
        return match.cost <= exact.cost + AS_GOOD
    return match.cost < exact.cost and (frees_a_value or not match.strange_words)
