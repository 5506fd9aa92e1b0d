"""Answering from Home Assistant's sentence templates."""
