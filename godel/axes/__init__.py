"""One file for each axis: its proposals and its panel. A file that is put in this folder joins the rotation."""

import pkgutil
from importlib import import_module

from godel.axes.axis import AXES, Axis

__all__ = ["AXES", "rotation"]

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")


def rotation() -> list[Axis]:
    """The axes that take turns, fastest first."""
    return sorted((axis for axis in AXES.values() if axis.place), key=lambda axis: (axis.place, axis.name))
