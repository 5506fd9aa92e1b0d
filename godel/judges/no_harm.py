"""Does the candidate lose next to nothing?"""

from godel.judges.evidence import Pairs
from godel.judges.finding import Finding, with_rankings
from godel.judges.statistics import CHI_SQUARED_NEEDED, Tally

_LARGEST_NET_LOSS = 4


def no_harm(pairs: Pairs, rankings: Pairs | None = None) -> Finding:
    return with_rankings(_loss(pairs), _loss(rankings) if rankings else None)


def _loss(pairs: Pairs) -> Finding:
    tally = Tally.of(pairs)
    loss = max(0, -tally.net)
    reason = (
        f"{tally}: net loss {loss} (at most {_LARGEST_NET_LOSS}), "
        f"χ² {tally.chi_squared:.2f} (a loss must stay under {CHI_SQUARED_NEEDED})"
    )
    # A net loss within the limit has χ² of 2.25 at most, so it is never significant.
    if loss <= _LARGEST_NET_LOSS:
        return Finding(True, reason)
    return Finding(False, f"{reason}. It would have taken {loss - _LARGEST_NET_LOSS} more fixed")
