"""Known values and enum members that the tagger missed, or cut wrongly."""

from collections import defaultdict
from typing import NamedTuple

from godel.escapes import Span
from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.known.lists import Place, ValueList, list_for
from godel.runtime.arguments.marks import Mark
from godel.runtime.arguments.schemas.signatures import Signature
from godel.runtime.arguments.words import keys_outside, words_of

# What is left of the tagger's doubt when every mark is a known value, and when nothing else is new either.
_DOUBT_WHEN_KNOWN, _DOUBT_WHEN_ALL_IS_KNOWN = 0.3, 0.01
_MOST_WORDS_CORRECTED = 4


class _List(NamedTuple):
    name: str
    values: ValueList
    is_closed: bool
    is_own: bool
    """The user's, and not an enum."""


def with_known_values(draft: Draft, signature: Signature) -> Draft:
    lists = []
    for name, parameter in signature.parameters.items():
        if own := list_for(draft.known, name):
            lists.append(_List(name, own, own.closed or parameter.is_closed, is_own=True))
        if parameter.members and parameter.spellings:
            lists.append(_List(name, parameter.spellings, parameter.is_closed, is_own=False))
    draft = _Search(draft, signature, lists).done() if lists else draft
    return draft._replace(flaws=(*draft.flaws, *_unlearned_switches(draft, signature))) if signature.switches else draft


def _unlearned_switches(draft: Draft, signature: Signature) -> list[str]:
    """The "private" of "make a private repo" cannot be ignored, and may as well be denied as wanted."""
    free = set(keys_outside(draft.text, draft.marks))
    return [
        f"it speaks of {name}, and no example shows how that is said"
        for name, words in signature.switches.items()
        if words <= free and not all(map(signature.is_frame, words)) and name not in (*draft.asked, *draft.earlier)
    ]


class _Search:
    def __init__(self, draft: Draft, signature: Signature, lists: list[_List]) -> None:
        self._draft, self._signature, self._lists = draft, signature, lists
        self._words, self._marks, self._flaws = words_of(draft.text), list(draft.marks), list(draft.flaws)
        self._closed = {one.name for one in lists if one.is_closed}
        self._places: defaultdict[Span, list[_List]] = defaultdict(list)
        for one in lists:
            for place in one.values.find(draft.text):
                if one.is_own and not any(map(signature.parameters[one.name].may_be, place.values or [None])):
                    continue  # Another route takes that value under this name.
                self._add(place, one)

    def _add(self, place: Place, found_in: _List) -> None:
        lists = self._places[place.start, place.end]
        lists += [found_in] * all(one.name != found_in.name for one in lists)

    def done(self) -> Draft:
        exact = {span: list(lists) for span, lists in self._places.items()}
        self._add_mistyped()
        taken: list[Span] = []
        for span in sorted(self._places, key=lambda span: span[0] - span[1]):
            if not any(start < span[1] and span[0] < end for start, end in taken) and self._take(span, span in exact):
                taken.append(span)
        marks = tuple(sorted(self._marks, key=lambda mark: mark.start))
        confirmed = [mark for mark in marks if [one.name for one in exact.get(mark[1:3], ())] == [mark.name]]
        chance = self._draft.chance
        if chance is not None and confirmed:
            is_all_known = len(confirmed) == len(marks) and not self._strange([mark[1:3] for mark in marks])
            left = _DOUBT_WHEN_ALL_IS_KNOWN if is_all_known else _DOUBT_WHEN_KNOWN ** (len(confirmed) / len(marks))
            chance = 1 - (1 - chance) * left
        return self._draft._replace(marks=marks, chance=chance, flaws=tuple(self._flaws))

    def _strange(self, spans: list[Span]) -> list[int]:
        """The words outside these that do not stand around the route's values."""
        return [
            at
            for at, (key, start) in enumerate(zip(self._words.keys, self._words.starts, strict=True))
            if not any(one <= start < end for one, end in spans) and not self._signature.is_frame(key)
        ]

    def _add_mistyped(self) -> None:
        lists = [one for one in self._lists if one.is_own and one.is_closed]
        free = [mark[1:3] for mark in self._marks if mark.name not in self._closed]
        for at in self._strange([*self._places, *free])[:_MOST_WORDS_CORRECTED] if lists else ():
            for one in lists:
                place = one.values.corrected(self._words, at)
                if place and one.values.near.of(" ".join(self._keys(place.start, place.end))):
                    self._add(place, one)

    def _keys(self, start: int, end: int) -> list[str]:
        return [key for key, at in zip(self._words.keys, self._words.starts, strict=True) if start <= at < end]

    def _take(self, span: Span, is_exact: bool) -> bool:
        """Whether the span is now a mark."""
        (start, end), lists = span, self._places[span]
        touched = [mark for mark in self._marks if mark.start < end and start < mark.end]
        outside = [key for mark in touched for key in (*self._keys(mark.start, start), *self._keys(end, mark.end))]
        tagged = [one for one in lists if any(mark.name == one.name for mark in touched)]
        if tagged and len(touched) == 1 and touched[0][1:3] == span:
            return True
        # "guest bedroom" is not the bedroom, and a title may hold any word.
        if outside and not (
            all(mark.name in self._closed for mark in touched) and all(map(self._signature.is_frame, outside))
        ):
            return False
        if touched and not tagged and not all(self._gives_way(mark, span, lists) for mark in touched):
            return False
        names = [one.name for one in tagged or lists if tagged or self._is_meant(one, span, is_exact)]
        names = [name for name in names if all(mark.name != name for mark in self._marks)] or names
        if len(names) > 1 and not tagged:
            self._flaws.append(f'"{self._draft.text[start:end]}" may be the {names[0]} or the {names[1]}')
        elif names:
            self._marks = [mark for mark in self._marks if mark not in touched] + [Mark(names[0], start, end)]
        return bool(names)

    def _gives_way(self, mark: Mark, span: Span, lists: list[_List]) -> bool:
        """To another argument's known value, within which it lies."""
        return mark.name in self._closed or (mark[1:3] != span and any(one.is_own for one in lists))

    def _is_meant(self, one: _List, span: Span, is_exact: bool) -> bool:
        """Whether a spelling that the tagger passed over is a value here."""
        signature, keys = self._signature, self._keys(*span)
        parameter = signature.parameters[one.name]
        is_wanted = one.name in (self._draft.asked or signature.required) and one.name not in self._draft.earlier
        is_wanted = is_wanted and all(mark.name != one.name for mark in self._marks)
        if all(key.isdecimal() for key in keys) and not is_wanted:
            return False
        if all(map(signature.is_frame, keys)):  # Such as "on", or "lights": it counts only where nothing else could.
            places = sum(other.name == one.name for others in self._places.values() for other in others)
            return is_exact and is_wanted and places == 1 and (bool(self._draft.asked) or not parameter.is_implied)
        if not one.is_closed:
            return is_wanted
        # A list of fields to return holds words that any request may use.
        return one.is_own or is_wanted or not parameter.may_be_list or parameter.is_seen
