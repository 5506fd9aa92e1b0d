"""Where the marks of the chart go, in percent of its width and height, so that its text keeps its size."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from godel.service.report import Point

_MOST_LABELS = 5


class Mark(NamedTuple):
    x: float
    y: float
    share: float
    night: str | None


class Chart(NamedTuple):
    series: dict[str, list[Mark]]
    grid: dict[int, float]
    """The height of each line, by the percentage that it stands for."""
    labels: list[Mark]


def chart(points: Sequence[Point]) -> Chart | None:
    """None if there is nothing to join."""
    known = [
        (point.night, {"accuracy": summary.accuracy, "coverage": summary.coverage})
        for point in points
        if (summary := point.summary) and summary.accuracy is not None and summary.coverage is not None
    ]
    if len(known) < 2:
        return None
    percents = [100 * share for _, shares in known for share in shares.values()]
    step = next(step for step in (1, 2, 5, 10, 20, 25) if max(percents) - min(percents) <= 4 * step)
    top = max(step, step * math.ceil(max(percents) / step))
    bottom = min(top - step, step * math.floor(min(percents) / step))

    def height(percent: float) -> float:
        return round(100 * (top - percent) / (top - bottom), 2)

    series = {
        name: [
            Mark(round(100 * at / (len(known) - 1), 2), height(100 * shares[name]), shares[name], night)
            for at, (night, shares) in enumerate(known)
        ]
        for name in ("coverage", "accuracy")
    }
    grid = {percent: height(percent) for percent in range(bottom, top + 1, step)}
    return Chart(series, grid, series["accuracy"][:: -math.ceil(len(known) / _MOST_LABELS)])
