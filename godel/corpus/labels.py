"""Which route a label means."""

import re
import sqlite3
from collections.abc import Iterable
from difflib import get_close_matches

from godel.errors import BadInput
from godel.runtime.route import NO_ROUTE
from godel.store.tables import routes
from godel.store.tables.routes import Name
from godel.store.tables.state import NONE_LABEL, corpus_state
from godel.texts import check_text, tidy

# Between or before digits they count: 1-2 is not 12, and -1 is not 1.
_SEPARATORS = re.compile(r"(?<=[^\d\s_-])[\s_-]+|[\s_-]+(?=[^\d\s_-])")


def spelling(name: str) -> str:
    """Equal for names that differ only in case, spaces, hyphens or underscores."""
    return re.sub(r"[\s_-]+", "-", _SEPARATORS.sub("", name.casefold()))


class Labels:
    """A label means the route of that name, else the one that had that name, else one whose name is spelled alike."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db, self._nothing = db, list(filter(None, (NONE_LABEL, corpus_state(db).none_label)))
        self._alike: dict[str, str] | None = None

    def find(self, label: str | None, *, exactly: bool = False) -> int | None:
        found = self._meant_by(label, exactly)
        return found.route if found else None

    def ensure(self, label: str | None, *, exactly: bool = False) -> Name:
        """Its route, new if need be, with the name that the route would have if this label had made it."""
        if found := self._meant_by(label, exactly):
            return found if found.was_chosen or label is None else found._replace(current=tidy(label))
        name = checked_name(label or "")
        if self._alike is not None:
            self._alike.setdefault(spelling(name), name)
        return Name(routes.create_route(self._db, name), name)

    def _meant_by(self, label: str | None, exactly: bool) -> Name | None:
        label = NONE_LABEL if label is None else label
        check_text(label, "the route's name")
        if (found := self._named(tidy(label))) or exactly:
            return found
        if self._alike is None:
            self._alike = {spelling(name): name for name in reversed([*routes.every_name(self._db), *self._nothing])}
        alike = self._alike.get(spelling(tidy(label)))
        return self._named(alike) if alike else None

    def _named(self, name: str) -> Name | None:
        return Name(NO_ROUTE, NONE_LABEL) if name in self._nothing else routes.find_name(self._db, name)


def find_route(db: sqlite3.Connection, label: str | None) -> int | None:
    return Labels(db).find(label)


def note_if_unused(none_label: str | None, labels: Iterable[str | None]) -> list[str]:
    """A misspelt --none-label leaves the rows that it meant to a route of their own."""
    spelled = {spelling(label): label for label in labels if label}
    if not none_label or spelling(tidy(none_label)) in spelled:
        return []
    near = get_close_matches(spelling(none_label), spelled, n=1)
    hint = f"; the nearest label is {spelled[near[0]][:80]!r}" if near else ""
    return [f"--none-label {none_label[:80]!r} matches no row{hint}."]


def checked_name(name: str) -> str:
    check_text(name, "the route's name")
    if not tidy(name):
        raise BadInput("a route's name cannot be empty; give it one")
    return tidy(name)
