"""The user's functions and MCP servers, which programs and the gateway call."""
