"""The plainest ways to forbid. Every variant knows these, with or without a request detector."""

import re
from typing import NamedTuple

_FILLERS = "just|now|actually|wait|no|but|and|ok|okay|oh|so|well|please|pls|yes|thanks|said"
_SUBJECT = r"i|we|you|they|who|why|that|which|these|those|people|still|also|\w+s|\w+ly"
_CARRIERS = "play|text|tell|write|say|saying|reply|search|called"
_DONT = "(?:do ?not|do?n'?t|dont't|do'nt)"
_FORBIDDING = (
    rf"(?:^|[,;:.!?-] ?|\b(?:{_FILLERS}) )(?:{_DONT}|never)",
    # Any other "don't" that has no subject, and is not the content of a message or the name of a song.
    rf"^(?!.{{0,40}}\b(?:{_CARRIERS}) .*{_DONT}).*?\b(?!(?:{_SUBJECT}) )\w+ {_DONT}",
    rf"^i (?:{_DONT}|never) (?:want|need) to",
    r"\bno need to",
    rf"(?:{_DONT}|never) (?:want|need) you to",
    r"\b(?:remember|sure|careful|said|try|you) not to",
    r"\byou (?:should|must) ?n[o']?t",
    r"(?<!why )\b(?:can|could|would|will) (?:you|u|we) (?:please )?not",
    r"\b(?:rather|prefer) (?:that |if )?you (?:not|(?:did|would|do) ?n[o']?t)",
    r"\b(?:let'?s|better) not",
    r"\b(?:under no circumstances?|on no account|forbid you to)",
)
# "Don't forget to" asks for it, "don't you" is a question, and "don't know my PIN" has only lost its subject.
_NO_COMMAND = (
    "forget|let me|neglect|be|hesitate|mind|worry|wait|delay|argue|ask|care|suppose|think|you|i|we|they|"
    "know|seen?|have|want|understand|remember|recogni[sz]e|work|match|seem|appear|disturb"
)
_GERMAN_STATEMENT = (
    "ich(?! (?:will|möchte|brauche))|warum|wieso|ist|sind|war|hat|wurde|geht|funktioniert|vergiss|vergessen"
)
_PATTERNS = (
    rf"(?:{'|'.join(_FORBIDDING)})(?: (?:ever|please|really|even|just))*+ (?!(?:{_NO_COMMAND})\b)(\w+)",
    rf"(?:[,;:.!?-] ?|\b(?:{_FILLERS}) )({_DONT})\W*$",
    r"\w[,;:.!? -]+(?:(?:wait|actually),? (no)|(?:never ?mind|scratch (?:that|it)))\W*$",
    rf"^(?!.*\b(?:{_GERMAN_STATEMENT})\b).*?\b(nicht|niemals|kein)(?:e[ns]?|esfalls)?\b",
    r"\w[,;.! -]+(?:ach|oder|warte|halt),? (nein)\W*$",
    r"^(?:\w+,? )?n(?:e |')(?!oublie)(\w+) (?:pas|jamais)\b",
    r"^(?:por favor,? )?no (?:me |l[oa]s? )?(?!olvides)(\w+[ae]s) (?:el|l[oa]s?|mis?|una?)\b",
    r"(?:不要|不用|不许|不准|不必|无需|不需要|禁止|不想(?!要)|(?<![区识特告分性类级])别(?![的人])|勿)(?![忘了])(\w)",
    # This may be a complaint, so any example that begins so lifts it.
    r"(?:^|[\uff0c,\u3002] ?|[你先请])(不)(?![要用许准必需想好对是知小错])\w",
    r"[\uff0c,\u3002] ?(算了|不要了?|不用了?)\W*$",
    r"(?:อย่า(?!ง|ลืม)|ไม่ต้อง|ห้าม)(\w)",
    r"(\w)ないで",
)
_PROHIBITIONS = [re.compile(pattern) for pattern in _PATTERNS]
_NEGATION = re.compile(
    r"no\b|not\b|[nt]'?t\b|never|forbid|scratch|nicht|niemals|[kn]ein|\bpas\b|jamais|[不别勿无禁算]|อย่า|ไม่|ห้าม|ないで"
)


class Prohibition(NamedTuple):
    word: str
    """What tells it from others: "erase" in "do not erase my notes"."""
    rest: str
    """Of the text, after that word."""


def prohibitions(text: str) -> list[Prohibition]:
    text = text.casefold().replace("\u2019", "'")
    if not _NEGATION.search(text):
        return []
    return [Prohibition(one[1] or "", text[one.end() :]) for pattern in _PROHIBITIONS for one in pattern.finditer(text)]
