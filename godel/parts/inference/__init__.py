"""What a route's examples show of its arguments."""
