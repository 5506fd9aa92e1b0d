"""Which route a label means."""

import re
import sqlite3

from godel.errors import BadInput
from godel.runtime.route import NO_ROUTE
from godel.store.tables import routes
from godel.store.tables.routes import Declaration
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
        self._db, self._former = db, routes.former_names(db)
        nothing = dict.fromkeys(filter(None, (NONE_LABEL, corpus_state(db).none_label)), NO_ROUTE)
        self._current = routes.route_names(db) | nothing
        self._alike: dict[str, str] | None = None

    def find(self, label: str | None, *, exactly: bool = False) -> int | None:
        name = self._known_name(label, exactly)
        return self._current.get(name, self._former.get(name))

    def ensure(self, label: str | None, *, exactly: bool = False) -> Declaration:
        """Its route, new if need be, and the name that the route would have if this label had made it."""
        name, route = self._known_name(label, exactly), self.find(label, exactly=exactly)
        if route is None:
            route = self._current[name] = routes.create_route(self._db, checked_name(name))
            if self._alike is not None:
                self._alike.setdefault(spelling(name), name)
        if name in self._current:
            return Declaration(route, tidy(label or ""))
        return Declaration(route, next(now for now, id in self._current.items() if id == route))

    def _known_name(self, label: str | None, exactly: bool) -> str:
        if label is None:
            return NONE_LABEL
        check_text(label, "the route's name")
        label = tidy(label)
        if exactly or label in self._current or label in self._former:
            return label
        if self._alike is None:
            self._alike = {spelling(name): name for name in reversed([*self._current, *self._former])}
        return self._alike.get(spelling(label), label)


def find_route(db: sqlite3.Connection, label: str | None) -> int | None:
    return Labels(db).find(label)


def checked_name(name: str) -> str:
    check_text(name, "the route's name")
    if not tidy(name):
        raise BadInput("a route's name cannot be empty; give it one")
    return tidy(name)
