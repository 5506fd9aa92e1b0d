"""Tool definitions: MCP's and OpenAI's. Each tool is a route, with examples derived from its definition."""

from pathlib import Path
from typing import Any

from godel.corpus.readers.columns import add_record
from godel.corpus.readers.rows import Place, Reading


def read_tools(path: Path, definitions: list[dict[str, Any]]) -> Reading:
    """`path` says where the definitions came from, and is not opened."""
    reading = Reading()
    for number, tool in enumerate(definitions, 1):
        name, description = tool.get("name") or "", tool.get("description")
        record = {"text": description or name, "label": name, "description": description}
        add_record(reading, Place(path, number), record)
    return reading
