"""Values put a text near a route whatever else it says. So the words outside its marks must vouch for the call."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple

from godel.runtime.arguments.marks import Mark, mark_at
from godel.runtime.phrasing.commands import FUNCTION_WORDS, LOOK_UPS, VERBS, Form, form_of, word_set
from godel.runtime.phrasing.courtesy import Courtesies
from godel.runtime.phrasing.qualifiers import lowered

Shows = Callable[[str], bool]
"""Whether one of the route's examples vouched for this key."""

_MARK = "_"
_PARTICLES = {"on", "off", "up", "down", "out", "an", "aus", "auf", "zu", "ein"}
_PLACE = re.compile(r"\b(?:in|at|im|beim?)(?: (?:the|my|our|de[mnr]))?+ (\w+|[^\w\s])")
_TOKEN = re.compile(r"[^\W\d]+(?:'[^\W\d]+)?|[$€£¥₹¢%°]")
_ENDINGS = re.compile(r"(?<=\w{3})(?:ing|ed|en|e|s){1,3}$")
_UNITS = {"$": "dollar", "€": "euro", "£": "pound", "¥": "yen", "₹": "rup", "¢": "cent", "%": "percent", "°": "degr"}
_SPELLINGS = {**_UNITS, "prozent": "percent", "grad": "degr"}
_SYNONYMS = [
    word_set(" ".join(_ENDINGS.sub("", verb) for verb in verbs.split()))
    for verbs in (
        "delete remove erase drop discard trash",
        "create make",
        "add put append insert include",
        "set change adjust make put",
        "book reserve schedule arrange",
        "send transfer wire pay",
        "text message tell",
        "turn switch",
        "start begin launch",
        "stop cancel abort",
        "machen schalten stellen setzen",
        "überweisen schicken senden zahlen",
    )
]
_IDLE = (FUNCTION_WORDS - {"not", "no", "about"}) | word_set(
    "from as into our your his her their der die das den dem ein eine einen im am an auf für von zu um"
)
_CHARACTERS_BEFORE = 40
_BOUNDS = re.compile(r"\b(?:up to|down to|bis zu) \W?$")
_EXCLUDES = re.compile(
    r"\b(not|never|but|outside|instead of|rather than|nicht|kein\w*|außerhalb|(?:an)?statt)"
    r"(?: (?:on|in|at|to|from|for|with|of|the|my|an?|am|im|um|nach|von|für|mit|de[mnrs]|die|das))* \W?$"
)


class Token(NamedTuple):
    letters: str
    start: int
    end: int

    @property
    def stem(self) -> str:
        return _SPELLINGS.get(found := _ENDINGS.sub("", self.letters), found)


@cache
def courtesies() -> Courtesies:
    return Courtesies(("en", "de", "fr", "es"), ())


