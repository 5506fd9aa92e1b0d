"""Examples, their families and folds, and the files that they come from."""
