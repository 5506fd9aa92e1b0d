"""Finding known values and bare answers. It goes by what the `arguments` part learns."""

from godel.parts.part import Part


class Mentions(Part):
    kind = "mentions"
