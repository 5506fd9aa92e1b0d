"""The steps of the `mentions` stage, which corrects the tagger's marks without a model."""
