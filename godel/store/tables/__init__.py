"""The SQL of each table. Every function runs inside its caller's transaction."""

LISTED = "(SELECT value FROM json_each(?))"
"""For `IN`, with a JSON list as its parameter."""
