"""Sentence templates as they are stored."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from godel.runtime.arguments.marks import Arguments, Mark

Block = dict[str, Any]
"""An entry of an intent's `data`, as hassil reads it, with all that it needs from other files.

So its `expansion_rules` and `lists` are all that it uses. It also has its `intent`, `language`, `skip_words` and
`ignore_whitespace`. `context_area` says that it is about the room that it is said in, and `custom` that it goes first.
"""


def arguments_of(marks: Iterable[Mark], fixed: Arguments) -> Arguments:
    found = defaultdict(list)
    for mark in marks:
        found[mark.name].append(mark.value)
    return {**fixed, **{name: values if values[1:] else values[0] for name, values in found.items()}}


def encode(blocks: Iterable[Block], is_unwanted: Callable[[str], bool]) -> str:
    """Without the sentences and values that hold an unwanted text, and without a block whose other parts do."""

    def holds(value: object) -> bool:
        if isinstance(value, dict | list):
            return any(map(holds, value.values() if isinstance(value, dict) else value))
        return isinstance(value, str) and is_unwanted(value)

    def clean(values: list[Any]) -> list[Any]:
        return [value for value in values if not holds(value)]

    def cleaned(block: Block) -> Block:
        lists = block["lists"].items()
        return block | {
            "sentences": clean(block["sentences"]),
            "skip_words": clean(block["skip_words"]),
            "lists": {name: {"values": clean(one["values"])} if "values" in one else one for name, one in lists},
        }

    kept = [block for block in clean(list(map(cleaned, blocks))) if block["sentences"]]
    return json.dumps(kept, ensure_ascii=False)
