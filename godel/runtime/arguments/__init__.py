"""From a route and a text to a whole call."""
