"""A recipe: all that decides a router, given a corpus."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import ConfigDict, RootModel, model_validator

from godel.message import digest_of
from godel.runtime.format_1 import upgraded_recipe

PartSettings = dict[str, Any]


class Recipe(RootModel[dict[str, PartSettings]]):
    """The settings of each part, by its kind. It is plain data, so a ledger can be read without the parts' code."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    _upgraded = model_validator(mode="before")(upgraded_recipe)

    def __contains__(self, kind: str) -> bool:
        return kind in self.root

    def __getitem__(self, kind: str) -> PartSettings:
        """Empty for a part that it lacks."""
        return self.root.get(kind, {})

    def but(self, **parts: Mapping[str, Any] | None) -> "Recipe":
        """With these settings laid over those of each part. None takes a setting, or a whole part, out."""
        changed = dict(self.root)
        for kind, settings in parts.items():
            if settings is None:
                changed.pop(kind, None)
            else:
                changed[kind] = {name: value for name, value in {**self[kind], **settings}.items() if value is not None}
        return Recipe(changed)

    @property
    def digest(self) -> str:
        return digest_of(json.dumps(self.root, sort_keys=True).encode())

    def __str__(self) -> str:
        return ", ".join(_in_words(kind, settings) for kind, settings in self.root.items())


def _in_words(name: str, value: object) -> str:
    if isinstance(value, dict):
        settings = ", ".join(_in_words(*setting) for setting in value.items() if setting[1] or setting[1] is False)
        return f"{name} ({settings})" if settings else name
    words = " + ".join(str(one).rpartition("/")[2][:60] for one in (value if isinstance(value, list) else [value]))
    return words if name.startswith("name") else f"{name.replace('_', ' ')} {words}"
