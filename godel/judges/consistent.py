"""Does an import agree with what the router knows? Where it does not, no test can say which side is true."""

from collections import defaultdict
from typing import Literal, NamedTuple

from godel.judges.evidence import Clashes, Contradiction, Overlap
from godel.judges.finding import Finding

_MANY_FAMILIES, _SHARE_OF_WHAT_IT_BRINGS = 5, 0.01
_FEWEST_RELABELLED_OF_A_ROUTE, _SHARE_OF_A_ROUTE = 3, 0.5
_FEWEST_ROWS_OF_AN_OVERLAP = 5
_SHARE_MISLABELLED = 0.6
# Two names for one route are confused about half of the time, and siblings such as "set" and "list" up to a third.
_CONFUSED_IF_POSSIBLE, _CONFUSED_IF_LIKELY, _CONFUSED_IF_CERTAIN = 0.1, 0.25, 0.5
_SHARE_GIVEN_TO_A_TWIN = 0.4
_SHARE_OF_NEW_ROUTES = 1 / 3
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
        return Finding(
            True, f"it contradicts {len(clashes.contradictions):,} of the confident, right answers (needs few)"
        )
    words = {
        "relabels": "it gives another label to {found:,} of the {of:,} families whose answers were confident and right",
        "renames": "a new route is an old one by another name: {found:,} of its {of:,} rows get that one now",
        "takes over": "a route loses {found:,} of its {of:,} families whose answers were confident and right",
        "mislabels": "{found:,} of its {of:,} rows for one route are confidently another's",
        "removes": "it removes {found:,} of the {of:,} examples",
    }
    more = f", the first of {len(found)} causes" if found[1:] else ""
    return Finding(False, f"{words[found[0].kind].format(**found[0]._asdict())}{more} (needs few)")


def causes(clashes: Clashes) -> list[Cause]:
    """Why the import is held, the likeliest first. Empty if it is not."""
    relabelled = _families([one for one in clashes.contradictions if one.relabelled])
    found = []
    if relabelled >= max(_MANY_FAMILIES, _SHARE_OF_WHAT_IT_BRINGS * clashes.brought):
        found.append(Cause("relabels", relabelled, sum(clashes.sure.values())))
    if clashes.removed > _SHARE_REMOVED * clashes.examples:
        found.append(Cause("removes", clashes.removed, clashes.examples))
    overlaps = [one for one in clashes.overlaps if one.rows >= _FEWEST_ROWS_OF_AN_OVERLAP]
    found += [
        Cause("renames", one.given_other, one.rows, one.route, one.other)
        for one in _twins(overlaps, clashes.new_routes)
    ]
    mislabelled = [one for one in overlaps if not one.is_new and one.given_any >= _SHARE_MISLABELLED * one.rows]
    found += [Cause("mislabels", one.given_any, one.rows, one.route, one.other) for one in mislabelled]
    by_route = defaultdict(list)
    for one in [] if found else clashes.contradictions:  # What the others explain needs no second cause.
        by_route[one.was].append(one)
    for route, lost in by_route.items():
        fewest = (
            0 if _families([one for one in lost if one.relabelled]) >= _FEWEST_RELABELLED_OF_A_ROUTE else _MANY_FAMILIES
        )
        if _families(lost) >= max(fewest, _SHARE_OF_A_ROUTE * clashes.sure[route]):
            takers = [one.now for one in lost]
            found.append(
                Cause("takes over", _families(lost), clashes.sure[route], max(takers, key=takers.count), route)
            )
    return found


def _twins(overlaps: list[Overlap], new_routes: int) -> list[Overlap]:
    """New routes that the refit cannot tell from an old one. Among many new routes, a few look so by chance."""
    near = [one for one in overlaps if one.is_new and one.given_other >= _SHARE_GIVEN_TO_A_TWIN * one.rows]
    likely = [one for one in near if one.confused >= _CONFUSED_IF_LIKELY * one.both]
    is_certain = any(one.confused >= _CONFUSED_IF_CERTAIN * one.both for one in likely)
    if not is_certain and len(likely) < _SHARE_OF_NEW_ROUTES * new_routes:
        return []
    return [one for one in near if one.confused >= _CONFUSED_IF_POSSIBLE * one.both]


def _families(contradictions: list[Contradiction]) -> int:
    return len({one.family for one in contradictions})
