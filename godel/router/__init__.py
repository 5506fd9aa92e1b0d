"""Serving: the encoder, the cores, the rules and the Router. Imports neither Ray nor torch."""
