"""Fitting and cross-fitting. Arrays in, arrays out: nothing here reads a workspace."""
