"""The HTTP, page and MCP faces."""
