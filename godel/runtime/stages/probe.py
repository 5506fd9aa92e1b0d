"""The probe's opinion: a linear map of the request's vector."""

from godel.arrays import Arrays, log_softmax
from godel.runtime.prototypes import Prototypes
from godel.runtime.recipe import PartSettings
from godel.runtime.stage import Batch, Opinions, Stage

_LOGITS_PER_COSINE = 15


class ProbeStage(Stage):
    kind = "probe"

    def __init__(self, settings: PartSettings, weights: Arrays, prototypes: Prototypes) -> None:
        probe = weights["probe"]
        if "adapter.scales" in weights:
            probe = probe * weights["adapter.scales"] + weights["adapter.down"] @ weights["adapter.up"]
        self._slopes, self._bias = probe[:-1], probe[-1]
        self._nearness_share, self._prototypes = settings["nearness_share"], prototypes

    def opine(self, batch: Batch) -> Opinions:
        # A stack of one-row products: a matrix product would round differently with the batch's size.
        logits = (batch.vectors[:, None, :] @ self._slopes)[:, 0] + self._bias
        if share := self._nearness_share:
            logits = (1 - share) * logits + share * _LOGITS_PER_COSINE * self._prototypes.nearness_to_all(batch.vectors)
        return {"probe": log_softmax(logits)}
