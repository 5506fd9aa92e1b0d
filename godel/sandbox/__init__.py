"""Programs run here, behind two walls: RestrictedPython, and a child process that the kernel confines.

`process` is the parent's side and `child` the child's. This file imports neither, so that a child starts quickly.
"""
