"""When work is done and whose turn it is: the loop, the rotation and scheduling."""
