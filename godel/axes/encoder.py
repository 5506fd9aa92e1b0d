"""Another encoder, or a second one beside the first, from the profile's list."""

from godel.axes.axis import IMPROVEMENT_PANEL, Axis, Situation
from godel.axes.turn import Proposal
from godel.parts.pretrained.source import DEFAULT_ENCODER, LARGE_ENCODER, MULTILINGUAL_ENCODER, full_name


def _declared(situation: Situation) -> list[str]:
    variant, accurate = situation.variant, situation.settings.profile == "accurate"
    names = list(map(full_name, situation.settings.night.encoders))
    if variant.looks_english:
        return [*names, LARGE_ENCODER] if accurate else names  # It does not fit the cost of `fast`.
    # A corpus may have come to other languages since `init`. An encoder that the user chose stays under `fast`.
    return [*names, MULTILINGUAL_ENCODER] if accurate or variant.encoders[0].name == DEFAULT_ENCODER else names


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
        if situation.variant.looks_english:
            return 'set profile = "accurate" in godel.toml to try larger encoders'
        return "name other multilingual encoders under [night] encoders in godel.toml to try them"
