"""The routes, schemas, lists of values and templates that files bring, taken into their imports."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import groupby
from pathlib import Path

from godel.corpus.labels import Labels
from godel.errors import BadInput
from godel.formats.rows import Declared, LeftOut, Place, Reading, Row
from godel.masking import FORGOTTEN, Secrets
from godel.runtime.route import NO_ROUTE
from godel.runtime.templates.block import encode
from godel.store.censoring import censored_list, censored_schema
from godel.store.tables.imports import Import
from godel.store.tables.routes import Declaration, Name, declare, definitions, encoded
from godel.store.tables.templates import add_templates
from godel.store.tables.texts import forgotten
from godel.store.tables.value_lists import add_list


def declare_routes(db: sqlite3.Connection, rows: dict[Import, list[Row]]) -> dict[str | None, int]:
    """Returns each label's route."""
    labels, route_of, marked = Labels(db), {}, dict[int, Row]()
    tools = {one.tool: one.route for one in definitions(db)}
    for one, own in rows.items():
        by_label: dict[str | None, list[Row]] = defaultdict(list)
        for row in own:
            by_label[row.label].append(row)
        for label, labelled in by_label.items():
            is_tool, alike = any(row.from_definition for row in labelled), labels.find(label)
            # Two tools are two routes, however alike their names.
            is_other_tool = is_tool and alike != tools.get(label) and alike in tools.values()
            name = labels.ensure(label, exactly=is_other_tool or any(row.apart for row in labelled))
            route_of[label] = name.route
            if name.route == NO_ROUTE:
                continue
            tools |= {label: name.route} if is_tool else {}
            # What a file says of a merged route is not said of the one that took it in.
            if not name.was_merged:
                _check_read_only(labelled, name.route, marked)
            for declaration in _declarations(labelled, name):
                declare(db, declaration._replace(number=one.number))
    return route_of


def declare_arguments(
    db: sqlite3.Connection, reading: Reading, import_of: Callable[[Path], Import], secrets: Secrets
) -> list[LeftOut]:
    """After their routes were made. Returns what had to be left out."""
    is_forgotten, labels, left_out = forgotten(db), Labels(db), []

    def mask(text: str) -> str:
        return FORGOTTEN if is_forgotten(text) else secrets.mask(text)

    whole = Declared(tuple(row.place.file for row in reading.rows[:1]), reading.schemas, reading.value_lists)
    for files, schemas, lists in reading.declared or [whole]:
        schemas = {label: censored_schema(schema, mask) for label, schema in schemas.items()}
        kept = {name: censored_list(name, values, mask) for name, values in lists.items()}
        for name in (name for name in lists if kept[name] != lists[name]):
            left_out.append(LeftOut(Place(files[0]), f"some values of {name} are secrets, or were forgotten"))
        for one, file in _givers(files, import_of):
            for label, schema in schemas.items():
                # What a file says of a merged route is not said of the one that took it in.
                if labels.find(label) and not (name_of := labels.ensure(label)).was_merged:
                    declare(db, Declaration(name_of.route, number=one.number, file=file, schema=encoded(schema)))
            for name, values in kept.items():
                add_list(db, name, values, one.number, file)
    return left_out


def keep_templates(
    db: sqlite3.Connection, reading: Reading, rows: Iterable[Row], route_of: Mapping[str | None, int], secrets: Secrets
) -> None:
    """Once the routes of these rows are declared."""
    is_forgotten = forgotten(db)
    is_unwanted = cache(lambda text: is_forgotten(text) or secrets.mask(text) != text)
    declared = {(row.place.file, row.label) for row in rows} if reading.templates else set()
    for (file, label), blocks in reading.templates.items():
        if (file, label) in declared and route_of[label]:
            add_templates(db, route_of[label], Place(file).source, encode(blocks, is_unwanted))


def _check_read_only(rows: Iterable[Row], route: int, first: dict[int, Row]) -> None:
    for row in rows:
        if row.read_only is not None and first.setdefault(route, row).read_only != row.read_only:
            places = f"{first[route].place} and {row.place}"
            raise BadInput(f"{places} disagree on whether {row.label!r} is read-only; make them agree")


def _declarations(labelled: list[Row], name: Name) -> Iterator[Declaration]:
    """One for each file that has the label, since one file of a folder may be synced by itself."""
    # A column that varies within a route holds notes on rows, not the route's description.
    is_described = len({row.description for row in labelled if row.description}) == 1
    for file, of_file in groupby(labelled, lambda row: row.place.file):
        rows = list(of_file)
        speaking = [] if name.was_merged else rows
        yield Declaration(
            name.route,
            name.current,
            description=next((row.description for row in speaking if row.description and is_described), None),
            read_only=next((row.read_only for row in speaking if row.read_only is not None), None),
            file=Place(file).source,
            tool=next((row.label for row in rows if row.from_definition), None),
        )


def _givers(files: tuple[Path, ...], import_of: Callable[[Path], Import]) -> list[tuple[Import, str]]:
    """What several files declare together belongs to each of their imports as a whole."""
    if len(set(files)) == 1:
        return [(import_of(files[0]), Place(files[0]).source)]
    return [(one, one.source) for one in dict.fromkeys(map(import_of, files))]
