"""What each route takes: its JSON Schema, declared or inferred."""
