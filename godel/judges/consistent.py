"""Does an import agree with what the router knows? Where it does not, no test can say which side is true."""

from collections import defaultdict
from typing import Literal, NamedTuple

from godel.judges.evidence import Clashes, Contradiction, Overlap
from godel.judges.finding import Finding

_MANY_FAMILIES, _SHARE_OF_WHAT_IT_BRINGS = 5, 0.01
_FEWEST_OF_A_ROUTE, _SHARE_OF_A_ROUTE = 3, 0.5
_FEWEST_ROWS_OF_AN_OVERLAP = 5
_SHARE_GIVEN_TO_THE_OTHER, _SHARE_CONFUSED = 0.6, 0.3
_SHARE_REMOVED = 0.5


class Cause(NamedTuple):
    kind: Literal["relabels", "renames", "takes over", "mislabels", "removes"]
    found: int
    of: int
    route: int | None = None
    other: int | None = None


def consistent(clashes: Clashes) -> Finding:
    found = causes(clashes)
    if not found:
        return Finding(True, f"{len(clashes.contradictions):,} confident, right answers are contradicted, which is few")
    words = {
        "relabels": "it gives another label to {found:,} of the {of:,} families whose answers were confident and right",
        "renames": "a new route is an old one by another name: {found:,} of its {of:,} rows get that one now",
        "takes over": "a route loses {found:,} of its {of:,} families whose answers were confident and right",
        "mislabels": "{found:,} of its {of:,} rows for one route are confidently another's",
        "removes": "it removes {found:,} of the {of:,} examples",
    }
    more = f", and {len(found) - 1} more causes" if found[1:] else ""
    return Finding(False, f"{words[found[0].kind].format(**found[0]._asdict())}{more} (needs few)")


def causes(clashes: Clashes) -> list[Cause]:
    """Why the import is held, the likeliest first. Empty if it is not."""
    relabelled = _families([one for one in clashes.contradictions if one.relabelled])
    found = []
    if relabelled >= max(_MANY_FAMILIES, _SHARE_OF_WHAT_IT_BRINGS * clashes.brought):
        found.append(Cause("relabels", relabelled, sum(clashes.sure.values())))
    if clashes.removed > _SHARE_REMOVED * clashes.examples:
        found.append(Cause("removes", clashes.removed, clashes.examples))
    for overlap in filter(_is_the_other, clashes.overlaps):
        kind: Literal["renames", "mislabels"] = "renames" if overlap.is_new else "mislabels"
        found.append(Cause(kind, overlap.given_other, overlap.rows, overlap.route, overlap.other))
    by_route = defaultdict(list)
    for one in [] if found else clashes.contradictions:  # What the others explain needs no second cause.
        by_route[one.was].append(one)
    for route, lost in by_route.items():
        if _families(lost) >= max(_FEWEST_OF_A_ROUTE, _SHARE_OF_A_ROUTE * clashes.sure[route]):
            takers = [one.now for one in lost]
            found.append(
                Cause("takes over", _families(lost), clashes.sure[route], max(takers, key=takers.count), route)
            )
    return found


def _is_the_other(overlap: Overlap) -> bool:
    """A new route's nearest old one may well get its rows. Only a twin cannot be told from it afterwards."""
    is_given = overlap.given_other >= _SHARE_GIVEN_TO_THE_OTHER * overlap.rows
    is_confused = overlap.confused >= _SHARE_CONFUSED * overlap.both
    return overlap.rows >= _FEWEST_ROWS_OF_AN_OVERLAP and is_given and (is_confused or not overlap.is_new)


def _families(contradictions: list[Contradiction]) -> int:
    return len({one.family for one in contradictions})
