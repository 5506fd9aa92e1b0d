"""What makes a text acceptable, and when two texts are the same or nearly so."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

from godel.errors import BadInput
from godel.escapes import Span

MAX_TEXT_LENGTH = 20_000

_QUOTED = re.compile(r"""(?<!\w)(?:"[^"]{1,200}"|'[^']{1,200}'|`[^`]{1,200}`|\u201c[^\u201d]{1,200}\u201d)(?!\w)""")
_ADDRESS = re.compile(r"://|^www\.|\w@\w")
_PATH = re.compile(r"^[~.]{0,2}[/\\]\w|^[a-z]:[/\\]|\w[/\\]\w+[/\\]\w|\w\w\.[a-z]\w{1,3}\W?$")
_NUMBER = re.compile(r"\d+(?:[.,:/-]\d+)*")
_SENTENCE_MARKS = ".,!?;:"


def check_text(text: str, what: str = "the text") -> None:
    if not isinstance(text, str):
        raise BadInput(f"{what} must be a string, not {type(text).__name__}")
    if len(text) > MAX_TEXT_LENGTH:
        raise BadInput(f"{what} has {len(text):,} characters and the limit is {MAX_TEXT_LENGTH:,}; shorten it")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise BadInput(f"{what} is not valid Unicode; give it as UTF-8") from None


def tidy(text: str) -> str:
    """One spelling for texts that look the same."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def text_key(text: str) -> str:
    """Equal for texts that differ only in case and spacing."""
    return tidy(text.casefold())


def around(text: str, spans: Iterable[Span]) -> list[Span]:
    """What lies before, between and after these, which are in order."""
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return list(zip(edges[::2], edges[1::2], strict=True))


def masked(text: str) -> str:
    """The text with case, numbers, quoted strings, paths and addresses masked."""
    words = _QUOTED.sub("<quoted>", text_key(text)).split()
    return " ".join(filter(None, [word if word.isalpha() else _masked_word(word) for word in words]))


def _masked_word(word: str) -> str:
    if _ADDRESS.search(word):
        return "<address>"
    if _PATH.search(word):
        return "<path>"
    return _NUMBER.sub("<number>", word).strip(_SENTENCE_MARKS)


def fingerprint(identity: str) -> str:
    return hashlib.blake2b(identity.encode(), digest_size=12).hexdigest()


def shape_of(text: str) -> str:
    """Equal for texts that differ only in what is masked."""
    return fingerprint(f"masked {masked(text)}")
