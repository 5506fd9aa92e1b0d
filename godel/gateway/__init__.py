"""The MCP face: one server in front of many."""
