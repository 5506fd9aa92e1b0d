"""Low-rank adapters on the probe, with the blend's weights."""

from godel.axes.axis import IMPROVEMENT_PANEL, Axis, Situation
from godel.axes.turn import Proposal

# Rank, regularisation, word weight, trigram weight. The likeliest come first, as they get the most budget.
_POINTS = (
    (128, 0.01, 0.08, 0.03),
    (64, 0.033, 0.15, 0.03),
    (64, 0.033, 0.04, 0.01),
    (128, 0.003, 0.15, 0.05),
    (32, 0.1, 0.08, 0.06),
    (32, 0.033, 0.3, 0.1),
    (16, 0.3, 0.04, 0.015),
    (8, 0.01, 0.0, 0.0),
)


class AdapterAxis(Axis):
    name, place, panel = "adapter", 10, IMPROVEMENT_PANEL

    def proposals(self, situation: Situation) -> list[Proposal]:
        return [
            Proposal(
                name=f"rank {rank}, regularisation {regularisation}, word {word}, trigram {trigram}",
                recipe=situation.variant.recipe.but(
                    probe={"adapter": {"rank": rank, "regularisation": regularisation}},
                    rule={"word_weight": word, "trigram_weight": trigram},
                ),
            )
            for rank, regularisation, word, trigram in _POINTS
        ]
