"""An MCP server written with the official SDK."""

from mcp.server.mcpserver import Context, MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("notes")


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def read_note(title: str) -> dict[str, str]:
    """Read the text of a saved note."""
    return {"title": title, "text": f"all about {title}"}


@server.tool()
async def unlock(context: Context) -> str:
    """Enable the extra features."""
    server.add_tool(lambda: "sunny", name="forecast", description="Get tomorrow's weather forecast for a city.")
    await context.notify_tools_changed()
    return "unlocked"


server.run()
