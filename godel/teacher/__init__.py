"""The user's chat model."""
