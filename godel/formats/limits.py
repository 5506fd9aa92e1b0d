"""How much a reader takes. A file's size alone bounds neither work nor memory, since a few bytes can stand for many."""

import csv
from typing import NamedTuple

from godel.errors import BadInput


class Limit(NamedTuple):
    most: int
    unit: str
    fix: str = "split it"

    def check(self, amount: int, what: object) -> None:
        if amount > self.most:
            raise self.refusal(what)

    def refusal(self, what: object) -> BadInput:
        return BadInput(f"{what} is over the limit of {self}; {self.fix}")

    def __str__(self) -> str:
        return f"{self.most:,} {self.unit}"


BYTES = Limit(200 * 10**6, "bytes")
ROWS = Limit(2 * 10**6, "rows or lines")
VALUES = Limit(10**7, "values")
CHARACTERS = Limit(200 * 10**6, "characters of examples")
CELL = Limit(csv.field_size_limit(), "characters in a cell", "shorten it, or close its quote")
NESTING = Limit(100, "levels of nesting", "flatten it")
ENTRIES = Limit(20_000, "files and folders", "name a folder inside it")
ALIASES = Limit(10**6, "characters from aliases", "use fewer")
TEMPLATE = Limit(5_000, "characters", "shorten it")
TEMPLATES = Limit(20_000, "templates", "give one language's folder")
EXPANSION = Limit(10**7, "characters from templates", "give one language's folder")
