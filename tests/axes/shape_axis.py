"""A new part and a new axis, whole, in one file. Nothing else in godel knows of them."""

from zlib import crc32

import numpy as np

from godel.arrays import log_softmax
from godel.axes.axis import IMPROVEMENT_PANEL, Axis
from godel.axes.turn import Proposal
from godel.judges.evidence import Tensor
from godel.parts.part import Part
from godel.runtime.stage import Ruling, Stage
from godel.sandbox.cues import shapes
from godel.settings import Cost

BUCKETS = 4096


def buckets(text):
    return [crc32(shape.encode()) % BUCKETS for shape in shapes(text)]


class Shapes(Part):
    """Counts, by route, the shapes of tokens such as `AB-123`."""

    kind = "shapes"
    weight: float

    def fit(self, rows):
        counts = np.full((BUCKETS, rows.routes), 0.05, dtype=np.float32)
        for text, column in zip(rows.texts, rows.columns, strict=True):
            counts[buckets(text), column] += 1
        return {"shapes.table": np.log(counts)}

    def check(self, model, dimensions, read):
        return [Tensor.of("shapes.table", model.council.weights["shapes.table"], (BUCKETS, len(model.council.routes)))]

    def cost(self, model, read):
        return Cost(resident_bytes=model.council.weights["shapes.table"].nbytes)


class ShapesStage(Stage):
    kind = "shapes"

    def opine(self, batch):
        table = self.weights["shapes.table"]
        return {"shapes": log_softmax(np.array([table[buckets(text)].sum(axis=0) for text in batch.texts]))}

    def rule(self, batch, opinions, so_far):
        scores = log_softmax(so_far.scores + self.settings["weight"] * opinions["shapes"])
        return Ruling(scores, batch.choice(scores))


class ShapeAxis(Axis):
    name, panel = "shape", IMPROVEMENT_PANEL

    def proposals(self, situation):
        return [Proposal(name="count shapes", recipe=situation.variant.recipe.but(shapes={"weight": 1.0}))]
