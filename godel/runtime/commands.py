"""The words of a command: where it begins, and how a route's words are stored."""

import re
from zlib import crc32

_LEAD_IN = re.compile(
    r"^(?:(?:hey|hi|ok|okay|please|pls|just|now|kindly|go ahead and|let'?s|help me|(?:can|could|would|will) (?:you|u)"
    r"|i(?: want| need| would like|'?d like)(?: you)? to)\b[, ]+)*"
)


def from_its_verb(text: str) -> str:
    """In lower case, and without the "could you please" before it."""
    return _LEAD_IN.sub("", text.casefold().replace("\u2019", "'"))


def word_key(column: int, word: str) -> int:
    return crc32(f"{column} {word}".encode())
