"""Low-rank adapters inside the encoder, for routes, or for routes and arguments together."""

from importlib.util import find_spec

from godel.axes.axis import IMPROVEMENT_PANEL, Axis, Situation
from godel.axes.turn import Proposal

_FOR_ROUTES = ({"rank": 16, "learning_rate": 2e-3, "epochs": 2}, {"rank": 16, "learning_rate": 1e-3, "epochs": 2})
_FOR_WHOLE_CALLS = ({"rank": 32, "learning_rate": 1e-3, "epochs": 3, "arguments": True},)
_TAGGER = {"tuned": True, "networks": 2}


class DeepAxis(Axis):
    name, place, panel = "deep", 50, IMPROVEMENT_PANEL

    def proposals(self, situation: Situation) -> list[Proposal]:
        variant, tags = situation.variant, "tagger" in situation.variant.stages
        recipe = variant.recipe.but(tagger=_TAGGER) if tags else variant.recipe
        return [
            Proposal(
                name="rank {rank}, learning rate {learning_rate}, {epochs} epochs".format(**point)
                + ", with arguments" * tags,
                recipe=recipe.but(encoder={"deep": {**point, "search": variant.search.number}}),
            )
            for point in (_FOR_WHOLE_CALLS if tags else _FOR_ROUTES)
        ]

    def obstacle(self, situation: Situation) -> str | None:
        if not all(map(find_spec, ("torch", "transformers", "peft"))):
            return "not installed; run `pip install '.[deep]'` in godel's folder"
        if not situation.variant.encoders[0].trainable:
            return "an ONNX export cannot be trained; init with an encoder that has model.safetensors"
        return None
