"""What a Router answers from: one model on the terms of one moment, shared out between threads."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

import numpy as np

from godel.cpus import in_threads
from godel.masking import Secrets
from godel.runtime.decide import decide
from godel.runtime.decision import Decision
from godel.runtime.model import Model
from godel.runtime.terms import Terms
from godel.texts import text_key, tidy

_TEXTS_PER_TASK = 128


class View:
    def __init__(self, model: Model, terms: Terms, secrets: Secrets | None = None) -> None:
        """`secrets` are needed if a taught text had one, since it is stored without it."""
        self.model, self.terms, self._secrets = model, terms, secrets
        self._read_only_terms = terms.offering(lambda route: route.read_only)

    def decide(self, texts: Sequence[str], read_only: bool, threads: int) -> list[Decision]:
        texts, terms = (
            [tidy(self._as_taught(text)) for text in texts],
            self._read_only_terms if read_only else self.terms,
        )
        if len(texts) == 1:
            return decide(self.model, terms, texts)
        # Each thread takes texts of like length all the way, so that one's Python overlaps another's encoder.
        order = sorted(range(len(texts)), key=lambda row: len(texts[row]))
        size = min(_TEXTS_PER_TASK, -(-len(texts) // threads))
        tasks = [[texts[row] for row in order[start : start + size]] for start in range(0, len(order), size)]
        answered = list(chain(*in_threads(partial(decide, self.model, terms), tasks, threads)))
        return [answered[at] for at in np.argsort(order)]

    def _as_taught(self, text: str) -> str:
        masked = self._secrets.mask(text) if self._secrets else text
        return masked if masked is not text and text_key(masked) in self.terms.taught else text
