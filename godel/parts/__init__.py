"""The parts of a recipe, and the cross-fitter that serves them all."""
