"""Numbers, in digits or in words."""

import re
from functools import cache, lru_cache

from godel.runtime.arguments.parsers.languages import WORDS_REMEMBERED, Language
from godel.runtime.arguments.words import UNSPACED, stretches, words_of

Number = int | float
LONGEST = 100
"""Characters of a number, date or duration."""

_DIGITS_IN_A_FLOAT = 15
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*|(?<![\w.])\.\d+")
_SCALED = re.compile(r"(?<![\d.,])(\d+(?:[.,]\d+)?) (100|1000|1000000|1000000000)(?![\d.,])")
_PART_OF_A_NAME = re.compile(rf"[^\W{UNSPACED}]-?$")
_SIGN = re.compile(r"[-\u2212][$€£]?$")
_ORDINAL_ENDINGS = {"st", "nd", "rd", "th", "er", "º"}


def number_in(text: str, language: Language) -> Number | None:
    """ "eight people" is 8. "me and 3 friends" is no one number."""
    found = amount_in(text, language)
    return found[0] if found else None


def amount_in(text: str, language: Language) -> tuple[Number, tuple[str, ...]] | None:
    """The number, and the other words."""
    if len(text) > LONGEST:
        return None
    if text.isdecimal():
        number = from_digits(text, language)
        return None if number is None else (number, ())
    digits, scale = language.in_digits(text), 1
    if (scaled := _SCALED.search(digits)) and scaled[2] not in text:
        digits, scale = digits.replace(scaled[0], scaled[1]), int(scaled[2])
    found = list(_NUMBER.finditer(digits))
    if len(found) != 1 or (number := from_digits(found[0][0], language)) is None:
        return None
    before, after = digits[: found[0].start()], digits[found[0].end() :]
    if _PART_OF_A_NAME.search(before):
        return None
    half, dozen, minus = _modifiers(language)
    if half and half in after:
        number, after = number + 0.5, after.replace(half, "")
    rest = [key for key in words_of(f"{before} {after}").keys if key not in _ORDINAL_ENDINGS]
    if _SIGN.search(before) or minus.intersection(rest):
        scale = -scale
    scale *= 12 if dozen in rest else 1
    rest = [key for key in rest if key != dozen and key not in minus]
    return None if language.sums.intersection(rest) else (tidy_number(number * scale), tuple(rest))


def from_digits(digits: str, language: Language) -> Number | None:
    """None for one such as 007, which a number would not keep."""
    mark, other = language.decimal_mark, "," if language.decimal_mark == "." else "."
    if other in digits and re.fullmatch(rf"[1-9]\d{{0,2}}(?:\{other}\d{{3}})+(?:\{mark}\d+)?", digits):
        digits = digits.replace(other, "")
    if digits.isdecimal():
        return None if digits[0] == "0" and len(digits) > 2 else int(digits)
    if len(digits) > _DIGITS_IN_A_FLOAT + 1:
        return None
    try:
        return tidy_number(float(digits.replace(",", ".")))
    except ValueError:
        return None


def tidy_number(number: Number) -> Number:
    """Without the noise of arithmetic, and whole where it can be."""
    number = float(f"{number:.{_DIGITS_IN_A_FLOAT}g}") if isinstance(number, float) else number
    return int(number) if number == int(number) else number


@lru_cache(maxsize=WORDS_REMEMBERED)
def may_be_in_a_number(word: str, language: Language) -> bool:
    return word in _joining_words(language) or any(map(str.isdecimal, language.in_digits(word)))


def has_minus_before(text: str, start: int) -> bool:
    return text[max(start - 2, 0) : start] in ("-", " -", "(-")


def numbers_in(text: str, language: Language) -> list[tuple[int, int, Number]]:
    def bare(letters: str) -> Number | None:
        found = amount_in(letters, language)
        return found[0] if found and not found[1] else None

    found = []
    for start, end, number in stretches(text, lambda word: may_be_in_a_number(word, language), bare):
        is_signed = has_minus_before(text, start)
        found.append((start - is_signed, end, -number if is_signed else number))
    return found


@cache
def _modifiers(language: Language) -> tuple[str, str, frozenset[str]]:
    return language.table.get("half", ""), language.table.get("dozen", ""), frozenset(language.listed("minus"))


@cache
def _joining_words(language: Language) -> frozenset[str]:
    half, dozen, minus = _modifiers(language)
    return frozenset([".", ",", "point", "komma", "virgule", dozen, *half.split(), *minus])
