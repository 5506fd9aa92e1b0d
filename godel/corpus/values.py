"""From the lists that files and the user gave to the known values in force."""

import sqlite3
from collections import defaultdict
from weakref import WeakValueDictionary

from godel.corpus.standing import Reckoning
from godel.runtime.arguments.known.given import with_spellings
from godel.runtime.arguments.known.lists import KnownValue, KnownValues, ValueList
from godel.store.tables.value_lists import Listed, all_lists, values_of
from godel.texts import text_key

# A Router reads its terms again at each edit. While it holds a list it gets that very one back, with its index.
_in_use = WeakValueDictionary[tuple[tuple[bool, str], ...], ValueList]()


def lists_in_force(db: sqlite3.Connection) -> dict[str, list[Listed]]:
    """By name, oldest first. A file's list takes the place of the one that the same file gave before."""
    last = {(one.name, one.file): one for one in filter(Reckoning(db).counts, all_lists(db))}
    by_name = defaultdict(list)
    for one in last.values():
        by_name[one.name].append(one)
    return dict(by_name)


def known_values(db: sqlite3.Connection) -> KnownValues:
    return {name: _joined(db, lists) for name, lists in lists_in_force(db).items()}


def values_of_files(db: sqlite3.Connection) -> KnownValues:
    """What a fit sees. The user's own lists change with no refit, so fits that saw them could not be compared."""
    lists = {name: [one for one in of_name if one.number] for name, of_name in lists_in_force(db).items()}
    return {name: _joined(db, of_name) for name, of_name in lists.items() if of_name}


def _joined(db: sqlite3.Connection, lists: list[Listed]) -> ValueList:
    key = tuple((one.number is None, one.digest) for one in lists)
    if (joined := _in_use.get(key)) is None:
        theirs = [values_of(db, one) for one in {one.digest: one for one in lists if one.number}.values()]
        joined = _merged(theirs)
        if own := next((one for one in lists if one.number is None), None):
            joined = _with_synonyms(values_of(db, own), joined)
        _in_use[key] = joined
    return joined


def _merged(lists: list[ValueList]) -> ValueList:
    if len(lists) < 2:
        return lists[0] if lists else ValueList()
    from godel.formats.arguments.value_lists import merged  # It brings every reader with it.

    return merged(lists)


def _with_synonyms(own: ValueList, of_files: ValueList) -> ValueList:
    """The user's list says which values there are. The files only add ways to say them."""
    synonyms = defaultdict[str, list[str]](list)
    for one in (one for one in of_files.values if one.spellings):
        synonyms[text_key(str(one.value))] += one.spellings
    if not synonyms:
        return own
    taken = {text_key(str(spelling)) for one in own.values for spelling in (one.value, *one.spellings)}

    def spelled(one: KnownValue) -> KnownValue:
        theirs = synonyms.get(text_key(str(one.value)), ())
        return with_spellings(one, tuple(other for other in theirs if text_key(other) not in taken))

    return ValueList(tuple(map(spelled, own.values)), own.closed, own.patterns)
