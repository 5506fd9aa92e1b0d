"""Examples from one tool's definition: what it says of itself, and the same in a user's words."""

import re
from collections.abc import Iterator
from typing import Any

from godel.formats.json_values import Fields
from godel.formats.wordings import ANY_VERB_FRAMES, EVERYDAY_WORDS, FRAMES
from godel.runtime.route import Route
from godel.texts import text_key

MOST_PER_TOOL = 64
_MOST_SENTENCES = 8
_LONGEST_PHRASE = 200
# Arguments by which one tool does several jobs.
_JOB_ARGUMENTS = ("method", "action", "operation")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[\u3002\uff01\uff1f])|\n")


def _plural(noun: str) -> str:
    return re.sub(r"(?<![aeo])y$", "ie", noun) + "s"


_EVERYDAY = EVERYDAY_WORDS | {_plural(word): tuple(map(_plural, others)) for word, others in EVERYDAY_WORDS.items()}
_FORMAL_WORD = re.compile(rf"\b(?:{'|'.join(sorted(_EVERYDAY, key=len, reverse=True))})\b")


def phrases_for(name: str, title: str, description: str, schema: Any) -> list[str]:
    """The first is the name in words."""
    # In every phrase of a server's tools, its name would stop telling them apart: "email" among those of "mail".
    whole_name, name = _spoken(name), _spoken(name.partition("__")[2] or name)
    sentences, arguments = _sentences(description), _arguments(schema)
    jobs = [job for key in _JOB_ARGUMENTS for job in _choices(arguments.get(key, {}))]
    main = [whole_name, name, title, *sentences[:1], *_requests(name), *jobs]
    details = sentences[1:_MOST_SENTENCES]
    for key, argument in arguments.items():
        if isinstance(about := argument.get("description"), str) and _says_something(about):
            details.append(about)
        if key not in _JOB_ARGUMENTS and (choices := _choices(argument)):
            details.append(" ".join([name, _spoken(key), *choices]))
    main = [text_key(phrase[:_LONGEST_PHRASE]) for phrase in main]
    phrases = [*main, *(other for phrase in main for other in _in_everyday_words(phrase)), *details]
    return list(dict.fromkeys(filter(None, (text_key(p[:_LONGEST_PHRASE]) for p in phrases))))[:MOST_PER_TOOL]


def _spoken(name: str) -> str:
    return Route(0, name, "", read_only=False).spoken_name() or name


def _sentences(description: str) -> list[str]:
    return [sentence.strip(" -") for sentence in _SENTENCE_END.split(description) if _says_something(sentence)]


def _says_something(text: str) -> bool:
    """Three words or, in a script without spaces, a few characters."""
    return len(text.split()) > 2 or (len(text) > 3 and not text.isascii())


def _arguments(schema: Any) -> dict[str, Fields]:
    properties = schema.get("properties") if isinstance(schema, dict) else None
    return {k: v for k, v in properties.items() if isinstance(v, dict)} if isinstance(properties, dict) else {}


def _choices(argument: Fields) -> list[str]:
    values = argument.get("enum")
    return [_spoken(v) for v in values[:MOST_PER_TOOL] if isinstance(v, str)] if isinstance(values, list) else []


def _requests(name: str) -> list[str]:
    words = name.split()
    for at, word in enumerate(words):
        if word in FRAMES and len(words) > 1:
            return [frame.format(" ".join(words[:at] + words[at + 1 :])) for frame in FRAMES[word]]
    return [frame.format(name) for frame in ANY_VERB_FRAMES]


def _in_everyday_words(phrase: str) -> Iterator[str]:
    yield _FORMAL_WORD.sub(lambda word: _EVERYDAY[word[0]][0], phrase)
    yield _FORMAL_WORD.sub(lambda word: _EVERYDAY[word[0]][-1], phrase)
