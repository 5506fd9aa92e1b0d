"""The official client, through the gateway, to real servers. Tools and requests are model-written."""

import json
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client

from godel.gateway.gateway import Gateway
from godel.gateway.stdio import mcp_server
from godel.store import Store
from godel.store.tables.episodes import find_episode
from tests.mcp_servers import plain, tool, write_servers

PATH = {"type": "object", "properties": {"path": {"type": "string", "minLength": 1}}, "required": ["path"]}
FILES = [
    tool("read_file", "Read the contents of a file on disk.", inputSchema=PATH, annotations={"readOnlyHint": True}),
    tool("delete_file", "Remove a file from the disk for good."),
    tool("list_folder", "List the files in a directory."),
    tool("search", "Search for a phrase."),
]
MAIL = [
    tool("send_email", "Send an email message to a recipient."),
    tool("find_contact", "Look up a person's address in the contacts."),
    tool("add_event", "Put a meeting on the calendar."),
    tool("search", "Search for a phrase."),
]
FORECAST = tool("forecast", "Get tomorrow's weather for a city.")
PICTURE = {"type": "image", "data": "iVBORw0KGgo=", "mimeType": "image/png"}


class Agent:
    def __init__(self, portal, client, heard):
        self.portal, self.client, self.heard = portal, client, heard

    def use(self, tool, /, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def listed(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def found(self, request, **options):
        result = self.use("find_tools", request=request, **options)
        assert not result.is_error, result
        return json.loads(result.content[0].text)["tools"]

    def find(self, request, **options):
        return [tool["name"] for tool in self.found(request, **options)]

    def call(self, name, /, **arguments):
        return self.use("call_tool", name=name, arguments=arguments)


@contextmanager
def connected(server, mode="auto"):
    heard = []

    async def hear(message):
        heard.append(message)

    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, mode=mode, message_handler=hear, cache=None)) as client,
    ):
        yield Agent(portal, client, heard)


def agent_at(home, mode="auto", **options):
    return connected(mcp_server(Gateway(home, **options)), mode)


def write_both(folder, *faults):
    return write_servers(folder, files=plain(folder, "files", FILES, *faults), mail=plain(folder, "mail", MAIL))


def switch_off(home, server, *tools):
    entries = json.loads((home / "mcp.json").read_text())["mcpServers"]
    write_servers(home, **entries | {server: entries[server] | {"disabled_tools": tools}})


def episodes(home):
    with Store(home) as store:
        return [find_episode(store.db, id) for (id,) in store.db.execute("SELECT id FROM episodes ORDER BY id")]
