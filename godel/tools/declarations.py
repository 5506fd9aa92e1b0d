"""Telling when the user has changed the tools, without importing a function or starting a server."""

from contextlib import suppress

from godel.errors import BadInput
from godel.formats.rows import read_bytes
from godel.message import digest_of
from godel.settings import ToolSettings
from godel.store import Store
from godel.store.tables.tools import registered_functions
from godel.tools.server_file import server_file


def tools_digest(store: Store, settings: ToolSettings) -> str:
    registered, servers = registered_functions(store.db), b""
    if settings.servers:
        with suppress(BadInput, RuntimeError):  # The trial that needs the file will name what is wrong with it.
            servers = read_bytes(server_file(store.home, settings.servers))
    return digest_of(repr((settings, registered)).encode() + servers)
