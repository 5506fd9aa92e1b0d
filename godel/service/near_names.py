"""A misspelt name would silently become a list or an argument of its own."""

from collections.abc import Collection
from difflib import get_close_matches

from godel.errors import BadInput


def nearest_name(name: str, names: Collection[str], likeness: float = 0.6) -> str | None:
    others = {other.casefold(): other for other in sorted(names)}
    return next((others[near] for near in get_close_matches(name.casefold(), others, 1, likeness)), None)


def check_list_name(name: str, names: Collection[str]) -> None:
    """One that is like no other may be for a route to come."""
    if name not in names and (near := nearest_name(name, names)):
        raise BadInput(f"no route takes an argument {name!r}; did you mean {near!r}?")
