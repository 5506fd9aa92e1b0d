"""Python functions as tools: registering, importing and calling them."""

import importlib.util
import inspect
import pkgutil
import sqlite3
import sys
import threading
from collections.abc import Callable
from operator import attrgetter
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from godel.errors import BadInput
from godel.sandbox.process import PowerFailed
from godel.store.tables.tools import register_function
from godel.texts import fingerprint
from godel.tools.plain_json import plain_json

Function = Callable[..., Any]

# Without it, a second thread would find a file's module half run.
_IMPORTING = threading.RLock()


def register(db: sqlite3.Connection, name: str, function: Function, *, read_only: bool) -> None:
    """Tell other processes of a function, and where to import it from if they can."""
    module, qualified = sys.modules.get(getattr(function, "__module__", "")), getattr(function, "__qualname__", "")
    location = None
    # Importing a script would run it.
    if module and module.__name__ != "__main__" and getattr(module, qualified, None) is function:
        file = getattr(module, "__file__", None) or ""
        location = f"{file if file.endswith('.py') and not module.__package__ else module.__name__}:{qualified}"
    register_function(db, name, location, read_only)


def call_function(name: str, function: Function, arguments: dict[str, JsonValue]) -> JsonValue:
    try:
        result = function(**arguments)
        if inspect.iscoroutine(result):
            import anyio.from_thread

            with anyio.from_thread.start_blocking_portal() as portal:  # The caller may have a loop of its own.
                result = portal.call(lambda waited: waited, result)
    except (Exception, SystemExit) as error:
        raise PowerFailed(f"{name} failed with {type(error).__name__}: {error}") from error
    try:
        return plain_json(result, f"what {name} returns", nan_as_null=True)
    except BadInput as error:
        raise PowerFailed(str(error)) from error


def import_function(name: str, location: str | None, home: Path) -> Function:
    if location is None:
        raise BadInput(
            f"the tool {name} exists only in the program that registered it; "
            "name it in godel.toml, under [tools.functions] and, if it changes nothing, in read_only"
        )
    place, _, attribute = location.rpartition(":")
    try:
        found: Function = (
            attrgetter(attribute)(_module_at(home / Path(place).expanduser()))
            if place.endswith(".py")
            else pkgutil.resolve_name(location)
        )
    except (Exception, SystemExit) as error:
        raise BadInput(f"the tool {name} cannot be imported from {location}: {error!r}") from error
    return found


def _module_at(path: Path) -> object:
    name = f"godel_tools_{fingerprint(str(path))}"
    with _IMPORTING:
        if name not in sys.modules:
            spec = importlib.util.spec_from_file_location(name, path)
            assert spec and spec.loader
            if (folder := str(path.absolute().parent)) not in sys.path:
                sys.path.append(folder)  # Like a script, it may import the files beside it.
            module = sys.modules[name] = importlib.util.module_from_spec(spec)
            try:
                spec.loader.exec_module(module)
            except BaseException:
                del sys.modules[name]
                raise
        return sys.modules[name]
