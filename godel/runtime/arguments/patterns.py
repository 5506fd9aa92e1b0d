"""Users' regular expressions, none of which may hold up a request."""

import math
from functools import lru_cache

import regex

from godel.errors import BadInput

SECONDS = 0.05
"""A search that takes longer raises TimeoutError."""
_MOST_CHARACTERS, _MOST_REPEATS = 10_000, 100_000
_REPEAT = regex.compile(r"(\)?)\{(\d{1,12})")


@lru_cache(maxsize=1024)
def compiled(pattern: str, *, any_case: bool = False) -> regex.Pattern[str]:
    """Raises BadInput for one that cannot be used."""
    shown = f'the pattern "{pattern[:60]}"'
    if len(pattern) > _MOST_CHARACTERS:
        raise BadInput(f"{shown} has over {_MOST_CHARACTERS:,} characters; shorten it")
    # Compiling writes every counted repeat out.
    repeats = [(group, max(int(count), 1)) for group, count in _REPEAT.findall(pattern)]
    of_groups = math.prod(count for group, count in repeats if group)
    if of_groups * max((count for group, count in repeats if not group), default=1) > _MOST_REPEATS:
        raise BadInput(f"{shown} counts over {_MOST_REPEATS:,} repeats; use + or *")
    try:
        return regex.compile(pattern, regex.IGNORECASE if any_case else 0)
    except (regex.error, RecursionError, OverflowError) as error:
        raise BadInput(f"{shown} is no regular expression ({error}); mend it") from None
