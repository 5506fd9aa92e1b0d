"""From like episodes to a skill. Every value from an episode enters the source through `repr`, so it stays data."""

import keyword
import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from pydantic import JsonValue

from godel.store.tables.episodes import Episode, canonical

_MOST_PARTS_OF_A_RESULT = 5_000
_SHORTEST_TELLING_VALUE = 5  # As JSON. `true`, `10` and `"en"` turn up in results by chance.
_RESERVED = re.compile(r"call|print|printed|builtins|breakpoint|result\d+|.*__roles__")


class Compiled(NamedTuple):
    source: str
    parameters: dict[str, tuple[int, str]]


def compile_skill(episodes: Sequence[Episode]) -> Compiled:
    """What varies between the episodes becomes a parameter, unless an earlier call's result supplied it."""
    parameters: dict[str, tuple[int, str]] = {}
    written: dict[tuple[str, ...], str] = {}
    results: list[dict[str, list[str]]] = [{} for _ in episodes]
    lines, last = [], len(episodes[0].calls) - 1
    for at, call in enumerate(episodes[0].calls):
        expressions = {}
        for argument, value in call.arguments.items():
            values = tuple(canonical(episode.calls[at].arguments[argument]) for episode in episodes)
            varies = len(set(values)) > 1
            if values not in written:
                passed_on = _common_path(values, results) if varies or _is_telling(value) else None
                if varies and not passed_on:
                    passed_on = _parameter_name(argument, parameters)
                    parameters[passed_on] = at, argument
                written[values] = passed_on or repr(value)
            expressions[argument] = written[values]
        lines.append(f"    {'return' if at == last else f'result{at + 1} ='} {_call(call.tool, expressions)}\n")
        for episode, paths in zip(episodes, results, strict=True):
            for path, part in islice(_parts(f"result{at + 1}", episode.calls[at].result), _MOST_PARTS_OF_A_RESULT):
                paths.setdefault(canonical(part), []).append(path)
    return Compiled(f"def run({', '.join(parameters)}):\n" + "".join(lines), parameters)


def _is_telling(value: JsonValue) -> bool:
    return not isinstance(value, bool) and len(canonical(value)) >= _SHORTEST_TELLING_VALUE


def _parts(path: str, result: JsonValue) -> Iterator[tuple[str, JsonValue]]:
    """The shallowest first."""
    waiting = deque([(path, result)])
    while waiting:
        path, part = waiting.popleft()
        yield path, part
        inside = part.items() if isinstance(part, dict) else enumerate(part) if isinstance(part, list) else ()
        waiting.extend((f"{path}[{key!r}]", value) for key, value in inside)


def _common_path(values: Sequence[str], results: Sequence[dict[str, list[str]]]) -> str | None:
    first, *others = (paths.get(value, []) for value, paths in zip(values, results, strict=True))
    return next((path for path in first if all(path in paths for paths in others)), None)


def _is_plain(name: str) -> bool:
    return re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) is not None and not keyword.iskeyword(name)


def _parameter_name(argument: str, taken: dict[str, tuple[int, str]]) -> str:
    stem = re.sub(r"[^A-Za-z0-9]+", "_", argument).strip("_")
    stem = stem if _is_plain(stem) and not _RESERVED.fullmatch(stem) else f"the_{stem}"
    return next(name for name in (stem, *(f"{stem}_{n}" for n in range(2, len(taken) + 2))) if name not in taken)


def _call(tool: str, expressions: dict[str, str]) -> str:
    parts = [repr(tool), *(f"{name}={code}" for name, code in expressions.items() if _is_plain(name))]
    if odd := [f"{name!r}: {code}" for name, code in expressions.items() if not _is_plain(name)]:
        parts.append(f"**{{{', '.join(odd)}}}")
    return f"call({', '.join(parts)})"
