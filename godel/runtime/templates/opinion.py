"""What the router makes of a request, as a second opinion on a template's match."""

from collections.abc import Callable
from typing import NamedTuple

from godel.runtime.cautions import Caution


class Opinion(NamedTuple):
    ranking: list[int]
    """Route ids, the best first."""
    confident: bool
    in_scope: bool
    caution: Caution
    is_word: Callable[[str], bool]
    """Whether its encoder knows a word whole."""
