"""Low-rank adapters on every query, key and value matrix of the encoder."""

from importlib.util import find_spec

from godel.axes.axis import IMPROVEMENT_PANEL, Axis, Situation
from godel.axes.turn import Proposal
from godel.runtime.recipe import Deep

# Rank, learning rate, epochs.
_GRID = ((16, 2e-3, 2), (16, 1e-3, 2))


def _proposals(situation: Situation) -> list[Proposal]:
    variant = situation.variant
    return [
        Proposal(
            name=f"rank {rank}, learning rate {rate}, {epochs} epochs",
            recipe=variant.recipe.but(
                deep=Deep(rank=rank, learning_rate=rate, epochs=epochs, search=variant.search.number)
            ),
        )
        for rank, rate, epochs in _GRID
    ]


def _obstacle(situation: Situation) -> str | None:
    if not all(map(find_spec, ("torch", "transformers", "peft"))):
        return "not installed; run `pip install '.[deep]'` in godel's folder"
    if not situation.variant.encoders[0].trainable:
        return "an ONNX export cannot be trained; init with an encoder that has model.safetensors"
    return None


DEEP = Axis("deep", IMPROVEMENT_PANEL, _proposals, _obstacle)
