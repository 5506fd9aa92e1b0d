"""Asking a chat model for source, until it is right."""

import re
from collections.abc import Callable, Iterator

from godel.errors import BadInput
from godel.settings import WriterSettings
from godel.teacher.completions import complete

_LANGUAGE = (
    "Answer with one block of Python and nothing else. It runs restricted: no imports, classes, type annotations on "
    "variables, `with`, str.format, or names that begin with an underscore. These functions exist already: "
    "words(text) gives lower-case words, matches(pattern, text) tells whether a regular expression is found, "
    "and negated(text) tells whether the text holds a negation."
)
_SHORTER = "\nYour last answer was cut off. Keep the program short, and do not explain it."
_BLOCK = re.compile(r"```[^\n]*\n(?P<source>.*?)(?:(?P<closed>```)|\Z)", re.DOTALL)


def attempts(settings: WriterSettings, task: str, complaint: Callable[[str], str | None], most: int) -> Iterator[str]:
    """One source or more, until one draws no complaint or comes twice. Each complaint goes back to the model."""
    messages = [{"role": "system", "content": _LANGUAGE}, {"role": "user", "content": task}]
    tried = set()
    for _ in range(most):
        said = complete(settings, messages)
        answer = said.text.rpartition("</think>")[2]
        block = _BLOCK.search(answer)
        # The first half of a program may well run.
        if said.cut_off and ("<think>" in answer or not (block and block["closed"])):
            if messages[-1]["content"].endswith(_SHORTER):
                break
            messages[-1]["content"] += _SHORTER
            continue
        source = block["source"] if block else answer
        if source in tried:  # At temperature 0 it would go round again.
            return
        tried.add(source)
        yield source
        if (problem := complaint(source)) is None:
            return
        # Only the last attempt is sent back, since a local model's context is small.
        messages[2:] = [
            {"role": "assistant", "content": answer},
            {"role": "user", "content": f"{problem}\nWrite the whole program again."},
        ]
    if not tried:
        raise BadInput("the writer's answers were cut off; raise writer.tokens in godel.toml, or the model's context")
