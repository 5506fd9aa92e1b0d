"""An application. It takes no turns: one is written when the user asks for it."""

from godel.axes.axis import Axis


class AppAxis(Axis):
    name, place, panel = "app", 0, ("parses", "runs", "repeats", "cheap", "contract")
    fits, needs_approval = False, True
