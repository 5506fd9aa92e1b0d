"""One function for each thing that a user can do. Every face calls these."""
