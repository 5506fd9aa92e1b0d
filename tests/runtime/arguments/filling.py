"""The parts and stages that follow the tagger, with no encoder. Marks are written `[letters](name)`."""

import re
from datetime import datetime

import numpy as np

from godel.parts.arguments import Arguments
from godel.parts.choices import Choices
from godel.parts.dataset import Declared, Rows, Source
from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.known.lists import KnownValue, ValueList
from godel.runtime.arguments.marks import Annotation, Mark
from godel.runtime.arguments.schemas.signatures import schema_in_force
from godel.runtime.route import Route
from godel.runtime.stage import Batch, stage_of

NOW = datetime(2027, 1, 4, 9, 30)  # A Monday.


def marked(line):
    text, marks = "", []
    for before, letters, name, value in re.findall(r"([^\[]*)(?:\[(.*?)\]\(([\w.]+)(?:=(.*?))?\))?", line):
        text += before + letters
        if name:
            marks.append(Mark(name, len(text) - len(letters), len(text), value or None))
    return text, tuple(marks)


def listed(*values, closed=True):
    return ValueList(tuple(KnownValue(*one) if isinstance(one, tuple) else KnownValue(one) for one in values), closed)


def taking(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


class Filler:
    """One route. An example is a line, or a line with its `arguments` and what was `asked`."""

    def __init__(self, examples=(), schema=None, known=None):
        self.route, texts, annotations = Route(1, "act", "", False, schema), [], []
        for line, *rest in (one if isinstance(one, tuple) else (one,) for one in examples):
            text, marks = marked(line)
            texts.append(text)
            annotations.append(Annotation(marks, *rest))
        count, sources = len(texts) + 1, np.array([Source.USER] * len(texts) + [Source.HINT])
        vectors, declared = {"encoder": np.zeros((count, 2), np.float32)}, Declared([self.route], known or {})
        columns, annotations = np.zeros(count, int), [*annotations, None]
        rows = Rows([*texts, "do it"], vectors, columns, np.ones(count), sources, 1, {}, annotations, declared)
        self.weights = {"routes": np.array([1])} | Arguments().fit(rows) | Choices().fit(rows)
        self._stages = [stage_of(kind)({}, self.weights, None) for kind in ("mentions", "choices", "arguments")]

    @property
    def schema(self):
        return schema_in_force(self.weights, self.route)

    def __call__(self, line, known=None, **fields):
        text, marks = marked(line)
        draft = Draft(text, self.route, 0, known or {}, NOW, marks=marks)._replace(**fields)
        for stage in self._stages:
            draft = stage.fill(draft, Batch([text], None, {}, {"encoder": np.zeros((1, 2), np.float32)}), 0)
        return draft