class Frame:
    """A text's words and signs, with one token for each mark."""

    def __init__(self, text: str, marks: Sequence[Mark]) -> None:
        self._text, self._marks = lowered(text), marks
        self._tokens, self._units_in_marks = [Token(_MARK, *mark[1:3]) for mark in marks], list[Token]()
        for found in _TOKEN.finditer(self._text):
            if not mark_at(marks, *(token := Token(found[0], *found.span()))[1:]):
                self._tokens.append(token)
            elif token.stem in _UNITS.values():
                self._units_in_marks.append(token)
        self._tokens.sort(key=lambda token: token.start)

    def vouched(self) -> Iterator[str]:
        """The keys of an example: its words, the first that tells anything with its synonyms, and what it excludes."""
        yield from (f"~{one.stem}" for one in (*self._tokens, *self._units_in_marks))
        opening = next((one.stem for one in self._after_courtesies() if _tells(one)), "")
        for verb in {opening}.union(*(verbs for verbs in _SYNONYMS if opening in verbs)):
            yield from (f"^{verb}", f"~{verb}")
        yield from (f"not {found[1]}" for found, _ in self._exclusions())

    def other_action(self, shows: Shows) -> tuple[int, int] | None:
        """Its verb, if no example has it. Without one, any word that none has, unless a word that opens one follows."""
        tokens = self._after_courtesies()
        if _begins_with_a_verb([one.letters for one in tokens[:2]]):
            return None if shows(f"~{tokens[0].stem}") else tokens[0][1:]
        telling = [one.stem for one in tokens if _tells(one)]
        if any(shows(f"^{stem}") for stem in telling or [""]):
            return None
        strange = (one[1:] for one in tokens if not shows(f"~{one.stem}") and not _is_mark_or_courtesy(one.letters))
        return next(strange, None if telling else (0, len(self._text)))

    def other_thing(self, shows: Shows) -> tuple[int, int] | None:
        """A word that no example has, where nothing else after the verb is theirs: "turn off the kitchen fan"."""
        things = [one for one in self._after_courtesies()[1:] if _tells(one) and one.letters not in _PARTICLES]
        return None if not things or any(shows(f"~{one.stem}") for one in things) else things[-1][1:]

    def unmarked_places(self, shows: Shows) -> Iterator[tuple[int, int]]:
        """Where a value would stand, a word that is in no mark and in no example: "the lights in the snug"."""
        for found in _PLACE.finditer(self._text):
            word = Token(found[1], *found.span(1))
            is_strange = _tells(word) and not shows(f"~{word.stem}") and not word.letters[0].isdigit()
            if is_strange and not mark_at(self._marks, *found.span()):
                yield found.span()

    def beside(self, number: Mark, shows: Shows) -> Iterator[tuple[int, int]]:
        """What no example has, next to a number: "50 cents", "€50", "by 2", "2 degrees warmer"."""
        at = self._tokens.index(Token(_MARK, *number[1:3]))
        start = bound.start() if (bound := self._before(number, _BOUNDS)) else number.start
        before = [one for one in self._tokens[:at] if one.start >= start] or self._tokens[:at][-1:]
        inside = (one for one in self._units_in_marks if number.start <= one.start < number.end)
        for one in (*before, *inside, *takewhile(_tells, self._tokens[at + 1 : at + 3])):
            if _tells(one) and not shows(f"~{one.stem}") and one.letters not in number.name.lower().split("_"):
                yield min(one.start, number.start), max(one.end, number.end)

    def excluded(self, shows: Shows) -> Iterator[tuple[int, int]]:
        """Values that it speaks against: "not on Friday"."""
        return ((found.start(), mark.end) for found, mark in self._exclusions() if not shows(f"not {found[1]}"))

    def _exclusions(self) -> Iterator[tuple[re.Match[str], Mark]]:
        for mark in self._marks:
            if (found := self._before(mark, _EXCLUDES)) and not mark_at(self._marks, *found.span(1)):
                yield found, mark

    def _before(self, mark: Mark, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.search(self._text, max(mark.start - _CHARACTERS_BEFORE, 0), mark.start)

    def _after_courtesies(self) -> list[Token]:
        """The word "get" is one in "if you get a chance", but not in "get 50 dollars"."""
        letters = [one.letters for one in self._tokens]
        runs = enumerate(courtesies().runs(list(takewhile(_MARK.__ne__, letters))), 1)
        ends = (end for end, run in runs if not run.strange and letters[end - 1] not in LOOK_UPS)
        return self._tokens[max(ends, default=0) :]


def _begins_with_a_verb(words: list[str]) -> bool:
    if not words or words[0] == _MARK:
        return False
    return words[0] in VERBS or words[0] in LOOK_UPS or form_of(" ".join(words)) == Form.COMMAND


def _tells(token: Token) -> bool:
    return token.letters not in _IDLE and not _is_mark_or_courtesy(token.letters)


@lru_cache(maxsize=4096)
def _is_mark_or_courtesy(letters: str) -> bool:
    return letters == _MARK or courtesies().are_all([letters])
