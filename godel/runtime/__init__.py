"""A fitted router and its one decision. It has no database, and imports neither Ray nor torch."""
