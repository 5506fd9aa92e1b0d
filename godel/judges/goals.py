"""J2: does the candidate keep what must keep working?"""

from godel.judges.evidence import GoalReplay, Goals
from godel.judges.finding import Finding


def is_protected(goal: GoalReplay) -> bool:
    return goal.right_before and goal.confident_before


def is_broken(goal: GoalReplay) -> bool:
    """A protected goal is lost, or any goal newly goes wrong towards a route that can change things."""
    return goal.right_before and not goal.right_after and (is_protected(goal) or not goal.harmless_after)


def goals(goals: Goals) -> Finding:
    broken = [goal for goal in goals.replays if is_broken(goal)]
    vetoes = [goal for goal in broken if goal.text is not None or goals.curiosity_has_veto]
    lost = sum(map(is_protected, vetoes))
    reason = (
        f"{len(goals.replays):,} goals, {sum(map(is_protected, goals.replays)):,} protected: {lost} lost (needs 0), "
        f"{len(vetoes) - lost} more newly wrong towards a route that is not read-only (needs 0)"
    )
    if len(broken) > len(vetoes):
        reason += f"; {len(broken) - len(vetoes)} curiosity goals broke, which have no veto over a refit"
    return Finding(not vetoes, reason)
