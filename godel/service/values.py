"""`godel values`: the lists of known values. An edit applies to a running Router at once, with no refit."""

from pathlib import Path

from pydantic import JsonValue

from godel.corpus.schemas import argument_names
from godel.corpus.values import known_values, lists_in_force
from godel.errors import BadInput
from godel.formats.arguments.value_files import read_values
from godel.message import Message
from godel.runtime.arguments.known.given import list_name
from godel.service.near_names import check_list_name, nearest_name
from godel.store import Store
from godel.store.censoring import censored_list
from godel.store.tables.state import note_edit
from godel.store.tables.value_lists import Listed, add_list, delete_lists
from godel.tools.secrets import secrets_of


class ListInfo(Message):
    name: str
    values: int
    patterns: tuple[str, ...]
    closed: bool
    """Whether a call with any other value is never ready."""
    set_by_you: bool
    files: tuple[str, ...]
    routes: tuple[str, ...]
    """Those that take an argument of this name."""


class ValueInfo(Message):
    """As `values set` reads it."""

    value: JsonValue
    synonyms: tuple[str, ...]
    context: dict[str, JsonValue]


class Edited(Message):
    now: ListInfo | None
    had_secrets: bool = False
    """Those were left out."""


def list_values(store: Store) -> list[ListInfo]:
    with store.reading():
        lists, known, takers = lists_in_force(store.db), known_values(store.db), argument_names(store.db)
    return [
        ListInfo(
            name=name,
            values=len(known[name].values),
            patterns=known[name].patterns,
            closed=known[name].closed,
            set_by_you=_has_own(lists[name]),
            files=tuple(one.file for one in lists[name] if one.file),
            routes=tuple(takers.get(name, ())),
        )
        for name in sorted(lists)
    ]


def show_values(store: Store, name: str) -> tuple[ListInfo, list[ValueInfo]]:
    with store.reading():
        name = _existing(store, name)
        found, (info,) = known_values(store.db)[name], (one for one in list_values(store) if one.name == name)
    return info, [ValueInfo(value=value, synonyms=more, context=dict(at or {})) for value, more, at in found.values]


def set_values(store: Store, name: str, file: Path, content: str) -> Edited:
    """They take the place of the list that the user set before. `file` says where the content came from."""
    name = list_name(name)
    given = read_values(file, content, name)
    values = censored_list(name, given, secrets_of(store.home).mask)
    with store.writing():
        check_list_name(name, {*argument_names(store.db), *lists_in_force(store.db)})
        delete_lists(store.db, None, name)
        add_list(store.db, name, values)
        note_edit(store.db, needs_refit=False)
        return _edited(store, name).but(had_secrets=values != given)


def clear_values(store: Store, name: str) -> Edited:
    """The lists that files gave apply again."""
    with store.writing():
        if not delete_lists(store.db, None, name := _existing(store, name)):
            number = lists_in_force(store.db)[name][-1].number
            fix = "take it out of its file and `godel add --sync` that, or give your own with `godel values set`"
            raise BadInput(f"the list {name!r} came with import {number}; {fix}")
        note_edit(store.db, needs_refit=False)
        return _edited(store, name)


def _edited(store: Store, name: str) -> Edited:
    return Edited(now=next((one for one in list_values(store) if one.name == name), None))


def _existing(store: Store, name: str) -> str:
    if (name := list_name(name)) not in (lists := lists_in_force(store.db)):
        near = nearest_name(name, lists)
        raise BadInput(f"there is no list {name!r}; " + (f"did you mean {near!r}?" if near else "see `godel values`"))
    return name


def _has_own(lists: list[Listed]) -> bool:
    return any(one.number is None for one in lists)
