"""Erasing one text from the database, and finding where else it is quoted."""

import builtins
import keyword
import re
import sqlite3
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from godel.corpus.quoting import Quotes, only_in
from godel.masking import MASK, Secrets
from godel.sandbox.cues import words
from godel.store.quotes import censor_arguments, censor_rows
from godel.store.tables import texts
from godel.store.tables.claims import claims_on
from godel.store.tables.episodes import episodes_of, names_in_calls
from godel.store.tables.families import release_family_of
from godel.store.tables.routes import every_name
from godel.store.tables.state import note_edit
from godel.texts import text_key, tidy

_WORDS_OF_A_COMMON_PHRASE = 3
_PYTHON = " ".join([*keyword.kwlist, *vars(builtins)])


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
    was_in_arguments: bool
    """Whether another text's annotation, a schema or a list of values quoted it."""
    quoting: list[str]
    """Other requests and examples that contain it."""
    names: list[str]
    """Of routes, that contain it."""


def forget(db: sqlite3.Connection, text: str, secrets: Secrets, is_ordinary: Callable[[str], bool]) -> Forgotten:
    """Inside the caller's transaction. An ordinary word is left wherever else it stands."""
    phrase, stored = words(tidy(text)), texts.all_texts(db)
    whole = Quotes(phrase)
    quoting = {id: other for id, other in stored.items() if whole.are_in(other)}
    own = _stored_as(stored, text, secrets) | {id for id, other in quoting.items() if _bare(other) == _bare(text)}
    # What godel derived from a description is no request of anybody's.
    derived = texts.only_derived(db, quoting.keys() - own) if len(phrase) > _WORDS_OF_A_COMMON_PHRASE else set()
    others = [other for id, other in quoting.items() if id not in own | derived]
    names = every_name(db)
    rest = [other for id, other in stored.items() if id not in own and id not in derived]
    own_words, own_pieces = only_in(text, "\n".join([*rest, *names, *names_in_calls(db), _PYTHON]))
    named = [name for name in names if whole.are_in(name)]
    is_common = len(phrase) < 2 or named or (len(phrase) <= _WORDS_OF_A_COMMON_PHRASE and others)
    quotes = Quotes([] if is_common else phrase, own_words, own_pieces, is_ordinary)

    episodes, was_held = episodes_of(db, own), texts.forgotten(db)(secrets.mask(text))
    note_edit(db, needs_refit=any(claim.origin for claim in claims_on(db, own | derived)))
    for id in own | derived:
        texts.erase_text(db, id)
    texts.bar(db, secrets.mask(text))
    in_arguments = censor_arguments(db, quotes, bars=True)
    changed = censor_rows(db, quotes, quotes.are_in_program, bars=True) + in_arguments
    was_held |= release_family_of(db, text) or bool(own or changed)
    return Forgotten(quotes, own_words, episodes, was_held, changed, bool(in_arguments), others, named)


def _bare(text: str) -> str:
    """Without the marks that end a clause. Any other sign, such as a minus, may make it another request."""
    return re.sub(r"[.,!?;:]+(?= |$)", "", text_key(text))


def _stored_as(stored: dict[int, str], text: str, secrets: Secrets) -> set[int]:
    """A secret that was known when the text came may not be known now, so a mask stands for any long word."""
    key, keys = text_key(text), {id: text_key(other) for id, other in stored.items()}
    spellings = {key, text_key(secrets.mask(text))}
    return {id for id, other in keys.items() if other in spellings} or {
        id
        for id, other in keys.items()
        if MASK in other != MASK and re.fullmatch(r"\S{6,}".join(map(re.escape, other.split(MASK))), key)
    }
