"""What the commands do. The faces call these functions and hold no logic."""
