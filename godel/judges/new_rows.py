"""Is a refit no worse on the rows that it brings? They are tested apart, so that they hide no damage to old ones."""

from godel.judges.evidence import Pairs
from godel.judges.finding import Finding
from godel.judges.no_drift import not_worse


def new_rows(new_pairs: Pairs) -> Finding:
    return not_worse(new_pairs, "the router in force")
