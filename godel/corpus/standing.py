"""From the record of who said what to the corpus as it stands.

Nothing that an import says overwrites anything. So to leave one out, or undo it, is only to derive the corpus again.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from godel.corpus.readings import readings_of
from godel.runtime.arguments.marks import Schema
from godel.runtime.route import Route
from godel.store.tables import claims, routes
from godel.store.tables.claims import Claim
from godel.store.tables.examples import Origin
from godel.store.tables.imports import Import, State, all_imports
from godel.store.tables.routes import Declaration
from godel.store.tables.state import note_edit
from godel.store.tables.texts import erase_unless_labelled
from godel.store.tables.value_lists import Listed

Said = Claim | Declaration | Listed


class Standing(NamedTuple):
    """Of one text."""

    examples: list[Claim]
    exact: tuple[int, bool] | None
    """Its exact answer, and whether that is a goal."""


class Reckoning:
    """The corpus, had only some imports come."""

    def __init__(self, db: sqlite3.Connection, waiting: Collection[int] | None = None) -> None:
        """Those that were learned count, and of those that wait, `waiting` or else all."""
        self._db, self._waiting = db, waiting

    # These three are read when they are needed, which a lesson on a new text never does.
    @cached_property
    def _imports(self) -> dict[int, Import]:
        return {
            one.number: one
            for one in all_imports(self._db)
            if one.state == State.LEARNED
            or (one.state == State.WAITING and (self._waiting is None or one.number in self._waiting))
        }

    @cached_property
    def _syncs(self) -> list[Import]:
        return list({one.source: one for one in self._imports.values() if one.sync}.values())

    @cached_property
    def _definers(self) -> dict[int, int | None]:
        """A tool has one definition: the last."""
        return {one.route: one.number for one in routes.definitions(self._db) if self.counts(one)}

    def counts(self, said: Said) -> bool:
        return self.came(said) and not self.is_synced_away(said)

    def came(self, said: Said) -> bool:
        return said.number is None or said.number in self._imports

    def is_synced_away(self, said: Said) -> bool:
        if said.number is None or not self._syncs:
            return False
        return any(sync.number > said.number and sync.covers(said.file or "") for sync in self._syncs)

    def standings(self, on_texts: Iterable[Claim]) -> Iterator[tuple[int, Standing]]:
        for text, on_text in groupby(filter(self._is_current, on_texts), attrgetter("text")):
            first, *later = on_text
            if first.goal is None and not later:
                yield text, Standing([first], None)
            elif first.goal is None and all(one.route == first.route and one.goal is None for one in later):
                yield text, Standing(readings_of([first, *later]), None)  # As when a file comes again.
            else:
                yield text, self._resolve([first, *later])

    def _is_current(self, claim: Claim) -> bool:
        if claim.origin == Origin.DEFINITION and claim.number != self._definers.get(claim.route, claim.number):
            return False
        return self.counts(claim)

    def _resolve(self, on_text: list[Claim]) -> Standing:
        labels: dict[int, list[Claim]] = {}
        exact: tuple[int, bool] | None = None
        last_said: dict[str | None, set[int]] = {}
        # The rows of one import speak together, and every other claim by itself.
        for _, group in groupby(on_text, lambda claim: claim.number or -claim.id):
            together = list(group)
            first, rows = together[0], [claim for claim in together if claim.origin]
            if first.number is None and first.goal is not None:  # No file overrules a lesson or a pin.
                exact = first.route, bool(first.goal or (exact and exact[1]))
            said, files = {claim.route for claim in rows}, {claim.file for claim in rows} - {None}
            accepted = bool(first.number and self._imports[first.number].accepted)
            if files and all(last_said.get(file) == said for file in files) and not accepted:
                rows = [claim for claim in rows if claim.route in labels]  # The same file again is no news.
            last_said |= dict.fromkeys(files, said)
            rows = [claim for claim in rows if _may_add(claim, labels, exact)]
            replaces = accepted or any(claim.replaces for claim in rows)
            for route, earlier in list(labels.items()):
                only_called = all(claim.origin == Origin.CALL for claim in earlier)
                # The same file, edited, corrects itself.
                is_edited = any(one.file in files and one.number != first.number for one in earlier)
                corrected = bool(rows) and (replaces or only_called or is_edited)
                is_exact = exact is not None and route == exact[0]
                if route not in said and not is_exact and (corrected or (only_called and exact)):
                    del labels[route]
            for claim in rows:
                labels.setdefault(claim.route, []).append(claim)
            exact = exact or next(((one.route, bool(one.goal)) for one in together if one.goal is not None), None)
        return Standing([claim for one in labels.values() for claim in readings_of(one)], exact)


def _may_add(claim: Claim, labels: dict[int, list[Claim]], exact: tuple[int, bool] | None) -> bool:
    if claim.route in labels:
        return True
    if exact and exact[0] != claim.route:
        return False
    # What only an agent's call vouches for gives way to any other label, whichever came first.
    others = (one for earlier in labels.values() for one in earlier)
    return claim.origin != Origin.CALL or all(
        one.origin == Origin.CALL or (claim.file and one.file == claim.file) for one in others
    )


class Changes(NamedTuple):
    came: list[Claim]
    went: list[Claim]
    """Examples, by their text and route."""
    reread: list[Claim]
    """New readings of those that stay: something else is said of their arguments now."""
    unread: list[Claim]
    """Their former readings."""


def derive_examples(db: sqlite3.Connection, texts: Collection[int] | None) -> Changes:
    """Bring the examples and exact answers of these texts, or of all, in line with the claims."""
    on_texts = claims.claims_on(db, texts)
    standings = dict(Reckoning(db).standings(on_texts))
    now = {(claim.text, claim.route): claim for standing in standings.values() for claim in standing.examples}
    before = {(claim.text, claim.route): claim for claim in on_texts if claim.stands}
    ids = {claim.id for standing in standings.values() for claim in standing.examples}
    turned = [claim for claim in on_texts if claim.stands != (claim.id in ids)]
    claims.set_standing(db, ((not claim.stands, claim.id) for claim in turned))
    claims.set_exact_answers(db, texts, {text: one.exact for text, one in standings.items() if one.exact})
    came, went = [now[key] for key in now if key not in before], [before[key] for key in before if key not in now]
    # Another claim may stand for the very same reading, as after a sync.
    staying = [claim for claim in turned if (key := (claim.text, claim.route)) in before and key in now]
    new, old = ({(c.text, c.route, c.annotation): c for c in staying if c.stands == stood} for stood in (False, True))
    return Changes(came, went, [new[key] for key in new if key not in old], [old[key] for key in old if key not in new])


def derive_routes(db: sqlite3.Connection, only: int | None = None) -> None:
    """Bring every route, or one, in line with what was declared of it."""
    reckoning, learned, by_route = Reckoning(db), Reckoning(db, waiting=()), defaultdict(list)
    for declaration in routes.declarations(db, only):
        by_route[declaration.route].append(declaration)
    for id in [only] if only else routes.every_route(db):
        named = [one for one in by_route[id] if one.name]
        if not named:
            _drop_strays(db, claims.delete_claims(db, route=id))
            routes.delete_route(db, id)
            continue
        # Until the judges have passed a sync, the routes that it drops go on serving as they were.
        counts = reckoning.counts if any(map(reckoning.counts, named)) else learned.counts
        counted = list(filter(counts, by_route[id]))
        description = next((one.description for one in reversed(counted) if one.description is not None), "")
        read_only = next((bool(one.read_only) for one in reversed(counted) if one.read_only is not None), False)
        # A program acts on the name, so a sync does not spell it anew.
        name = next((one.name for one in named if reckoning.came(one)), named[0].name)
        if gone := all(map(learned.is_synced_away, named)):
            _drop_strays(db, claims.delete_candidates(db, id))
        routes.update_route(db, Route(id, name or "", description, read_only, _schema(counted)), gone=gone)


def _schema(declarations: list[Declaration]) -> Schema | None:
    """The user's, else the last file's, with the user's word on what is required."""
    given = sorted((one for one in declarations if one.schema), key=lambda one: one.number is None)
    schema: Schema | None = json.loads(given[-1].schema or "") if given else None
    for wishes in (json.loads(one.required) for one in declarations if one.required):
        required = dict.fromkeys((schema or {}).get("required", ()), True) | wishes
        schema = {**(schema or {}), "required": [name for name, is_required in required.items() if is_required]}
    return schema


def _drop_strays(db: sqlite3.Connection, texts: set[int]) -> None:
    """Test rows and agents' calls are no reason for a route to stay, so they go with it."""
    if texts:
        derive_examples(db, texts)
        erase_unless_labelled(db, texts, keep_traffic=True)
        note_edit(db, needs_refit=True)
