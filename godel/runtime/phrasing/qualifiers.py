"""Words that narrow or put off what is asked: "except the hall", "if it rains", "at five". English and German."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    EXCEPTION = "an exception"
    CONDITION = "a condition"
    CORRECTION = "a correction"
    TIME = "a time"
    QUANTITY = "a quantity"


_SPELLED = (
    r"two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|dozen"
    r"|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|elf|zwölf|\w+zehn|\w*(?:zwanz|dreiß|vierz|fünfz|sechz|siebz"
    r"|achtz|neunz)ig|\w*hundert|\w*tausend"
)
_NUMBER = rf"(?:\d+(?:[.,:]\d+)?|one|eins|{_SPELLED})"
_UNIT = (
    r"(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|night|week|fortnight|month|year)s?"
    r"|(?:sekunde|minute|\w*stunde|woche)n?|(?:tag|monat|jahr)(?:en?)?"
)
_SOME = r"an?|a few|a couple(?: of)?|several|half an?|the next|eine[mnr]?(?: halben?)?|ein paar"
_DAY = (
    r"(?:mon|tues|wednes|thurs|fri|satur|sun|week|work)days?|weekends?|christmas|easter"
    r"|january|february|april|june|july|august|september|october|november|december"
    r"|(?:in|of) ma(?:rch|y)|ma(?:rch|y) \d\d?"
    r"|(?:mon|diens|donners|frei|sams|sonn|werk|wochen)tags?|mittwochs?|wochenende"
    r"|januar|februar|märz|mai|juni|juli|oktober|dezember"
)
_PART_OF_A_DAY = r"morning|afternoon|evening|night"
_HOUR = r"noon|midday|midnight|dawn|dusk|sunrise|sunset|sundown|(?:bed|lunch|dinner|tea) ?time"
_SUBJECT = r"(?:i|you|he|she|it|we|they|the|my|our|there|(?:some|no|every|any)(?:one|body))\b"
_POLITE = (
    r"(?:you|u)(?: (?:can|could|would|will|may|please|like|do ?n[o']?t mind|would ?n[o']?t mind|are able|(?:get|have) a"
    r" (?:chance|moment|minute|sec\w*))|'d)|(?:at all |it'?s |it is )?possible|i (?:may|can|could)"
    r"|(?:that|it)(?:'?s| is) (?:ok|okay|alright|not too much)|(?:es |das )?(?:geht|möglich)|du (?:kannst|magst)"
)
_WONDERS = ("see", "know", "check", "wonder", "wondering", "find out", "tell me", "show me", "ask", "appreciate it")
_NOT_WONDERING = "".join(f"(?<!{words} )" for words in _WONDERS)

CONDITION = (
    rf"(?=[ifw]){_NOT_WONDERING}(?:if|wenn|(?<!\w )falls|falls(?= (?:ich|du|er|sie|es|wir|der|die|das)\b))\b"
    rf"(?! (?:{_POLITE})\b)"
    rf"|(?=w){_NOT_WONDERING}when\b(?! (?:{_POLITE}|is|are|was|do|does|did|will|can|should|would|s)\b|'s)"
    r"|unless|whenever|while(?= \w)|until|till?|as (?:soon|long) as(?! possible| you can)|in case|provid(?:ed|ing)"
    rf"|assuming|on condition|(?:(?<!at )once|the (?:moment|minute|second)|(?:every|each|next) time)(?= {_SUBJECT})"
    r"|(?:after|before|during)(?= (?!that\b|this\b|all\b|i forget)\w)"
    r"|sobald|solange|sofern|bevor|nachdem|während|es sei denn|(?:nach|vor) (?:dem|der)|bis(?! auf)(?= \w)"
)
CORRECTION = r"(?:no|actually|wait|rather|sorry|i mean|make that|instead|nein|lieber|doch|ich meine)\b"
TAKING_BACK = (
    r"never ?mind|(?:forget|scratch|cancel|undo|ignore|disregard) (?:it|that)\b(?! \w)|on second thoughts?|vergiss es"
)
_PATTERNS = {
    (Kind.EXCEPTION, "except"): (
        r"except(?:ing)?|excluding|(?:apart|aside) from|other than|save for|with the exception|besides|(?<=\w )not(?= "
        r"(?:the|in|my|for)\b)|(?<=, )not"
        r"|(?<!sorry )(?<!sorry, )but(?= (?:not|leave|keep|skip|spare|only|the|my|in|for)\b)"
        r"|(?:leav|keep|skipp)ing(?= (?:the|my|out)\b)|außer|ausser|ausgenommen|bis auf|mit ausnahme|abgesehen von"
        r"|aber (?:nicht|nur|lass)"
    ),
    (Kind.EXCEPTION, "without"): r"(?:without|ohne)(?! (?:delay|fail))",
    (Kind.EXCEPTION, "only"): r"only|nur",
    (Kind.CONDITION, ""): CONDITION,
    (Kind.CORRECTION, "no"): (
        rf"(?<=\w\w\w[,.;!] )(?<!sorry, )(?<!okay, ){CORRECTION}(?=,? \w)|(?<=\w )(?:no wait|i mean)"
    ),
    (Kind.CORRECTION, "back"): rf"(?:(?<=\w[,.;!] )|(?<= and )|(?<= then )|(?<= und ))(?:{TAKING_BACK})",
    (Kind.CORRECTION, "or"): r"or(?! (?:so|not|something)\b)|oder(?= \w)",
    (Kind.TIME, "span"): (
        rf"(?:{_NUMBER}[ -]?|(?:in|for|after|within|für|nach) (?:{_SOME}) )(?:{_UNIT})"
        r"|(?:in|for) a (?:little |short )?(?:bit|while|moment)|temporarily|briefly|eine weile|vorübergehend"
    ),
    (Kind.TIME, "clock"): (
        rf"{_NUMBER} ?(?:[ap]\.?m|o'? ?clock|uhr|ish)|\d\d?:\d\d|(?:half|quarter) (?:past|to)"
        rf"|(?:at|around|um|gegen|ab) (?:half |halb )?(?!one \w){_NUMBER}(?! ?(?:%|°|percent|degrees|prozent|grad))"
        rf"|{_HOUR}|mitternacht|sonnen(?:auf|unter)gang"
    ),
    (Kind.TIME, "day"): (
        rf"tomorrow|tonight|overnight|later|{_DAY}|(?:this|in the|at) (?:{_PART_OF_A_DAY})s?"
        rf"|\d\d?(?:st|nd|rd|th)|(?:next|every|each) (?:{_PART_OF_A_DAY}|{_UNIT})"
        r"|daily|nightly|weekly|hourly|(?<!guten )(?:über)?morgens?|heute \w+"
        r"|(?:am|jeden|jede|nächste[ns]?) (?:abend|nacht|\w*mittag|tag|woche|monat)"
        r"|abends|nachts|mittags|später|nachher|täglich"
    ),
    (Kind.QUANTITY, "number"): rf"\d+(?:[.,]\d+)?[^\W\d]{{0,2}}|{_SPELLED}|half|twice|a third|a quarter|hälfte|zweimal",
}
_CHINESE = {
    (Kind.EXCEPTION, "except"): "除了|之外|以外",
    (Kind.CONDITION, ""): "如果|要是|假如|的时候|的话|之前|之后",
    (Kind.TIME, "day"): (
        r"[明后][天早晚]|今晚|下个?[周月]|星期\w|周[一二三四五六日末]"
        r"|稍后|待会|(?:分钟|小时)后|[\d二三四五六七八九十两]点"
    ),
    (Kind.EXCEPTION, ""): r"以[上下]|(?:[调升提]高|[调降]低|增加|减少)(?=[\d一二三四五六七八九十两])",
}
_CUES = [*_PATTERNS, *_CHINESE]
_ANY = rf"\b(?=\w)(?:{'|'.join(f'({pattern})' for pattern in _PATTERNS.values())})\b"
_ANY_IN_ANY_SCRIPT = _ANY + "".join(f"|({pattern})" for pattern in _CHINESE.values())  # It has no edges of words.


class Qualifier(NamedTuple):
    kind: Kind
    cue: str
    """Those with one cue are so alike that an example with one vouches for the others."""
    start: int
    end: int


def lowered(text: str) -> str:
    """With every letter in its place."""
    return text.replace("\u0130", "i").lower().replace("\u2019", "'")


def qualifiers(text: str) -> Iterator[Qualifier]:
    for found in re.finditer(_ANY if text.isascii() else _ANY_IN_ANY_SCRIPT, lowered(text)):
        kind, cue = _CUES[(found.lastindex or 0) - 1]
        yield Qualifier(kind, cue or found[0], *found.span())
