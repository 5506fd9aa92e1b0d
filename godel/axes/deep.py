"""Low-rank adapters on every query, key and value matrix of the encoder."""

from importlib.util import find_spec

from godel.axes.axis import IMPROVEMENT_PANEL, Axis, Situation
from godel.axes.turn import Proposal

# Rank, learning rate, epochs.
_GRID = ((16, 2e-3, 2), (16, 1e-3, 2))


class DeepAxis(Axis):
    name, place, panel = "deep", 50, IMPROVEMENT_PANEL

    def proposals(self, situation: Situation) -> list[Proposal]:
        recipe, search = situation.variant.recipe, situation.variant.search.number
        return [
            Proposal(
                name=f"rank {rank}, learning rate {rate}, {epochs} epochs",
                recipe=recipe.but(
                    encoder={"deep": {"rank": rank, "learning_rate": rate, "epochs": epochs, "search": search}}
                ),
            )
            for rank, rate, epochs in _GRID
        ]

    def obstacle(self, situation: Situation) -> str | None:
        if not all(map(find_spec, ("torch", "transformers", "peft"))):
            return "not installed; run `pip install '.[deep]'` in godel's folder"
        if not situation.variant.encoders[0].trainable:
            return "an ONNX export cannot be trained; init with an encoder that has model.safetensors"
        return None
