"""What a program may spend."""

from typing import NamedTuple

MAX_SOURCE_CHARACTERS = 64_000
MAX_MESSAGE_BYTES = 4 * 10**6
"""Of any one value that enters or leaves a program, as JSON."""


class Limits(NamedTuple):
    steps: int
    """Statements, turns of a comprehension and calls of a lambda, in one call."""
    printed_characters: int
    wall_seconds: float
    """For one call or batch, less the time that its tools take."""
    cpu_seconds: int
    """Over the life of the process."""
    memory_bytes: int = 256 * 2**20


SKILL_LIMITS = Limits(steps=1_000_000, printed_characters=64_000, wall_seconds=20, cpu_seconds=3)
VOTE_LIMITS = Limits(steps=10_000, printed_characters=0, wall_seconds=1, cpu_seconds=60)
