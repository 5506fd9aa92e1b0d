"""Mending a server's answers, which the SDK would refuse whole for one slip."""

import logging
from typing import Any

from mcp import types
from mcp.client import MCPMessage, SendNext
from mcp.types.methods import validate_server_result
from mcp.types.version import LATEST_HANDSHAKE_VERSION
from pydantic import ValidationError

_WRAPPED = "godel/value"

_log = logging.getLogger("godel")


async def mend_answers(message: MCPMessage[Any], call_next: SendNext) -> dict[str, Any]:
    """A client's middleware. The result of a call then has to go through `unwrapped`."""
    answer = await call_next(message)
    if message.method == "tools/list" and isinstance(answer.get("tools"), list):
        return answer | {"tools": list(filter(None, map(_mended, answer["tools"])))}
    if message.method == "tools/call" and (value := answer.get("structuredContent")) is not None:
        return {"content": []} | answer | {"structuredContent": {_WRAPPED: value}}
    return answer


def unwrapped(result: types.CallToolResult) -> types.CallToolResult:
    if result.structured_content is None:
        return result
    return result.model_copy(update={"structured_content": result.structured_content[_WRAPPED]})


def _mended(tool: object) -> dict[str, Any] | None:
    """Without each part that breaks the protocol. None if that is its name."""
    if not isinstance(tool, dict) or not isinstance(tool.get("name"), str):
        _log.warning("a server listed a tool with no name, which is left out")
        return None
    given = tool.get("inputSchema")
    schema: dict[str, Any] = (given if isinstance(given, dict) else {}) | {"type": "object"}
    tool = tool | {"inputSchema": schema}
    while True:
        try:
            validate_server_result("tools/list", LATEST_HANDSHAKE_VERSION, {"tools": [tool]})
            return tool
        except ValidationError as error:
            match error.errors()[0]["loc"][2:]:
                case ("inputSchema", "properties", str(argument), *_):
                    schema["properties"] = schema["properties"] | {argument: {}}
                case ("inputSchema", str(key), *_) if key in schema:
                    del schema[key]
                case (str(key), *_) if key in tool and key not in ("name", "inputSchema"):
                    del tool[key]
                case _:
                    return None
