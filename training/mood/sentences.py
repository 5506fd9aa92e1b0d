"""Endless labelled sentences, from the model-written lines in `lines/`.

A line is a whole sentence, or a frame with slots for an action. For "turn off the fan" they are `{do}`, `{does}`,
`{did}`, `{done}`, `{doing}`, `{thing}` ("the fan") and `{state}` ("turned off"). `(a|b|)` is a choice.
"""

import re
from functools import cache
from pathlib import Path
from random import Random

from lemminflect import getInflection

from godel.runtime.mood import Mood

_SHARES = {Mood.ASKS_FOR: 0.5, Mood.FORBIDS: 0.15, Mood.ASKS_ABOUT: 0.15, Mood.REPORTS: 0.16, Mood.PASSES_ON: 0.04}
_FORMS = {"does": "VBZ", "did": "VBD", "done": "VBN", "doing": "VBG"}
_SWITCHES, _PRONOUNS = ("on", "off", "up", "down"), ("it", "that", "this", "them")
_COMMANDS = ("{do}", "please {do}", "can you {do}", "{do} now")
_RETRACTIONS = "(actually|wait|no|oh|on second thought|) (don't|do not|never mind|forget it|scratch that|don't do that)"
_TO_SOMEONE = "send email mail text message ping slack forward pay wire shoot drop book order buy lend tell call invite"
_NAMES = (
    "jo sam ben tom ann max kim lee mia eva amy dan joe ali raj mei priya omar maria carlos david sarah john emma anna "
    "mark bill bob sue paul kate james lucy nadia greg chen yuki ahmed olga pat jess liam noah zoe kofi ines hans"
)
_SOMEONE = re.compile(
    r"\b(?:mum|mom|dad|my (?:sister|brother|wife|husband|boss|friend)|the (?:team|client|landlord))\b"
)
_JOINS = (", ", " ", ". ")


def _lines(name: str) -> list[str]:
    return (Path(__file__).with_name("lines") / f"{name}.txt").read_text(encoding="utf-8").splitlines()[1:]


def _by_sort(lines: list[str]) -> list[list[str]]:
    """Whole sentences, frames, and frames with choices."""
    return [[line for line in lines if ("{" in line) + ("|" in line) == sort] for sort in range(3)]


_LINES = {mood: _by_sort(_lines(mood.name.lower())) for mood in Mood}
_ORDINARY, _ASIDES = _lines("ordinary"), _lines("asides")
_ACTIONS = [line.split("|") for line in _lines("actions")]
_THINGS = [thing for _, _, thing, _ in _ACTIONS if thing.startswith(("the ", "my "))]


@cache
def _inflected(verb: str, tag: str) -> str:
    return (getInflection(verb, tag) or [verb])[0]


def _slots(chance: Random) -> dict[str, str]:
    verb, particle, thing, rest = chance.choice(_ACTIONS)
    if chance.random() < 0.2:
        verb, particle, thing = chance.choice(("turn", "turn", "switch", "put")), chance.choice(_SWITCHES), "it"
    if thing:
        others = (chance.choice(_THINGS), chance.choice(_THINGS).partition(" ")[2], chance.choice(_PRONOUNS))
        thing = chance.choices((thing, *others), (4, 4, 1, 1))[0]
    if chance.random() < 0.06:
        verb, particle = chance.choice(_TO_SOMEONE.split()), ""
        thing = f"{chance.choice(_NAMES.split())} {chance.choice(_THINGS)}"
    pair = (thing, particle) if thing in _PRONOUNS or chance.random() < 0.4 else (particle, thing)
    tail = " ".join((*pair, rest if chance.random() < 0.5 else ""))
    state = particle if particle in _SWITCHES and chance.random() < 0.6 else f"{_inflected(verb, 'VBN')} {particle}"
    forms = {slot: f"{_inflected(verb, tag)} {tail}" for slot, tag in _FORMS.items()}
    return forms | {"do": f"{verb} {tail}", "thing": thing or "it", "state": state}


def _filled(line: str, chance: Random) -> str:
    def choose(found: re.Match[str]) -> str:
        return chance.choice(found[1].split("|") + ["", ""] * found[1].endswith("|"))

    line = _SOMEONE.sub(lambda found: chance.choice((found[0], chance.choice(_NAMES.split()))), line)
    line = re.sub(r"\(([^()]*\|[^()]*)\)", choose, line)
    return " ".join((line.format_map(_slots(chance)) if "{" in line else line).split())


def _bare(mood: Mood, chance: Random) -> str:
    sorts, shares = _LINES[mood], [5, 3, 2]
    if mood == Mood.ASKS_FOR:
        sorts, shares = [*sorts, _ORDINARY, ["{do}"]], [*shares, 5, 1]
    return _filled(chance.choice(chance.choices(sorts, shares)[0]), chance)


def _chatter(chance: Random) -> str:
    parts = (chance.choice(_ASIDES) if chance.random() < 0.6 else _bare(Mood.REPORTS, chance) for _ in range(99))
    return ". ".join(next(parts) for _ in range(chance.choice((1, 1, 1, 2, 3, 8))))


def sentence(chance: Random) -> tuple[str, Mood]:
    (mood,) = chance.choices(list(_SHARES), list(_SHARES.values()))
    text, draw, join = _bare(mood, chance), chance.random(), chance.choice(_JOINS)
    if draw < 0.09:
        text = chance.choice(_ASIDES) + join + text
    elif draw < 0.16:
        text += join + chance.choice(_ASIDES)
    elif draw < 0.2 and mood == Mood.ASKS_FOR:
        text = _chatter(chance) + join + _filled(chance.choice(_COMMANDS), chance)
    elif draw < 0.2 and mood == Mood.FORBIDS:
        text = join.join((_bare(Mood.ASKS_FOR, chance), _chatter(chance), _filled(_RETRACTIONS, chance)))
    if chance.random() < 0.4:
        return re.sub(r"[,.?!;:]", " ", text), mood
    is_question = mood == Mood.ASKS_ABOUT or re.match("(can|could|would|will|why|is|how) ", text)
    ending = chance.choice("???." if is_question else "......!!?")
    return (text.rstrip(".?!") + ending if chance.random() < 0.4 else text), mood
