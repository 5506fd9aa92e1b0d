"""Annotations, schemas and lists of values, without a secret or a forgotten text.

What may not be kept is taken out whole. A mask in its place would be learned as a value, and given in a call.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from godel.masking import MASK, Secrets
from godel.runtime.arguments.known.lists import ValueList
from godel.runtime.arguments.marks import Annotation, Mark, Schema, mark_at
from godel.runtime.arguments.respelling import as_masked, hidden_in
from godel.secret_signs import is_named_secret

Mask = Callable[[str], str]

_PROSE = {"description", "title", "$comment"}
_SAMPLES = {"default", "const", "example", "examples"}
_STRUCTURE = {"type", "required", "dependentRequired", "format", "$ref", "$schema"}
_BY_NAME = {"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"}


def without_secrets(text: str, annotation: Annotation | None, secrets: Secrets) -> tuple[str, Annotation | None]:
    """What shows as a secret in the text, or by an argument's name or value, is masked in both."""
    masked = secrets.mask(text)
    if annotation is None:
        return masked, None
    hidden = {*_hidden(text, masked)}
    for name, value in _said(text, annotation):
        hidden.update(_secrets_in(name, value, secrets))
    if not hidden and masked == text:
        return text, annotation
    known = Secrets(spelled for one in hidden for spelled in (one, one.lower(), one.upper()))
    masked = known.mask(masked)
    return masked, censored_annotation(_with_marks_on(hidden, text, annotation), text, masked, known.mask)


def censored_annotation(annotation: Annotation, old: str, new: str, mask: Mask) -> Annotation | None:
    """`new` is `old` with its secrets masked. None if the marks cannot follow."""
    if (moved := annotation if old == new else as_masked(annotation, old, new)) is None:
        return None
    marks, masks = list[Mark](), dict[str, list[str]]()
    for before, mark in zip(annotation.marks, moved.marks, strict=True):
        if (letters := new[mark.start : mark.end]) != old[before.start : before.end]:
            marks.append(mark._replace(value=None))
            masks.setdefault(mark.name, []).append(letters)
        elif not _holds(mark.value, mask):
            marks.append(mark)
    if (given := annotation.arguments) is None:
        return annotation._replace(marks=tuple(marks))
    arguments = {name: value for name, value in given.items() if name not in masks and not _holds(value, mask)}
    # Where the text has the mask, that is just the argument's letters.
    arguments |= {name: list(all) if isinstance(given.get(name), list) else all[0] for name, all in masks.items()}
    return Annotation(tuple(marks), arguments, annotation.asked)


def censored_schema(schema: Schema, mask: Mask) -> Schema:
    """Names stay, as those of routes do."""

    def censored(part: Any, name: str) -> Any:
        if isinstance(part, list):
            return [censored(one, name) for one in part]
        if not isinstance(part, Mapping):
            return part
        kept = {}
        for key, value in part.items():
            if key in _STRUCTURE:
                kept[key] = value
            elif key in _PROSE and isinstance(value, str):
                kept[key] = mask(value)
            elif key in _BY_NAME and isinstance(value, Mapping):
                kept[key] = {inner: censored(one, inner) for inner, one in value.items()}
            elif key == "enum" and isinstance(value, list):
                if members := [one for one in value if not _holds(one, mask)]:
                    kept[key] = members
            elif key in _SAMPLES:
                if not _holds(value, mask) and not any(_is_named(name, one) for one in _strings(value)):
                    kept[key] = value
            elif not _holds(inside := censored(value, name), mask) or _has_schemas(value):
                kept[key] = inside
        return kept

    result: Schema = censored(schema, "")
    return result


def censored_list(name: str, values: ValueList, mask: Mask) -> ValueList:
    kept = (
        one._replace(
            spellings=tuple(spelling for spelling in one.spellings if mask(spelling) == spelling),
            context=one.context and {key: value for key, value in one.context.items() if not _holds(value, mask)},
        )
        for one in values.values
        if not _holds(one.value, mask) and not any(_is_named(name, each) for each in _strings(one.value))
    )
    return ValueList(tuple(kept), values.closed, tuple(one for one in values.patterns if mask(one) == one))


def _has_schemas(value: object) -> bool:
    return isinstance(value, Mapping) or (isinstance(value, list) and any(isinstance(one, Mapping) for one in value))


def _holds(value: object, mask: Mask) -> bool:
    return any(mask(one) != one for one in _strings(value))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, Mapping | list):
        for one in (*value, *value.values()) if isinstance(value, Mapping) else value:
            yield from _strings(one)
    elif isinstance(value, str | int) and not isinstance(value, bool):
        yield str(value)


def _said(text: str, annotation: Annotation) -> Iterator[tuple[str, object]]:
    for name, start, end, value in annotation.marks:
        yield from ((name, text[start:end]), (name, value))
    yield from (annotation.arguments or {}).items()


def _secrets_in(name: str, value: object, secrets: Secrets) -> Iterator[str]:
    if isinstance(value, Mapping | list):
        plain, masked = list(_strings(value)), set(_strings(secrets.mask_json(value)))
        yield from (one for one in plain if one not in masked and one.strip())
    for one in _strings(value):
        yield from [one] if _is_named(name, one) else _hidden(one, secrets.mask(one))


def _is_named(name: str, value: str) -> bool:
    """Any password is one. A `cookie` or a `token` of plain words is not."""
    if value == MASK or not value.strip() or not is_named_secret(name, value):
        return False
    return is_named_secret(name, "x") or any(map(str.isdigit, value))


def _hidden(plain: str, masked: str) -> list[str]:
    if plain == masked:
        return []
    places = hidden_in(plain, masked)
    return [plain] if places is None else [one for (a, b), _ in places if (one := plain[a:b]) != MASK]


def _with_marks_on(hidden: set[str], text: str, annotation: Annotation) -> Annotation:
    """Once the text is masked, nothing could find these values in it."""
    marks = list(annotation.marks)
    for name, value in annotation.implied.items():
        for one in () if isinstance(value, Mapping) else _strings(value):
            start, end = (at := text.find(one)), at + len(one)
            is_free = start >= 0 and not mark_at(marks, start, end)
            if is_free and any(secret in one for secret in hidden):
                marks.append(Mark(name, start, end))
    return annotation._replace(marks=tuple(sorted(marks, key=lambda mark: mark.start)))
