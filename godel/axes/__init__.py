"""One file for each axis: its proposals and its panel."""

from godel.axes.adapter import ADAPTER
from godel.axes.axis import Axis
from godel.axes.core import CORE
from godel.axes.deep import DEEP
from godel.axes.encoder import ENCODER
from godel.axes.refit import REFIT
from godel.axes.rule import RULE
from godel.axes.skill import APP, SKILL
from godel.axes.traffic import TRAFFIC

__all__ = ["APP", "AXES", "CORE", "REFIT", "ROTATION", "SKILL"]

ROTATION = (ADAPTER, RULE, SKILL, TRAFFIC, DEEP, ENCODER, CORE)
"""The rotation, fastest first."""

AXES: dict[str, Axis] = {axis.name: axis for axis in (REFIT, *ROTATION)}
