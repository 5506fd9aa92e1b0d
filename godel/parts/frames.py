"""Sentences about a route's action, made by putting its own commands into model-written frames."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import cycle
from typing import NamedTuple

from godel.runtime.phrasing.commands import FUNCTION_WORDS, LOOK_UPS, OBJECTS, VERBS, from_its_verb

NON_REQUESTS = (
    "ok don't {do}",
    "why did you {do}",
    "she {did}",
    "is {thing} {state}",
    "remind me to {do}",
    "can you not {do}",
    "what happens if I {do}",
    "I already {did}",
    "{do}. actually no, never mind",
    "who {did}?",
    "stop {doing}",
    "{thing} was {state} yesterday",
    "did someone {do}",
    "I never asked you to {do}",
    "thanks for {doing}",
    "is it safe to {do}?",
    "I'd rather you didn't {do}",
    "I'm not sure whether to {do}",
    "has {thing} been {state}?",
    "there's no need to {do}",
    "I'll {do} myself later",
    "what does {doing} do",
    "{doing} was a mistake",
    "tell my brother to {do}",
)
REQUESTS = (
    "why don't you {do}",
    "don't forget to {do}",
    "no, {do}",
    "would you mind {doing}?",
    "I said {do}",
    "I need {thing} {state}",
    "is there any chance you could {do}",
    "she has left, so {do}",
)

_END = re.compile(r"[,.;:!?](?: |$)| please")
_PARTICLES = ("on", "off", "up", "down", "out")
_LONGEST_COMMAND = 12
_LEAST_SHARE_OF_COMMANDS = 0.2


class Command(NamedTuple):
    verb: str
    rest: list[str]

    def slots(self) -> dict[str, str]:
        """Regular endings will do: the mood reader goes by the ending of a word that it does not know."""
        stem, rest = self.verb.removesuffix("e"), " ".join(self.rest)
        particle = next((word for word in (*self.rest[:1], *self.rest[-1:]) if word in _PARTICLES), None)
        return {
            "do": f"{self.verb} {rest}",
            "did": f"{stem}ed {rest}",
            "doing": f"{stem}ing {rest}",
            "thing": " ".join(word for word in self.rest if word != particle) or "it",
            "state": particle or f"{stem}ed",
        }


@lru_cache(maxsize=2**15)  # Several parts ask, in each fold.
def command_in(text: str) -> Command | None:
    """If it tells someone to do a thing, other than to look something up."""
    verb, *rest = _END.split(from_its_verb(text), 1)[0].split()[:_LONGEST_COMMAND] or [""]
    is_verb = verb in VERBS or (verb.isalpha() and rest and rest[0] in OBJECTS)
    return Command(verb, rest) if is_verb and verb not in FUNCTION_WORDS and verb not in LOOK_UPS else None


def commands_of(texts: Sequence[str]) -> list[Command]:
    """Those among a route's texts. A route of questions or complaints with a few among them has none."""
    commands = [command for text in texts if (command := command_in(text))]
    return commands if len(commands) >= _LEAST_SHARE_OF_COMMANDS * len(texts) else []


def framed(frames: Sequence[str], commands: Sequence[Command]) -> list[str]:
    """Each frame once, with the commands in turn."""
    return [frame.format_map(command.slots()) for frame, command in zip(frames, cycle(commands))]
