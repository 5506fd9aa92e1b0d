"""A program compiled from successful episodes."""

import re
from itertools import groupby

from godel.axes.axis import Axis, Situation
from godel.axes.turn import Proposal
from godel.store.tables.episodes import LikeEpisodes, has_successful_episode, like_episodes
from godel.store.tables.routes import all_routes
from godel.tools.declarations import tools_digest

# One makes a replay. Two show what varies, and a third is held back. More are taken as they double.
_EPISODES_TAKEN = (24, 12, 6, 3, 1)
# Each skill is a route that competes with the user's own, so only the commonest kinds of episode get one.
_MOST_KINDS = 50
_LONGEST_NAME = 56


def _name(like: LikeEpisodes, taken: set[str]) -> str:
    tools = [re.sub(r"[^A-Za-z0-9]+", "_", tool).strip("_") or "tool" for tool, _ in groupby(like.tools)]
    name = ("_then_".join(tools) if len(tools) > 1 else f"run_{tools[0]}")[:_LONGEST_NAME]
    return f"{name}_{like.shape[:6]}" if name in taken else name


class SkillAxis(Axis):
    name, place, panel, fits = "skill", 30, ("parses", "runs", "repeats", "cheap"), False

    def proposals(self, situation: Situation) -> list[Proposal]:
        store, variant, proposals = situation.store, situation.variant, []
        kinds, routes = like_episodes(store.db), {route.name for route in all_routes(store.db).values()}
        compiled, tools = {one.shape: one for one in variant.programs}, tools_digest(store, situation.settings.tools)
        submitted = {one.name for one in variant.programs if one.kind == "skill" and not one.shape}
        taken = routes | {one.name for one in variant.programs} | {like.skill for like in kinds if like.skill}
        # One call of a tool that is a route already needs no skill.
        for like in [like for like in kinds if like.tools[1:] or like.tools[0] not in routes][:_MOST_KINDS]:
            count, installed = next(n for n in _EPISODES_TAKEN if n <= len(like.episodes)), compiled.get(like.shape)
            # A kind keeps its name, since that is how a rollback, or a person's own version, is known to be of it.
            name = installed.name if installed else like.skill or _name(like, taken)
            taken.add(name)
            if name not in submitted and (installed is None or count > installed.episodes):
                episodes = tuple(like.episodes[:count])
                once = f"{episodes} {tools}"
                proposals.append(Proposal(name=name, recipe=variant.recipe, episodes=episodes, once=once))
        return proposals

    def obstacle(self, situation: Situation) -> str | None:
        if has_successful_episode(situation.store.db):
            return None
        return "needs a successful episode; give some to `godel skill record`"

    def note(self, situation: Situation, untried: int) -> str:
        return super().note(situation, untried) if untried else "every episode was tried"

    def panel_for(self, proposal: Proposal) -> tuple[str, ...]:
        """A replay takes no arguments, so a judge on an unseen episode could not fail it."""
        return (*self.panel, "reproduces") if len((proposal.program or proposal).episodes) > 1 else self.panel
