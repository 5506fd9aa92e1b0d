"""Decides whether the night may use the machine."""

from godel.gate.gate import Gate

__all__ = ["Gate"]
