"""Rasa's entity marks, as they stand in a text."""

import json
import re
from collections.abc import Iterator
from typing import Any

from godel.formats.arguments.annotations import Unusable
from godel.formats.json_file import json_in
from godel.runtime.arguments.marks import Mark
from godel.texts import masked, tidy

_MARK = re.compile(
    r"""\[(?P<text>[^][]+)\]
    (?: \( (?P<entity>[^:()]+) (?::(?P<value>[^)]*))? \)  # [text](entity) and [text](entity:value)
      | (?P<details> \{[^{}]*\}                           # [text]{"entity": ..., "role": ...}
                   | \[(?:[\s,]*\{[^{}]*\})+\s*\]         # [text][{"entity": ...}, {"entity": ...}]
    ))""",
    re.VERBOSE,
)
_ENTITY_IN_DETAILS = re.compile(r'"entity"\s*:\s*"([^"]*)"')
_GROUP_IN_DETAILS = re.compile(r'"group"\s*:')


def without_marks(marked: str) -> str:
    return _MARK.sub(r"\g<text>", marked)


def family_of(marked: str) -> str:
    return masked(_MARK.sub(_entities, marked))


def has_groups(marked: str) -> bool:
    return _GROUP_IN_DETAILS.search(marked) is not None


def marks_in(marked: str) -> Iterator[Mark]:
    """They count in the text without them."""
    removed = 0
    for found in _MARK.finditer(marked):
        start, length = found.start() - removed, len(found["text"])
        removed += len(found[0]) - length
        if found["entity"]:
            yield Mark(tidy(found["entity"]), start, start + length, tidy(found["value"] or "") or None)
            continue
        details = json_in(found["details"], f"the mark of {found['text'][:80]!r}")
        for one in details if isinstance(details, list) else [details]:
            yield Mark(name_of(one), start, start + length, one.get("value"))


def name_of(entity: dict[str, Any]) -> str:
    """An entity in a role is the argument `entity.role`."""
    parts = [entity.get("entity"), entity.get("role")]
    if any(isinstance(part, list | dict) for part in parts):
        raise Unusable("an entity's name or role is not a string; give one, in quotes")
    name, role = ("" if part is None else tidy(str(part)) for part in parts)
    return f"{name}.{role}" if name and role else name


def with_marks(text: str, marks: tuple[Mark, ...]) -> str | None:
    """None where that would be read back as something else, since Rasa has no way to escape a bracket."""
    marked = text
    for name, start, end, value in reversed(marks):
        entity, _, role = name.partition(".")
        details = {"entity": entity} | ({"role": role} if role else {}) | ({} if value is None else {"value": value})
        is_short = len(details) == 1 and not re.search("[:()]", entity)
        tail = f"({entity})" if is_short else json.dumps(details, ensure_ascii=False)
        marked = f"{marked[:start]}[{text[start:end]}]{tail}{marked[end:]}"
    try:
        return marked if without_marks(marked) == text and tuple(marks_in(marked)) == marks else None
    except Unusable:
        return None


def _entities(mark: re.Match[str]) -> str:
    names = [mark["entity"]] if mark["entity"] else _ENTITY_IN_DETAILS.findall(mark["details"])
    return f"<{'+'.join(names)}>"
