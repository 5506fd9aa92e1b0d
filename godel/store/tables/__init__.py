"""The SQL of each table. Every function runs inside its caller's transaction."""
