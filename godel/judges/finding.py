from typing import NamedTuple


class Finding(NamedTuple):
    """What a judge returns. The reason gives the measured and the required value."""

    passed: bool
    reason: str
