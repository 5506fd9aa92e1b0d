"""The words of one language for numbers, times and answers. Each table is loaded when it is first used."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

import regex

from godel.runtime.arguments.known.lists import KnownValue, ValueList
from godel.runtime.arguments.words import UNSPACED, key_of

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_TOKEN_OF = {
    **{name: f"m{number}" for number, name in enumerate(_MONTHS.split(), 1)},
    **{name: f"w{number}" for number, name in enumerate(_WEEKDAYS.split())},
    **{"year": "uY", "month": "uM", "week": "uW", "day": "uD", "hour": "uh", "minute": "um", "second": "us"},
    **{"2 day ago": "d-2", "1 day ago": "d-1", "0 day ago": "d0", "in 1 day": "d1", "in 2 day": "d2"},
    **{"0 second ago": "now", "in 1 week": "nextweek", "in": "in", "ago": "ago", "am": "am", "pm": "pm"},
}
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]"
# A dash between two numbers is kept, since it makes a range of them.
_PIECE = regex.compile(
    rf"\d+(?:[:./-]\d+|,\d{{1,3}}(?!\d))*|{_LETTER}+|(?<=\d ?)-(?= ?\d)|[^\s.,'\u2019!?@-]", regex.V1
)
_WITH_DECIMAL_POINT = {"en", "zh", "ja", "ko", "th", "hi", "he"}
_KNOWN_TO_TEXT2NUM = {"en", "de", "fr", "es", "it", "pt", "nl", "da"}
UNKNOWN = "?"
WORDS_REMEMBERED = 2048


@cache
def language_of(code: str) -> "Language":
    return Language(code)


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self.decimal_mark = "." if code in _WITH_DECIMAL_POINT else ","
        self.may_tell_time = lru_cache(WORDS_REMEMBERED)(self._may_tell_time)

    @cached_property
    def table(self) -> Mapping[str, Any]:
        """Its part of languages.toml."""
        own: Mapping[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).get(
            self.code, {}
        )
        return own

    @cached_property
    def common(self) -> frozenset[str]:
        return frozenset(map(key_of, self.listed("common")))

    @cached_property
    def pronouns(self) -> frozenset[str]:
        return frozenset(map(key_of, self.listed("pronouns")))

    @cached_property
    def sums(self) -> frozenset[str]:
        return frozenset([*self.listed("sums"), "+", "&", "/", ","])

    @cached_property
    def truths(self) -> ValueList:
        yes, no = ((*self.listed(name), word) for name, word in (("yes", "true"), ("no", "false")))
        return ValueList((KnownValue(True, yes), KnownValue(False, no)))

    @cached_property
    def leads(self) -> ValueList:
        """What may stand around a bare answer."""
        return ValueList(tuple(map(KnownValue, self.listed("leads"))))

    @cached_property
    def evasions(self) -> ValueList:
        return ValueList(tuple(map(KnownValue, self.listed("evasions"))))

    @cached_property
    def day_first(self) -> bool | None:
        """In 3/4/2027. English is written both ways."""
        return None if self.code == "en" else self._calendar.get("date_order", "").startswith("D")

    def load(self, *, times: bool) -> None:
        """Ahead of the first request."""
        self.in_digits("a")
        if times:
            self.may_tell_time("a")

    def listed(self, name: str) -> list[str]:
        return self.table[name].split(",") if name in self.table else []

    def in_digits(self, text: str) -> str:
        """In lower case, with "twenty-one" as 21."""
        text = text.lower() if text.isascii() else unicodedata.normalize("NFKC", text.lower())
        return text if text.isdecimal() else self._in_digits(text)

    def time_tokens(self, text: str) -> list[str]:
        """Of one that is `in_digits`: "next friday at 7" gives next, w4 and 7. Any other word is `UNKNOWN`."""
        pieces, tokens, at = _PIECE.findall(text), [], 0
        phrases, longest = self._time_phrases
        while at < len(pieces):
            for length in range(longest.get(pieces[at], 0), 0, -1):
                if (found := phrases.get(tuple(pieces[at : at + length]))) is not None:
                    tokens += found
                    break
            else:
                length = 1
                tokens.append(pieces[at] if pieces[at][0].isdecimal() else UNKNOWN)
            at += length
        return tokens

    def _may_tell_time(self, word: str) -> bool:
        return all(piece[0].isdecimal() or piece in self._time_pieces for piece in _PIECE.findall(self.in_digits(word)))

    @cached_property
    def _in_digits(self) -> Callable[[str], str]:
        if self.code not in _KNOWN_TO_TEXT2NUM:
            return _replacing(_small_numbers(self.code))
        from text_to_num import alpha2digit

        spelled = _replacing(self.table.get("spelled", {}))
        return lambda text: alpha2digit(spelled(text), self.code, 0)

    @cached_property
    def _calendar(self) -> Mapping[str, Any]:
        try:
            info: Mapping[str, Any] = import_module(f"dateparser.data.date_translation_data.{self.code}").info
        except ModuleNotFoundError:
            return {}
        return info

    @cached_property
    def _time_pieces(self) -> set[str]:
        return {":", "/", *self._time_phrases[1], *(piece for phrase in self._time_phrases[0] for piece in phrase)}

    @cached_property
    def _time_phrases(self) -> tuple[dict[tuple[str, ...], list[str]], dict[str, int]]:
        """Their tokens, and the length of the longest that begins with each piece."""
        meanings: dict[tuple[str, ...], set[str]] = {}
        for name, phrases in {**self._calendar, **self._calendar.get("relative-type", {})}.items():
            for phrase in phrases if (token := _TOKEN_OF.get(name)) else ():
                is_a_word_too = phrase.isascii() and (len(phrase) < 3 or phrase.lower() in self.common)
                if not (str(token)[0] in "mw" and is_a_word_too):  # "we" is no Wednesday.
                    spelling = phrase.lower() if token == "us" else self.in_digits(phrase)  # "second" is no 2nd here.
                    meanings.setdefault(tuple(_PIECE.findall(spelling)), set()).add(str(token))
        for name, token in (("in \\1 day", "in"), ("\\1 day ago", "ago")):
            for pattern in self._calendar.get("relative-type-regex", {}).get(name, ()):
                pieces = _PIECE.findall(re.sub(r"\(.*\)|\\s\*", " ", pattern))
                meanings.setdefault(tuple(piece for piece in pieces if (piece,) not in meanings), {token})
        own = self.table.get("time") or {"": ",".join(self._calendar.get("skip", ()))}
        known = {phrase: list(tokens) for phrase, tokens in meanings.items() if len(tokens) == 1}
        known |= {phrase: ["uD"] for phrase, tokens in meanings.items() if tokens == {"uD", "w6"}}  # In Japanese.
        known |= {tuple(_PIECE.findall(one)): tokens.split() for tokens, some in own.items() for one in some.split(",")}
        known.pop((), None)
        return known, {phrase[0]: len(phrase) for phrase in sorted(known, key=len)}


def _replacing(phrases: Mapping[str, str]) -> Callable[[str], str]:
    if not phrases:
        return str
    edge = rf"[^\W{UNSPACED}]"
    choices = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!{edge})(?:{choices})(?!{edge})")
    return lambda text: pattern.sub(lambda found: f" {phrases[found[0]]} ", text)


def _small_numbers(code: str) -> dict[str, str]:
    """Up to a hundred, as the Unicode locale data spell them."""
    from unicode_rbnf import RbnfEngine

    with suppress(ValueError):
        engine = RbnfEngine.for_language(code)
        spellings = ((engine.format_number(number).text_by_ruleset.values(), number) for number in range(101))
        return {word.lower(): str(number) for words, number in spellings for word in words}
    return {}
