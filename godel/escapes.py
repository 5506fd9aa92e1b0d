"""Searching a text as it stands, and as it reads once the escapes of JSON, addresses, HTML and terminals are undone."""

import html
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import unquote

Span = tuple[int, int]

# Each may have been escaped several times over. An address spells one letter in up to four bytes.
_ESCAPE = re.compile(
    r"(?P<colour>(?:\x1b|\\{1,8}(?:u001b|x1b|033))\[[\d;]{0,20}m)"
    r"""|\\{1,8}(?:u(?P<wide>[\da-f]{4})|x(?P<narrow>[\da-f]{2})|(?P<space>(?-i:[nrtbfv]))|(?P<itself>["'/]))"""
    r"|(?P<bytes>%(?:25){0,3}[\da-f]{2}(?:%(?:25){0,3}[89ab][\da-f]){0,3})"
    r"|&(?:amp;){0,3}(?P<entity>#\d{1,7}|#x[\da-f]{1,6}|[a-z]{2,8});",
    re.IGNORECASE | re.ASCII,
)
_SIGN = re.compile(r"[\\%&\x1b]")


def in_any_spelling(text: str, find: Callable[[str], Iterable[Span]]) -> Iterator[Span]:
    """Both readings count: the `\\n` of `C:\\notes` is no escape."""
    yield from find(text)
    if not _SIGN.search(text):
        return
    pieces, done, shift, ends, shifts = list[str](), 0, 0, [0], [0]
    for escape in _ESCAPE.finditer(text):
        pieces += text[done : escape.start()], (meant := _meant(escape))
        done, shift = escape.end(), shift + len(escape[0]) - len(meant)
        ends.append(done - shift)
        shifts.append(shift)
    for start, end in find("".join([*pieces, text[done:]])) if pieces else ():
        yield start + shifts[bisect_right(ends, start) - 1], end + shifts[bisect_right(ends, end) - 1]


def _meant(escape: re.Match[str]) -> str:
    if code := escape["wide"] or escape["narrow"]:
        return chr(int(code, 16))
    if escape["bytes"]:
        return unquote(re.sub(r"%(?:25)+(?=\w\w)", "%", escape["bytes"]))
    if escape["entity"]:
        return html.unescape(f"&{escape['entity']};")
    return escape["itself"] or ("\n" if escape["space"] else " ")
