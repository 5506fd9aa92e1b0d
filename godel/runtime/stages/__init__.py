"""One file for each part that serves, named as the part is."""
