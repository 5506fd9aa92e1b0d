"""One way in which a template reads a text."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hassil.recognize import RecognizeResult
from hassil.util import normalize_for_matching
from pydantic import JsonValue

from godel.runtime.arguments.marks import Arguments, Mark
from godel.runtime.templates.block import arguments_of
from godel.runtime.templates.lists import assumes_a_domain
from godel.runtime.templates.mending import AS_GOOD, WILD_WORD, Edit


class Match(NamedTuple):
    route: int
    marks: tuple[Mark, ...]
    implied: Arguments
    wild: tuple[Mark, ...]
    """Those of the marks that are wildcards."""
    opens_wild: bool
    assumes_a_domain: bool
    cost: int
    edits: tuple[Edit, ...] = ()
    exact: "Match | None" = None
    """The match of the text as it stands, whose wildcard takes what this one explains."""

    @property
    def arguments(self) -> Arguments:
        return arguments_of(self.marks, self.implied)

    @property
    def is_plain(self) -> bool:
        """Every word of the text is the template's own, or a value that it may take."""
        return not (self.edits or self.wild or self.assumes_a_domain)

    @property
    def strange_words(self) -> int:
        return sum(edit.strange for edit in self.edits)


def match_of(result: RecognizeResult, sent: str, spans: Sequence[tuple[int, int]], context: Arguments) -> Match:
    """`spans` says where in `sent` each letter of the text that was matched came from."""
    about, marks, wild, implied = result.intent_metadata or {}, [], [], dict[str, JsonValue]()
    for entity in result.entities_list:
        value = entity.value.strip() if isinstance(entity.value, str) else entity.value
        value = int(value) if isinstance(value, float) and value.is_integer() else value
        if not entity.text_span or not (own := spans[slice(*entity.text_span)]):
            implied[entity.name] = value
            continue
        letters = sent[own[0][0] : own[-1][1]].strip()
        start = sent.index(letters, own[0][0])
        # hassil's value lacks the punctuation, and any skip word.
        is_whole = entity.is_wildcard and normalize_for_matching(letters).text.split() == entity.text.split()
        marks.append(Mark(entity.name, start, start + len(letters), letters if is_whole else value))
        wild += marks[-1:] if entity.is_wildcard else []
    if about["context_area"] and "area" in context and "area" not in result.entities:
        implied["area"] = context["area"]
    wildcards = [one for one in result.entities_list if one.is_wildcard]
    opens_wild = any(one.text_span and not one.text_span[0] for one in wildcards)
    cost = WILD_WORD * sum(len(one.text.split()) for one in wildcards)
    return Match(about["route"], tuple(marks), implied, tuple(wild), opens_wild, assumes_a_domain(result), cost)


def best_calls(matches: Iterable[Match]) -> list[Match]:
    """The cheapest, and one for each other call that is nearly as cheap."""
    calls = dict[str, Match]()
    for one in (in_order := sorted(matches, key=lambda one: one.cost)):
        if one.cost <= in_order[0].cost + AS_GOOD:
            calls.setdefault(repr((one.route, sorted(one.arguments.items()))), one)
    return list(calls.values())
