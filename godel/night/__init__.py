"""Trials: whose turn it is, how a candidate is built and judged, and who may adopt it."""
