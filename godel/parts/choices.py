"""Learning the values that requests imply: a small classifier for each, with "absent" as a class."""

import json
from collections.abc import Sequence

import numpy as np
from pydantic import JsonValue
from scipy.optimize import minimize
from scipy.sparse import csr_array

from godel.arrays import Array, Arrays, log_softmax
from godel.judges.evidence import Tensor
from godel.parts.arguments import learned_of, route_at
from godel.parts.dataset import Dataset, Rows, Source
from godel.parts.inference.sightings import annotated_rows, as_key, may_be_chosen, seen_in
from godel.parts.part import RELEASE, Part
from godel.runtime.arguments.marks import Annotation
from godel.runtime.arguments.schemas.parameter import Parameter
from godel.runtime.arguments.schemas.signatures import Signature
from godel.runtime.model import Model
from godel.runtime.stage import Read
from godel.runtime.stages.choices import HEADS, cues
from godel.settings import Cost

_VECTOR_SCALE, _REGULARISATION, _MAX_STEPS = 3.0, 0.1, 60
_LEAST_FOR_A_CONSTANT, _LEAST_FOR_ONE_OF_SEVERAL = 3, 10
_UNKNOWN = "?"


class Choices(Part):
    kind = "choices"

    def applies(self, data: Dataset) -> bool:
        return any(one and one.implied for one in data.annotations)

    @property
    def steady(self) -> str:
        return RELEASE

    def fit(self, rows: Rows) -> Arrays:
        language, fitted, heads = rows.language, {}, {}
        for column, annotations in annotated_rows(rows).items():
            if not any(one.implied for one in annotations.values()):
                continue
            examples, route = [(rows.texts[row], one) for row, one in annotations.items()], route_at(rows, column)
            signature = Signature(route, learned_of(examples, route, language), language)
            chosen = [
                signature.parameter(name)
                for name, one in seen_in(examples).items()
                if may_be_chosen(one, signature.parameter(name))
            ]
            lessons = _Lessons(rows, column, annotations)
            if own := [(one.name, *head) for one in chosen if (head := lessons.head(one))]:
                heads[column] = [(name, values) for name, values, _ in own]
                fitted[f"choices.{column}"] = np.hstack([weights for _, _, weights in own])
                fitted[f"choices.{column}.cues"] = np.array(lessons.cues, dtype=np.uint32)
        return fitted | {HEADS: np.frombuffer(json.dumps(heads).encode(), dtype=np.uint8)}

    def check(self, model: Model, dimensions: int, read: Read) -> list[Tensor]:
        weights, tensors = model.council.weights, []
        for column, heads in json.loads(weights[HEADS].tobytes()).items():
            name = f"choices.{column}"
            shape = len(weights[f"{name}.cues"]) + dimensions + 1, sum(len(values) for _, values in heads)
            tensors.append(Tensor.of(name, weights[name], shape))
        return tensors

    def cost(self, model: Model, read: Read) -> Cost:
        weights = model.council.weights
        return Cost(resident_bytes=sum(one.nbytes for name, one in weights.items() if name.startswith("choices.")))


class _Lessons:
    """One route's examples, then its hints. A bare name implies no value, so it shows what absent looks like."""

    def __init__(self, rows: Rows, column: int, annotations: dict[int, Annotation]) -> None:
        hints = np.flatnonzero((rows.columns == column) & (rows.sources == Source.HINT)).tolist()[:1]
        self._annotations, self._hints = list(annotations.values()), len(hints)
        self._texts, self._vectors = (
            [rows.texts[row] for row in (*annotations, *hints)],
            rows.vectors[[*annotations, *hints]],
        )
        self.cues = sorted(
            {
                cue
                for row, one in annotations.items()
                for marks in (one.marks, ())
                for cue in cues(rows.texts[row], marks)
            }
        )

    def head(self, parameter: Parameter) -> tuple[list[JsonValue], Array] | None:
        """Its classes, and a column of weights for each: for the cues, the vector, and last the bias."""
        name = parameter.name
        implied = {as_key(one.implied[name]) for one in self._annotations if name in one.implied}
        labels = [_label(one, name, implied) for one in self._annotations]
        classes = sorted(set(labels) - {_UNKNOWN})
        if len(classes) == 1:
            has_others = len(parameter.members) != 1
            if labels.count(classes[0]) < (_LEAST_FOR_ONE_OF_SEVERAL if has_others else _LEAST_FOR_A_CONSTANT):
                return None
            return [json.loads(classes[0])], np.zeros((len(self.cues) + self._vectors.shape[1] + 1, 1), np.float32)
        labels += ["null"] * self._hints
        classes, rows = sorted(set(labels) - {_UNKNOWN}), [row for row, one in enumerate(labels) if one != _UNKNOWN]
        marks = [[mark for mark in one.marks if mark.name != name] for one in self._annotations] + [[]] * self._hints
        place = {cue: at for at, cue in enumerate(self.cues)}
        present = [sorted(place[cue] for cue in cues(self._texts[row], marks[row]) if cue in place) for row in rows]
        targets = np.array([classes.index(labels[row]) for row in rows])
        return list(map(json.loads, classes)), _solved(present, len(place), self._vectors[rows], targets, len(classes))


def _label(annotation: Annotation, name: str, implied: set[str]) -> str:
    marks = [mark for mark in annotation.marks if mark.name == name]
    if not marks:
        return _UNKNOWN if annotation.asked and name not in annotation.asked else as_key(annotation.implied.get(name))
    label = as_key((annotation.arguments or {}).get(name, marks[0].value))
    return label if label in implied else _UNKNOWN


def _solved(present: Sequence[list[int]], width: int, vectors: Array, targets: Array, classes: int) -> Array:
    """Multinomial logistic regression."""
    starts, columns = np.cumsum([0, *map(len, present)]), [cue for own in present for cue in own]
    words = csr_array((np.ones(len(columns)), columns, starts), shape=(len(present), width))
    dense, true = np.hstack([vectors * _VECTOR_SCALE, np.ones((len(vectors), 1))]), (np.arange(len(targets)), targets)

    def loss_and_gradient(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(-1, classes)
        scores = log_softmax(words @ weights[:width] + dense @ weights[width:])
        errors = np.exp(scores)
        errors[true] -= 1
        gradient = np.vstack([words.T @ errors, dense.T @ errors]).ravel() + _REGULARISATION * flat
        return float(_REGULARISATION * flat @ flat / 2 - scores[true].sum()), gradient

    start, options = np.zeros((width + dense.shape[1]) * classes), {"maxiter": _MAX_STEPS, "ftol": 1e-4, "maxcor": 5}
    weights: Array = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options).x.reshape(
        -1, classes
    )
    weights[width:-1] *= _VECTOR_SCALE
    return weights.astype(np.float32)
