"""What a row may not bring in: secrets, forgotten texts, and arguments that its route cannot have."""

import sqlite3
from collections.abc import Callable
from functools import cache

from godel.corpus.accounting import Intake
from godel.corpus.annotations import SchemaCheck
from godel.formats.rows import LeftOut, Row
from godel.masking import FORGOTTEN, Secrets
from godel.runtime.route import NO_ROUTE
from godel.store.censoring import censored_annotation, without_secrets
from godel.store.tables.routes import all_routes
from godel.store.tables.texts import forgotten

_UNDER_A_MASK = "its marks cannot be placed once its secrets are masked"
_FORGOTTEN = "you had its text forgotten; only `godel teach` brings it back"


def masked_rows(rows: list[Row], secrets: Secrets, intake: Intake) -> list[Row]:
    descriptions = {one: one and secrets.mask(one) for one in {row.description for row in rows}}

    def masked(row: Row) -> Row:
        text, annotation = without_secrets(row.text, row.annotation, secrets)
        description = descriptions[row.description]
        if text == row.text and description == row.description and annotation is row.annotation:
            return row
        if row.annotation and not annotation:
            intake.arguments_left_out.append(LeftOut(row.place, _UNDER_A_MASK))
        return row._replace(text=text, description=description, annotation=annotation)

    return list(map(masked, rows))


def argument_check(db: sqlite3.Connection, intake: Intake) -> Callable[[Row, int], Row]:
    """It takes from a row the arguments that its route cannot have, and what quotes a forgotten text."""
    routes, is_forgotten = all_routes(db), forgotten(db)
    check_of = cache(lambda route: SchemaCheck(routes[route].schema or {}))

    def checked(row: Row, route: int) -> Row:
        if (annotation := row.annotation) is None:
            return row
        if route == NO_ROUTE:
            if annotation.marks or annotation.arguments:
                intake.arguments_left_out.append(LeftOut(row.place, "it has no route, so it can have no arguments"))
            return row._replace(annotation=None)
        if route in routes and routes[route].schema and (problem := check_of(route).problem(row.text, annotation)):
            reason = f"it breaks the schema of {routes[route].name}: {problem}"
            intake.arguments_left_out.append(LeftOut(row.place, reason))
            return row._replace(annotation=None)
        kept = censored_annotation(annotation, row.text, row.text, lambda one: FORGOTTEN if is_forgotten(one) else one)
        if kept != annotation:
            intake.arguments_left_out.append(LeftOut(row.place, "you had one of its values forgotten"))
        return row._replace(annotation=kept)

    return checked


def not_forgotten(db: sqlite3.Connection, rows: list[Row], intake: Intake) -> list[Row]:
    is_forgotten = forgotten(db)
    intake.left_out += [LeftOut(row.place, _FORGOTTEN) for row in rows if is_forgotten(row.text)]
    quoting = {one for one in {row.description for row in rows} if one and is_forgotten(one)}
    kept = (row for row in rows if not is_forgotten(row.text))
    return [row._replace(description=None) if row.description in quoting else row for row in kept]
