"""A program compiled from successful episodes. Applications share its panel."""

import re
from itertools import groupby

from godel.axes.axis import Axis, Situation
from godel.axes.turn import Proposal
from godel.corpus.episodes import LikeEpisodes

# One makes a replay. Two show what varies, and a third is held back. More are taken as they double.
_EPISODES_TAKEN = (24, 12, 6, 3, 1)
# Each skill is a route that competes with the user's own, so only the commonest kinds of episode get one.
_MOST_KINDS = 50
_LONGEST_NAME = 56


def _name(like: LikeEpisodes, taken: set[str]) -> str:
    tools = [re.sub(r"[^A-Za-z0-9]+", "_", tool).strip("_") or "tool" for tool, _ in groupby(like.tools)]
    name = ("_then_".join(tools) if len(tools) > 1 else f"run_{tools[0]}")[:_LONGEST_NAME]
    return f"{name}_{like.shape[:6]}" if name in taken else name


def _proposals(situation: Situation) -> list[Proposal]:
    variant, proposals = situation.variant, []
    compiled = {installed.shape: installed for installed in variant.programs}
    submitted = {installed.name for installed in variant.programs if installed.kind == "skill" and not installed.shape}
    taken = situation.route_names | {installed.name for installed in variant.programs}
    taken |= {like.skill for like in situation.like_episodes if like.skill}
    # One call of a tool that is a route already needs no skill.
    kinds = [like for like in situation.like_episodes if like.tools[1:] or like.tools[0] not in situation.route_names]
    for like in kinds[:_MOST_KINDS]:
        count, installed = next(n for n in _EPISODES_TAKEN if n <= len(like.episodes)), compiled.get(like.shape)
        # A kind keeps its name, since that is how a rollback, or a person's own version, is known to be of it.
        name = installed.name if installed else like.skill or _name(like, taken)
        taken.add(name)
        if name not in submitted and (installed is None or count > installed.episodes):
            episodes = tuple(like.episodes[:count])
            once = f"{episodes} {situation.tools}"
            proposals.append(Proposal(name=name, recipe=variant.recipe, episodes=episodes, once=once))
    return proposals


def _obstacle(situation: Situation) -> str | None:
    return None if situation.like_episodes else "needs a successful episode; give some to `godel skill record`"


SKILL = Axis("skill", ("parses", "runs", "repeats", "cheap"), _proposals, _obstacle)
APP = Axis("app", (*SKILL.panel, "contract"), lambda _: [])
"""Has no place in the rotation: an application is written when the user asks for one."""
