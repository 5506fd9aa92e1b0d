"""What the examples show of each route's arguments."""

from godel.parts.part import Part


class Arguments(Part):
    """It applies to every corpus, since a schema may be declared after the fit."""

    kind = "arguments"
