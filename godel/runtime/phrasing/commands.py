"""The words of a command: where it begins, and how a route's words are stored."""

import re
from enum import IntEnum
from pathlib import Path
from zlib import crc32

from godel.sandbox.cues import words


def word_set(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


VERBS = word_set(Path(__file__).with_name("verbs.txt").read_text(encoding="utf-8").partition("\n")[2])
LOOK_UPS = word_set(
    "tell show check find list read look get give see know search view display explain describe define say "
    "discover explore browse analyze analyse summarize summarise compare calculate convert translate count estimate "
    "fetch retrieve access query ask learn track provide recommend suggest"
)
OBJECTS = word_set("the my our a an it this that these them all every everything some")
FUNCTION_WORDS = word_set(
    "is are was were am do does did have has had can could will would should may i you we it the my a an this that "
    "what whats where when who why how which if for in on at to of with about and not no any there"
)

_LEAD_IN = re.compile(
    r"^(?:(?:hey|hi|ok|okay|please|pls|just|now|kindly|go ahead and|let'?s|help me|(?:can|could|would|will) (?:you|u)"
    r"|i(?: want| wanna| need| would like|'?d like)(?: you)? to)\b[, ]+)*"
)
_CHARACTERS_READ = 80
_FILLERS = re.compile(
    r"^(?:(?:hey \w+,|hey|hi|hello|ok|okay|oh|so|just|now|first|quickly|go ahead and|jetzt|zuerst)[, ]+)*"
)
_WISH = re.compile(
    r"(?:please|pls|kindly|let'? ?s|(?:can|could|would|will) (?:you|u)|(?:i|we)(?: want| need| would like|[' ]?d like)"
    r"|do not|don[' ]?t|never|bitte|kannst du|ich (?:will|möchte|brauche))\b"
)
_AFTER_A_VERB = OBJECTS | word_set(
    "me us him her your on off up down out der die das den dem ein eine einen mein meine meinen mir mich alle bitte "
    "le la les un une el los las una"
)
_QUESTION_WORDS = word_set(
    "what whats where when who why how which is are was were am do does did has have can could will would should may "
    "wie wo wann wer warum wieso welche welcher welches ist sind wird gibt hat quel quelle où qué cuál cómo dónde"
)
_SUBJECTS = word_set("i im he she it its we they you there that ich er sie es wir")
_NO_VERBS = FUNCTION_WORDS | word_set(
    "by from into over under after before as or but all both half only im auf für mit von zu bei nach um de à en con"
)


class Form(IntEnum):
    """What the first words of a clause make of it, with no corpus."""

    OTHER = 0
    STATEMENT = 1
    VERB = 2
    """Which may as well be a noun: "book club"."""
    QUESTION = 3
    COMMAND = 4


def form_of(text: str) -> Form:
    text = _FILLERS.sub("", text[:_CHARACTERS_READ].casefold().replace("\u2019", "'"), count=1)
    first, second, *_ = [*words(text), "", ""]
    if not second:
        return Form.OTHER
    if _WISH.match(text):
        return Form.COMMAND
    if first in _QUESTION_WORDS:
        return Form.QUESTION
    if first in _SUBJECTS:
        return Form.STATEMENT
    if first in _NO_VERBS:
        return Form.OTHER
    if second in _AFTER_A_VERB:
        return Form.COMMAND
    return Form.VERB if first in VERBS or first in LOOK_UPS else Form.OTHER


def from_its_verb(text: str) -> str:
    """In lower case, and without the "could you please" before it."""
    return _LEAD_IN.sub("", text.casefold().replace("\u2019", "'"))


def word_key(column: int, word: str) -> int:
    return crc32(f"{column} {word}".encode())
