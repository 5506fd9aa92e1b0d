"""Registered functions, and the routes that were made for tools and skills."""

import sqlite3
from typing import NamedTuple


class ToolRoute(NamedTuple):
    route: int
    definition: str
    revision: int
    """A router fitted on this revision of the corpus, or a later one, knows that definition."""


def tool_routes(db: sqlite3.Connection) -> dict[str, ToolRoute]:
    return {tool: ToolRoute(*rest) for tool, *rest in db.execute("SELECT * FROM tool_routes")}


def set_tool_route(db: sqlite3.Connection, tool: str, route: ToolRoute) -> None:
    db.execute("INSERT OR REPLACE INTO tool_routes VALUES (?, ?, ?, ?)", (tool, *route))


def skill_routes(db: sqlite3.Connection) -> dict[str, int]:
    """By the skill's name. Only routes that were made for a skill, and still exist."""
    return dict(db.execute("SELECT skill, route FROM skill_routes WHERE route IN (SELECT id FROM routes)"))


def create_skill_route(db: sqlite3.Connection, skill: str) -> int:
    """Under the id that it had before a rollback, if it had one and was not merged into another."""
    had = "SELECT route FROM skill_routes WHERE skill = :name AND route NOT IN (SELECT id FROM former_ids)"
    insert = f"INSERT INTO routes (id, name) VALUES (({had}), :name) RETURNING id"
    ((route,),) = db.execute(insert, {"name": skill}).fetchall()
    db.execute("INSERT OR REPLACE INTO skill_routes VALUES (?, ?)", (skill, route))
    return int(route)


def registered_functions(db: sqlite3.Connection) -> list[tuple[str, str | None, bool]]:
    """Each one's name, where it is imported from, and whether it is read-only."""
    return db.execute("SELECT * FROM tools ORDER BY name").fetchall()


def register_function(db: sqlite3.Connection, name: str, location: str | None, read_only: bool) -> None:
    db.execute("INSERT OR REPLACE INTO tools VALUES (?, ?, ?)", (name, location, read_only))


def gone_tools(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM gone_tools")}


def set_gone(db: sqlite3.Connection, name: str, gone: bool) -> None:
    db.execute(
        "INSERT OR IGNORE INTO gone_tools VALUES (?)" if gone else "DELETE FROM gone_tools WHERE name = ?", (name,)
    )
