"""One file for each axis: its proposals and its panel."""

from godel.axes.adapter import ADAPTER
from godel.axes.axis import Axis
from godel.axes.deep import DEEP
from godel.axes.encoder import ENCODER
from godel.axes.refit import REFIT
from godel.axes.rule import RULE
from godel.axes.traffic import TRAFFIC

__all__ = ["AXES", "REFIT", "SLOTS"]

SLOTS = ("adapter", "rule", "skill", "traffic", "deep", "encoder", "core")
"""Fastest first. A slot without an axis keeps its place, so that turns can be re-derived from any ledger."""

AXES: dict[str, Axis] = {axis.name: axis for axis in (REFIT, ADAPTER, RULE, TRAFFIC, DEEP, ENCODER)}
