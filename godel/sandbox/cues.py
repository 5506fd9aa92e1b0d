"""Pure functions of a text that every program may call. The composer mines with the same ones."""

import re

# In scripts without spaces, each character counts as a word.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
_NEGATION = re.compile(r"\b(?:not?|never|nothing|without|cannot|(?:do|did|ca|wo|is|does)nt)\b|n['\u2019]t\b|[不别没勿]")
_TOKEN = re.compile(rf"[^\s{_UNSPACED}]+")
_DIGIT, _LETTER, _RUN = re.compile(r"\d"), re.compile(r"[^\W\d_]"), re.compile(r"([A9])\1*")
_HAS_SHAPE = re.compile(r"[\d@#/]|\w[._:]\w")
_LONGEST_SHAPE = 80


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def shapes(text: str) -> list[str]:
    """Three for each token that is no plain word: `AB-123` gives `ab-999`, `AA-999` and `A+-9+`."""
    found: list[str] = []
    if _HAS_SHAPE.search(text):
        for token in _TOKEN.findall(text.casefold()):
            token = token.strip(".,;:!?\"'()")
            if len(token) <= _LONGEST_SHAPE and _HAS_SHAPE.search(token):
                without_digits = _DIGIT.sub("9", token)
                exact = _LETTER.sub("A", without_digits)
                found += without_digits, exact, _RUN.sub(lambda run: run[1] + "+", exact)
    return found


def negated(text: str) -> bool:
    return _NEGATION.search(text.casefold()) is not None


def matches(pattern: str, text: str) -> bool:
    """Whether the regular expression is found in the text, in any letter case."""
    return re.search(pattern, text, re.IGNORECASE) is not None
