"""What the user has declared of the tools, told without importing a function or starting a server."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from godel.errors import BadInput
from godel.formats.rows import read_bytes
from godel.message import digest_of
from godel.settings import ToolSettings
from godel.store import Store
from godel.store.tables.tools import gone_tools, registered_functions
from godel.tools.server_file import NO_SERVERS, read_server_file, server_file


class Declared(NamedTuple):
    location: str | None
    read_only: bool

    def why_not(self, name: str, home: Path) -> str | None:
        place = (self.location or "").rpartition(":")[0]
        if place.endswith(".py") and not (home / Path(place).expanduser()).is_file():
            return f"the tool {name} is in {place}, which is not there"
        return None


def declared_functions(store: Store, settings: ToolSettings) -> dict[str, Declared]:
    found = {name: Declared(where, safe) for name, where, safe in registered_functions(store.db)}
    return found | {name: Declared(location, False) for name, location in settings.functions.items()}


def missing_tools(store: Store, settings: ToolSettings, names: Collection[str]) -> dict[str, str]:
    """Those that are gone or switched off, each with the reason."""
    functions, gone, file = declared_functions(store, settings), gone_tools(store.db), NO_SERVERS
    served = [name for name in names if name not in functions]
    reasons = {name: functions[name].why_not(name, store.home) for name in names if name in functions}
    try:
        if served and settings.servers:
            file = read_server_file(server_file(store.home, settings.servers))
    except BadInput as error:
        reasons |= dict.fromkeys(served, str(error))
    else:
        for name in served:
            reasons[name] = file.why_not(name) or (f"its server no longer offers {name}" if name in gone else None)
    return {name: reason for name, reason in reasons.items() if reason}


def tools_digest(store: Store, settings: ToolSettings) -> str:
    registered, servers = registered_functions(store.db), b""
    if settings.servers:
        with suppress(BadInput, RuntimeError):  # The trial that needs the file will name what is wrong with it.
            servers = read_bytes(server_file(store.home, settings.servers))
    return digest_of(repr((settings, registered)).encode() + servers)
