"""Values for the lists that a template leaves to a running Home Assistant, in the template's language."""

import re
import tomllib
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

_USUAL_DOMAINS = ("light", "switch", "fan", "media_player")
_IN_NO_LANGUAGE = ("Tavoki", "Numeza", "Rilopa", "Besudo", "Kemari", "Zofalu")


def stand_ins(name: str, domains: Collection[str], language: str) -> tuple[str, ...]:
    """Devices are named to suit `domains`. In English, a list that is not known stands for itself."""
    tables, language = _tables(), re.split("[-_]", language.lower())[0] or "en"
    if name not in tables["en"]:
        return (name.replace("_", " "),) if language == "en" else _IN_NO_LANGUAGE
    # Several other languages keep the meaning for a multilingual encoder, where invented words would lose it.
    chosen = [tables[language]] if language in tables else [tables[other] for other in tables if other != "en"]
    lists = [table[name] for table in chosen]
    if name == "name":
        known = [domain for domain in domains if domain in tables["en"][name]] or _USUAL_DOMAINS
        lists = [devices[domain] for devices in lists for domain in known]
    return tuple(value for values in lists for value in values.split(", "))


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
