"""A program compiled from successful episodes."""

import re
from itertools import groupby

from godel.axes.axis import Axis, Situation
from godel.axes.turn import Proposal
from godel.runtime.variant import Installed
from godel.sandbox.program import Program
from godel.store import Store
from godel.store.tables.episodes import LikeEpisodes, has_successful_episode, like_episodes
from godel.store.tables.routes import all_routes
from godel.store.tables.tools import tool_routes
from godel.tools.declarations import tools_digest

# One episode may be an accident. Two show what varies, and a third is held back. More are taken as they double.
_FEWEST_OCCASIONS = 3
_EPISODES_TAKEN = (24, 12, 6, _FEWEST_OCCASIONS)
# Each skill is a route that competes with the user's own, so only the commonest kinds of episode get one.
_MOST_KINDS = 50
_LONGEST_NAME = 56


def _episodes(like: LikeEpisodes) -> tuple[int, ...]:
    """Enough that differ in their arguments or else, for a replay, enough that do not. Or none."""
    if count := next((n for n in _EPISODES_TAKEN if n <= len(like.occasions)), 0):
        return tuple(first for first, *_ in like.occasions[:count])
    return next((tuple(same[:_FEWEST_OCCASIONS]) for same in like.occasions if len(same) >= _FEWEST_OCCASIONS), ())


def _is_outgrown(store: Store, installed: Installed, like: LikeEpisodes) -> bool:
    if len(like.occasions) >= _FEWEST_OCCASIONS:
        return len(_episodes(like)) > installed.episodes
    return Program.decode(store.artefacts.get(installed.program)).rests_on_one_episode


def _name(like: LikeEpisodes, taken: set[str]) -> str:
    tools = [re.sub(r"[^A-Za-z0-9]+", "_", tool).strip("_") or "tool" for tool, _ in groupby(like.tools)]
    name = ("_then_".join(tools) if len(tools) > 1 else f"run_{tools[0]}")[:_LONGEST_NAME]
    return f"{name}_{like.shape[:6]}" if name in taken else name


class SkillAxis(Axis):
    name, place, panel, fits = "skill", 30, ("parses", "runs", "repeats", "cheap"), False

    def proposals(self, situation: Situation) -> list[Proposal]:
        store, variant, proposals = situation.store, situation.variant, []
        kinds, routes = like_episodes(store.db), all_routes(store.db)
        compiled, tools = {one.shape: one for one in variant.programs}, tools_digest(store, situation.settings.tools)
        removed = {line.shape for line in store.ledger.removals()} - compiled.keys()
        submitted = {one.name for one in variant.programs if one.kind == "skill" and not one.shape}
        names = {route.name for route in routes.values()}
        taken = names | {one.name for one in variant.programs} | {like.skill for like in kinds if like.skill}
        # One call of a tool that has a route needs no skill, which would only compete with it.
        routed = names | tool_routes(store.db).keys()
        wanted = [like for like in kinds if (like.tools[1:] or like.tools[0] not in routed) and _episodes(like)]
        for like in [like for like in wanted if like.shape not in removed][:_MOST_KINDS]:
            episodes, installed = _episodes(like), compiled.get(like.shape)
            # A kind keeps its name, since that is how a rollback, or a person's own version, is known to be of it.
            name = installed.name if installed else like.skill or _name(like, taken)
            taken.add(name)
            if name not in submitted and (installed is None or _is_outgrown(store, installed, like)):
                once = f"{episodes} {tools}"
                proposals.append(Proposal(name=name, recipe=variant.recipe, episodes=episodes, once=once))
        return proposals

    def obstacle(self, situation: Situation) -> str | None:
        if has_successful_episode(situation.store.db):
            return None
        return "needs a successful episode; give some to `godel skill record`"

    def note(self, situation: Situation, untried: int) -> str:
        if untried:
            return super().note(situation, untried)
        if all(map(_episodes, like_episodes(situation.store.db))):
            return "every episode was tried"
        return f"a skill needs like episodes from {_FEWEST_OCCASIONS} occasions, and the untried ones have fewer"

    def panel_for(self, proposal: Proposal) -> tuple[str, ...]:
        """A person's skill has no episode to hold back."""
        return (*self.panel, "reproduces") if len((proposal.program or proposal).episodes) > 1 else self.panel
