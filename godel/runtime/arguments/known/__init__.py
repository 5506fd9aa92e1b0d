"""Lists of known values, and finding them in a text."""
