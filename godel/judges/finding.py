from typing import NamedTuple


class Finding(NamedTuple):
    """What a judge returns. The reason gives the measured and the required value."""

    passed: bool
    reason: str


def with_rankings(served: Finding, ranked: Finding | None) -> Finding:
    """One test of the answers as they are served, and the same of the top route alone."""
    if ranked is None:
        return served
    return Finding(served.passed and ranked.passed, f"{served.reason}. By the top route alone, {ranked.reason}")
