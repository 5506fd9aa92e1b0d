"""The tagger's pieces, which fitting and serving share."""
