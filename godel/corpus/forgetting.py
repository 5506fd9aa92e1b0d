"""Erasing one text from the database, and finding where else it is quoted."""

import builtins
import json
import keyword
import re
import sqlite3
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

from godel.masking import FORGOTTEN, MASK, Secrets, Span, replaced
from godel.sandbox.cues import words
from godel.sandbox.program import Program
from godel.store.quotes import censor_rows
from godel.store.tables import texts
from godel.store.tables.claims import claims_on
from godel.store.tables.episodes import episodes_of, names_in_calls
from godel.store.tables.families import release_family_of
from godel.store.tables.routes import every_name
from godel.store.tables.state import note_edit
from godel.texts import text_key, tidy

_BETWEEN_WORDS = r"(?:%20|\\[a-z]|[\W_]){0,20}?"  # As they are spelled in addresses, source and JSON too.
_START, _END = r"(?:(?<![a-z0-9])|(?<=\\[a-z])|(?<=%20))", r"(?![a-z0-9])"
_SHORTEST_TELLING_WORD = 3
_WORDS_OF_A_COMMON_PHRASE = 3
_PYTHON = " ".join([*keyword.kwlist, *vars(builtins)])


class Quotes:
    """Finds a text, and some of its words, whatever the case, spacing and punctuation."""

    def __init__(self, phrases: Collection[list[str]]) -> None:
        self._pattern = re.compile("|".join(map(_pattern, sorted(phrases, key=len, reverse=True))) or "(?!)")
        self._longest = [max(phrase, key=len) for phrase in phrases]

    def are_in(self, text: str) -> bool:
        folded = _folded(text)
        may_be = any(word in folded or not word.isascii() for word in self._longest)
        return may_be and self._pattern.search(folded) is not None

    def are_in_program(self, program: Program) -> bool:
        given = program.model_dump(mode="json", include={"source", "description", "arguments", "contract"})
        return any(self.mask_json(value) != value for value in given.values())

    def mask(self, text: str) -> str:
        return replaced(text, self._spans(text), FORGOTTEN) if self.are_in(text) else text

    def mask_json(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.mask(key): self.mask_json(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [self.mask_json(inner) for inner in value]
        is_text = isinstance(value, str | int) and not isinstance(value, bool)
        return self.mask(str(value)) if is_text and self.are_in(str(value)) else value

    def _spans(self, text: str) -> Iterator[Span]:
        place = [at for at, letter in enumerate(text) for _ in _folded(letter)]
        for found in self._pattern.finditer(_folded(text)):
            yield place[found.start()], place[found.end() - 1] + 1


def _folded(text: str) -> str:
    return unicodedata.normalize("NFD", text).casefold()


def _pattern(phrase: list[str]) -> str:
    """A script without spaces has no edges between its words."""
    spellings = (f"(?:{re.escape(_folded(word))}|{re.escape(json.dumps(word)[1:-1])})" for word in phrase)
    return _START * phrase[0].isascii() + _BETWEEN_WORDS.join(spellings) + _END * phrase[-1].isascii()


@dataclass(frozen=True)
class Forgotten:
    quotes: Quotes
    own_words: set[str]
    """Those that no other text, and no name, has."""
    episodes: set[int]
    """Those that went with it."""
    was_held: bool
    """Whether the database held it, or a trace of it."""
    changed: Counter[str]
    quoting: list[str]
    """Other requests and examples that contain it."""
    names: list[str]
    """Of routes, that contain it."""


def forget(db: sqlite3.Connection, text: str, secrets: Secrets, is_ordinary: Callable[[str], bool]) -> Forgotten:
    """Inside the caller's transaction. An ordinary word is left wherever else it stands."""
    phrase, stored = words(tidy(text)), texts.all_texts(db)
    whole = Quotes([phrase] if phrase else [])
    quoting = {id: other for id, other in stored.items() if whole.are_in(other)}
    own = _stored_as(stored, text, secrets) | {id for id, other in quoting.items() if _bare(other) == _bare(text)}
    # What godel derived from a description is no request of anybody's.
    derived = texts.only_derived(db, quoting.keys() - own) if len(phrase) > _WORDS_OF_A_COMMON_PHRASE else set()
    others = [other for id, other in quoting.items() if id not in own | derived]
    names = every_name(db)
    rest = [other for id, other in stored.items() if id not in own and id not in derived]
    own_words = set(_parts(text)) - set(_parts(" ".join([*rest, *names, *names_in_calls(db), _PYTHON])))
    telling = [[word] for word in own_words if len(word) >= _SHORTEST_TELLING_WORD and not is_ordinary(word)]
    named = [name for name in names if whole.are_in(name)]
    is_common = len(phrase) < 2 or named or (len(phrase) <= _WORDS_OF_A_COMMON_PHRASE and others)
    quotes = Quotes(telling if is_common else [phrase, *telling])

    episodes, was_held = episodes_of(db, own), texts.forgotten(db)(secrets.mask(text))
    note_edit(db, needs_refit=any(claim.origin for claim in claims_on(db, own | derived)))
    for id in own | derived:
        texts.erase_text(db, id)
    texts.bar(db, secrets.mask(text))
    changed = censor_rows(db, quotes, quotes.are_in_program, bars=True)
    was_held |= release_family_of(db, text) or bool(own or changed)
    return Forgotten(quotes, own_words, episodes, was_held, changed, others, named)


def _bare(text: str) -> str:
    """Without the marks that end a clause. Any other sign, such as a minus, may make it another request."""
    return re.sub(r"[.,!?;:]+(?= |$)", "", text_key(text))


def _parts(text: str) -> list[str]:
    return words(tidy(text).replace("_", " "))


def _stored_as(stored: dict[int, str], text: str, secrets: Secrets) -> set[int]:
    """A secret that was known when the text came may not be known now, so a mask stands for any long word."""
    key, keys = text_key(text), {id: text_key(other) for id, other in stored.items()}
    spellings = {key, text_key(secrets.mask(text))}
    return {id for id, other in keys.items() if other in spellings} or {
        id
        for id, other in keys.items()
        if MASK in other != MASK and re.fullmatch(r"\S{6,}".join(map(re.escape, other.split(MASK))), key)
    }
