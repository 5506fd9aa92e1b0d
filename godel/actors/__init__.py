"""Ray's shells around plain code, and its start-up. The only importer of Ray.

Enter through `launch.ray_crew`, which turns off Ray's calls to the outside before Ray is imported.
"""
