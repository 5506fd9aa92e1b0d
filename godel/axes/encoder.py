"""Another encoder, or a second one beside the first, from the profile's list."""

from godel.axes.axis import IMPROVEMENT_PANEL, Axis, Situation
from godel.axes.turn import Proposal
from godel.parts.pretrained.source import LARGE_ENCODER, MULTILINGUAL_ENCODER, full_name
from godel.settings import Profile

# None of these fits the cost of `fast`, whose nights therefore download nothing.
_FOR_ENGLISH: dict[Profile, tuple[str, ...]] = {"fast": (), "accurate": (LARGE_ENCODER,)}
_FOR_OTHER_LANGUAGES: dict[Profile, tuple[str, ...]] = {"fast": (), "accurate": (MULTILINGUAL_ENCODER,)}


def _declared(situation: Situation) -> list[str]:
    by_profile = _FOR_ENGLISH if situation.variant.looks_english else _FOR_OTHER_LANGUAGES
    return [*map(full_name, situation.settings.night.encoders), *by_profile[situation.settings.profile]]


class EncoderAxis(Axis):
    name, place, panel = "encoder", 60, IMPROVEMENT_PANEL

    def proposals(self, situation: Situation) -> list[Proposal]:
        recipe, proposals = situation.variant.recipe, []
        first = recipe["encoder"]["names"][0]
        for name in dict.fromkeys(_declared(situation)):
            if name == first:
                continue
            if situation.settings.profile == "accurate":
                pair = recipe.but(encoder={"names": [first, name]})  # It keeps the first encoder's deep adapters.
                proposals.append(Proposal(name=f"{name} beside the first", recipe=pair))
            alone = recipe.but(encoder={"names": [name], "deep": None})
            proposals.append(Proposal(name=f"{name} alone", recipe=alone))
        return proposals

    def obstacle(self, situation: Situation) -> str | None:
        if _declared(situation):
            return None
        english = situation.variant.looks_english
        offer = "larger encoders" if english else "a multilingual encoder, which this corpus needs"
        return f'set profile = "accurate" in godel.toml to try {offer}'
