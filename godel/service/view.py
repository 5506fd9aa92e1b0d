"""What a Router answers from: one model on the terms of one moment, shared out between threads."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

import numpy as np

from godel.cpus import in_threads
from godel.runtime.decide import decide
from godel.runtime.decision import Decision
from godel.runtime.model import Model
from godel.runtime.request import Request
from godel.runtime.terms import Terms
from godel.service.follow_ups import checked, with_other_calls

_TEXTS_PER_TASK = 128


class View:
    def __init__(self, model: Model, terms: Terms) -> None:
        self.model, self.terms = model, terms
        self._read_only_terms = terms.offering(lambda route: route.read_only)

    def decide(self, requests: Sequence[Request], read_only: bool, threads: int) -> list[Decision]:
        terms = self._read_only_terms if read_only else self.terms
        requests = [checked(self.model, terms, request) for request in requests]
        return list(map(with_other_calls, requests, self._shared_out(terms, requests, threads)))

    def _shared_out(self, terms: Terms, requests: Sequence[Request], threads: int) -> list[Decision]:
        if len(requests) == 1:
            return decide(self.model, terms, requests)
        # Each thread takes texts of like length all the way, so that one's Python overlaps another's encoder.
        order = sorted(range(len(requests)), key=lambda row: len(requests[row].text))
        size = min(_TEXTS_PER_TASK, -(-len(requests) // threads))
        tasks = [[requests[row] for row in order[start : start + size]] for start in range(0, len(order), size)]
        answered = list(chain(*in_threads(partial(decide, self.model, terms), tasks, threads)))
        return [answered[at] for at in np.argsort(order)]
