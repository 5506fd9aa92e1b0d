"""Is the candidate's `confident` worth more?"""

import math

from godel.judges.evidence import Pairs
from godel.judges.finding import Finding
from godel.judges.statistics import betting_test, by_family

_CONFIDENT_MISTAKE, _UNCONFIDENT = 5, 1
_SHARE_TO_KEEP = 0.8
_Answers = list[tuple[bool, bool]]
"""Whether each was right, and whether it was confident."""


def calibration(pairs: Pairs, level: float) -> Finding:
    before = list(zip(pairs.right_before, pairs.confident_before, strict=True))
    after = list(zip(pairs.right_after, pairs.confident_after, strict=True))
    gap_before, gap_after = _gap(before), _gap(after)
    size_before, size_after = sum(pairs.confident_before), sum(pairs.confident_after)
    # The loss is needed because a worse rule can widen the gap by spoiling the unconfident answers.
    loss_before, loss_after = _losses(before), _losses(after)
    savings = [old - new for old, new in zip(loss_before, loss_after, strict=True)]
    p = betting_test(sum(f) / len(f) / _CONFIDENT_MISTAKE for f in by_family(pairs.family, savings))
    reason = (
        f"gap {gap_before:.1%} to {gap_after:.1%} (must widen); "
        f"confident {size_before:,} to {size_after:,} (needs over {math.floor(_SHARE_TO_KEEP * size_before):,}); "
        f"loss {sum(loss_before):,} to {sum(loss_after):,} (must fall): p {p:.2g} (needs {level:.2g} or less)"
    )
    points_the_right_way = gap_after > gap_before and size_after > _SHARE_TO_KEEP * size_before and sum(savings) > 0
    if not points_the_right_way:
        return Finding(False, f"{reason}. No amount of evidence like this would be enough")
    if p > level:
        return Finding(False, f"{reason}. {_what_would_do(p, level, len(savings))}")
    return Finding(True, reason)


def _gap(answers: _Answers) -> float:
    """Accuracy when confident, less accuracy when not."""
    sure = [is_right for is_right, is_sure in answers if is_sure]
    unsure = [is_right for is_right, is_sure in answers if not is_sure]
    return sum(sure) / len(sure) - sum(unsure) / len(unsure) if sure and unsure else 0.0


def _losses(answers: _Answers) -> list[int]:
    return [(0 if is_right else _CONFIDENT_MISTAKE) if is_sure else _UNCONFIDENT for is_right, is_sure in answers]


def _what_would_do(p: float, level: float, examples: int) -> str:
    # The logarithm of a betting p-value grows in step with the evidence.
    if p > 0.9:
        return "It would take many times as many examples at this rate"
    return (
        f"It would take about {math.ceil(examples * (math.log(level) / math.log(p) - 1)):,} more examples at this rate"
    )
