"""Fitting the tagger, with NumPy alone."""
