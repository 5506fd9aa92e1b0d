"""Fitting the request detector: the mood reader, corrected for each route by its own examples and by frames.

An example that reads as a report, such as "I ordered this by mistake", pulls its route's correction one way. The
frames, which hold the same route's words, keep it from letting every report through.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from godel.arrays import Array, Arrays
from godel.judges.evidence import Tensor
from godel.parts.dataset import Rows, Source
from godel.parts.frames import NON_REQUESTS, REQUESTS, commands_of, framed
from godel.parts.part import RELEASE, Job, Part, Prepared
from godel.runtime.model import Model
from godel.runtime.mood import READER_FILE, Mood, bundled_reader
from godel.runtime.phrasing.commands import word_key
from godel.runtime.stage import Read
from godel.runtime.stages.detector import features, odds_of_asking
from godel.runtime.variant import Saved
from godel.settings import Cost

_ROWS_READ = 200
_WEIGHT_OF_A_FRAME = 0.3
_SHARE_OF_A_USUAL_MOOD, _ODDS_FOR_A_USUAL_MOOD = 0.2, 8
_BENEFIT_FOR_EACH_ROUTE, _MOST_BENEFIT, _EXAMPLES_THAT_SAY_LITTLE = 0.7, 60, 12
_ARITHMETIC = 3 * 10**6  # Of the reader, for sixteen words.


class _Route(NamedTuple):
    """One that is given as commands, and what it is fitted on."""

    column: int
    verbs: set[str]
    readings: Array
    asks: Array
    weights: Array
    usual: Array
    """For each mood, whether so many of its examples are in it that the route is meant by that too."""
    leeway: float
    """Near 0 if its examples are all plain commands. The less they are, the less a suspicion counts."""


class Detector(Part):
    kind = "detector"

    @property
    def steady(self) -> str:
        return f"{RELEASE} {bundled_reader().digest}"

    def prepare(self, job: Job) -> Prepared:
        graph = job.bench.draft(READER_FILE.read_bytes())
        return Prepared(Saved(serving=(graph,), artefacts=(graph,)))

    def fit(self, rows: Rows) -> Arrays:
        routes = [route for column in range(rows.routes) if (route := _route(rows, column))]
        verbs = {word_key(route.column, verb) for route in routes for verb in route.verbs}
        corrections = _corrections(routes) if routes else np.zeros((0, 1))
        return {
            "detector.columns": np.array([route.column for route in routes], dtype=np.int32),
            "detector.corrections": corrections.astype(np.float32),
            "detector.leeway": np.array([route.leeway for route in routes], dtype=np.float32),
            "detector.benefit": np.array([_benefit_of_the_doubt(rows, len(routes))], dtype=np.float32),
            "detector.verbs": np.array(sorted(verbs), dtype=np.uint32),
        }

    def check(self, model: Model, dimensions: int, read: Read) -> list[Tensor]:
        corrections, columns = (model.council.weights[f"detector.{name}"] for name in ("corrections", "columns"))
        return [Tensor.of("detector.corrections", corrections, (len(columns), corrections.shape[1]))]

    def cost(self, model: Model, read: Read) -> Cost:
        size = READER_FILE.stat().st_size + model.council.weights["detector.corrections"].nbytes
        return Cost(resident_bytes=size, arithmetic=_ARITHMETIC)


def _benefit_of_the_doubt(rows: Rows, commanded: int) -> float:
    """Where most routes are questions and complaints, users speak so to the rest too. Few examples cannot show it."""
    benefit = min(_MOST_BENEFIT, _BENEFIT_FOR_EACH_ROUTE * max(0, rows.routes - 2 * commanded))
    return benefit * min(1, _EXAMPLES_THAT_SAY_LITTLE * rows.routes / len(rows.texts))


def _route(rows: Rows, column: int) -> _Route | None:
    """None for a route of questions or complaints, which the detector leaves alone."""
    own = np.flatnonzero(rows.columns == column)
    own = own[:: -(-len(own) // _ROWS_READ) or 1].tolist()
    if not (commands := commands_of([rows.texts[row] for row in own])):
        return None
    examples = [rows.texts[row] for row in own if rows.sources[row] == Source.USER]
    frames = framed(REQUESTS + NON_REQUESTS, commands)
    readings = np.array([_reading(text) for text in examples + frames], dtype=np.float64)
    as_read, count = readings[: len(examples)], max(1, len(examples))
    unlike_requests = expit(-odds_of_asking(as_read) / 2).sum() / count
    moods = np.bincount(as_read[:, : len(Mood)].argmax(axis=1), minlength=len(Mood))
    moods[[Mood.ASKS_FOR, Mood.FORBIDS]] = 0
    return _Route(
        column,
        verbs={command.verb for command in commands},
        readings=readings,
        asks=np.arange(len(readings)) < len(examples) + len(REQUESTS),
        weights=np.repeat([1, _WEIGHT_OF_A_FRAME], [len(examples), len(frames)]),
        usual=moods >= max(2, _SHARE_OF_A_USUAL_MOOD * count),
        leeway=0.005 + unlike_requests * (1 - len(commands) / len(own)),
    )


@lru_cache(maxsize=2**14)
def _reading(text: str) -> Array:
    reading: Array = bundled_reader().read([text])[0]
    return reading


def _corrections(routes: list[_Route]) -> Array:
    """A logistic regression for each route that starts from the reader's odds. Its first column is a constant."""
    readings, asks, weights = (np.concatenate(one) for one in zip(*(route[2:5] for route in routes), strict=True))
    start, inputs = odds_of_asking(readings), features(readings)
    centre = inputs.mean(axis=0)
    blocks = np.split(inputs - centre, ends := np.cumsum([len(route.asks) for route in routes])[:-1])

    def by_route(flat: Array) -> Array:
        shared, own = np.split(flat.reshape(len(routes) + 1, -1), [1])
        return np.asarray(own + shared)

    def loss_and_gradient(flat: Array) -> tuple[float, Array]:
        odds = start + np.concatenate([block @ own for block, own in zip(blocks, by_route(flat), strict=True)])
        errors = np.split(weights * (expit(odds) - asks), ends)
        pulls = np.array([error @ block for error, block in zip(errors, blocks, strict=True)])
        gradient = np.vstack([pulls.sum(axis=0), pulls]).ravel() + flat
        return float(weights @ (np.logaddexp(0, odds) - asks * odds) + flat @ flat / 2), gradient

    zeros = np.zeros((len(routes) + 1) * len(centre))
    slopes = by_route(minimize(loss_and_gradient, zeros, jac=True, method="L-BFGS-B", options={"maxiter": 40}).x)
    constants = -slopes @ centre
    slopes[:, : len(Mood)] += _ODDS_FOR_A_USUAL_MOOD * np.array([route.usual for route in routes])
    return np.column_stack([constants, slopes])
