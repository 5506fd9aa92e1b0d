"""The places at which one request may end and another begin."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from godel.runtime.phrasing.commands import Form, form_of
from godel.runtime.phrasing.qualifiers import CONDITION, CORRECTION, TAKING_BACK, lowered
from godel.texts import around


class Link(IntEnum):
    AND = 0
    COMMA = 1
    STOP = 2
    THEN = 3
    """It is hardly used but between two requests."""


_MAY_HAVE_ONE = re.compile(
    r"[,.!?;&].|\s(?:and|but|plus|then|und|aber|sowie|e[nt]?|y|mais|pero|puis|luego)\b|[^\0-\u0dff]", re.DOTALL
)
# The others are compiled on first use, which most commands never come to.
_STOP, _COMMA = r"[.!?;](?=\s)|[\u3002\uff01\uff1f\uff1b]", r",(?!\d)|[\uff0c\u3001]"
_AND = r"(?<!\S)(?:and|&|but|plus|und|aber|sowie|et|mais|y|pero|e)(?=[\s,])|并且|并|และ|แล้ว"
_THEN = r"(?<!\S)(?:then|puis|luego|en daarna|en dan)(?=[\s,])|然后|然後|接着|そして|それから|แล้วก็|จากนั้น"
# These stand inside a clause as well: "mach dann das Licht aus".
_LATER = r"(?:also|after that|afterwards?|finally|dann|danach|anschließend|außerdem|ensuite|después|poi|depois)\b|再"
_ANY = f"{_THEN}|{_AND}|{_COMMA}|{_STOP}"
_JOINT = rf"(?:{_ANY})(?:\s*+(?:{_ANY}|{_LATER}))*+\s*+"
_LINKS = {Link.THEN: f"{_THEN}|{_LATER}", Link.STOP: _STOP, Link.AND: _AND, Link.COMMA: _COMMA}
_COURTESY = (
    r"(?:\W*+(?:please|pls|thanks?(?: you)?(?: (?:so|very) much| a lot)?|thx|cheers|hi|hello|hey(?: \w+)?|ok(?:ay)?"
    r"|yes|yeah|yep|no|nope|sure|oh|well|so|now|first|sorry|actually|wait|alright|great|excuse me|go(?: ahead)?|come on"
    r"|good (?:morning|afternoon|evening)|(?:can|could|would|will) you|do me a favou?r|be a dear|hurry(?: up)?"
    r"|help(?: me)?(?: out)?|advise|i(?:'d| would) like to|i (?:want|need) (?:you )?to|try|make it quick"
    r"|that'?s (?:all|it)|bitte|danke|hallo|ja|nein|guten (?:morgen|tag|abend)|merci"
    r"|gracias|por favor|请|谢谢)\b)*+\W*+"
)
_QUOTED = r"""(?<!\w)(?:"[^"]+"|'[^']+'|`[^`]+`|[\u201c\u201e][^\u201c\u201d\u201e]+[\u201c\u201d])(?!\w)"""
# What follows one of these may be more of its content: "remind me to lock up and turn off the lights".
_PASSES_ON = (
    r"\b(?:remind|tell|ask|text|message|email|reminder|note)(?: (?!how\b|what\b|where\b)\w+){0,3}? to "
    r"(?!(?:the|my|a)\b)|\b(?:saying|that says|how (?:do|can|to)|erinnere)\b|\b(?:says?|message|text|note|this): "
)
_CONDITION = rf"(?:(?:please|only|the|nur) )?(?:{CONDITION})\b"
_ADJUNCT = r"(?:in|on|at|for|from|using|with|tomorrow|tonight|im|um|am|morgen)(?: \S+){0,4}\s*"
_CORRECTION = rf"{CORRECTION}|{TAKING_BACK}|or\b|oder\b"


class Joint(NamedTuple):
    start: int
    """Where the clause before it ends."""
    end: int
    """Where the next one begins."""
    link: Link
    bound: bool
    """What comes before it may govern what follows, as a condition or a reminder does."""


def may_have_joints(text: str) -> bool:
    """All that most texts pay."""
    return _MAY_HAVE_ONE.search(text.lower()) is not None


def joints(text: str) -> list[Joint]:
    """A courtesy, a place or a condition stays with its clause, and a quotation stays whole."""
    if not may_have_joints(text):
        return []
    text = re.sub(_QUOTED, lambda quotation: "x" * len(quotation[0]), lowered(text))
    found, kept, start, governed = list(re.finditer(_JOINT, text)), [], 0, False
    for one, following in zip(found, [*(one.start() for one in found[1:]), len(text)], strict=False):
        before, after = text[start : one.start()], text[one.end() : following]
        link = next(link for link, pattern in _LINKS.items() if re.search(pattern, one[0]))
        corrects = bool(re.match(_CORRECTION, after))
        if re.fullmatch(_COURTESY, before):
            start = one.end()
            continue
        if re.fullmatch(_COURTESY, after) and (following == len(text) or (link == Link.COMMA and not corrects)):
            continue
        if link == Link.COMMA and _qualifies(after):
            continue
        governed |= corrects or _qualifies(before)
        passes_on = link <= Link.COMMA and bool(re.search(_PASSES_ON, before)) and form_of(after) != Form.QUESTION
        start = one.end()
        kept.append(Joint(one.start() + one[0].startswith("?"), start, link, governed or passes_on))
    return kept


def clauses_of(text: str, found: Sequence[Joint]) -> list[str]:
    return [text[start:end].strip() for start, end in around(text, (joint[:2] for joint in found))]


def _qualifies(clause: str) -> bool:
    """As "if it rains" and "in ten minutes" do, which are no requests for the weather or a timer."""
    return bool(re.match(_CONDITION, clause) or re.fullmatch(_ADJUNCT, clause))
