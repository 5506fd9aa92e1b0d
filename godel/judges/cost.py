"""J4: is the candidate within the profile's limits? Counted, never timed, so that it can be re-derived."""

from godel.judges.finding import Finding
from godel.settings import Cost


def cost(cost: Cost, limits: Cost) -> Finding:
    return Finding(
        cost.rank <= limits.rank
        and cost.resident_bytes <= limits.resident_bytes
        and cost.arithmetic <= limits.arithmetic,
        f"rank {cost.rank} (at most {limits.rank}), "
        f"{cost.resident_bytes / 1e6:,.0f} MB resident (at most {limits.resident_bytes / 1e6:,.0f}), "
        f"{cost.arithmetic / 1e6:,.0f} million operations a request (at most {limits.arithmetic / 1e6:,.0f})",
    )
