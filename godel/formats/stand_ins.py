"""Values for the lists that a template leaves to a running Home Assistant, in the template's language.

An English word in another language's sentence can mean something there, or outweigh the word that gives the intent.
"""

import hashlib
import re
import tomllib
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

_USUAL_DOMAINS = ("light", "switch", "fan", "media_player")
_CONSONANTS, _VOWELS = "bdfgklmnprstvz", "aeiou"
_INVENTED_WORDS = 12


def stand_ins(name: str, domains: Collection[str], language: str) -> tuple[str, ...]:
    """Devices are named to suit `domains`. In English, a list that is not known stands for itself."""
    language = re.split("[-_]", language.lower())[0] or "en"
    table = _tables().get(language, {})
    if name == "name" and table:
        known = [domain for domain in domains if domain in table[name]] or _USUAL_DOMAINS
        return tuple(device for domain in known for device in table[name][domain].split(", "))
    if name in table:
        return tuple(table[name].split(", "))
    return (name.replace("_", " "),) if language == "en" else _invented(name)


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _invented(name: str) -> tuple[str, ...]:
    """Names in no language, such as Tavoki."""
    seeds = (hashlib.sha256(f"{name} {number}".encode()).digest() for number in range(_INVENTED_WORDS))
    return tuple(
        "".join(_CONSONANTS[byte % len(_CONSONANTS)] + _VOWELS[byte % len(_VOWELS)] for byte in seed[:3]).title()
        for seed in seeds
    )
