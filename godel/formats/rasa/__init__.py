"""Rasa's NLU data, in and out."""
