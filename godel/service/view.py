"""What a Router answers from: one model on the terms of one moment, shared out between threads."""

import re
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import chain

import numpy as np

from godel.cpus import in_threads
from godel.runtime.arguments.known.lists import CONTEXT
from godel.runtime.arguments.marks import entity_of
from godel.runtime.arguments.schemas.signatures import signatures_of
from godel.runtime.decide import decide
from godel.runtime.decision import Decision
from godel.runtime.model import Model
from godel.runtime.request import Request
from godel.runtime.terms import Terms
from godel.service.follow_ups import checked, with_other_calls
from godel.service.near_names import check_list_name

_TEXTS_PER_TASK, _NAMES_REMEMBERED = 128, 1000
_LIST_IN_A_TEMPLATE = re.compile(r"\{(\w+)[:}]")


class View:
    def __init__(self, model: Model, terms: Terms) -> None:
        self.model, self.terms = model, terms
        self._read_only_terms = terms.offering(lambda route: route.read_only)
        self._passed = set(terms.known)

    def decide(self, requests: Sequence[Request], read_only: bool, threads: int) -> list[Decision]:
        for name in {name for request in requests for name in request.values} - self._passed:
            self._check_list_name(name)
        terms = self._read_only_terms if read_only else self.terms
        requests = [checked(self.model, terms, request) for request in requests]
        return list(map(with_other_calls, requests, self._shared_out(terms, requests, threads)))

    def _check_list_name(self, name: str) -> None:
        if not name.startswith(CONTEXT):
            check_list_name(name, self._list_names)
        if len(self._passed) < _NAMES_REMEMBERED:
            self._passed.add(name)

    @cached_property
    def _list_names(self) -> set[str]:
        council, terms = self.model.council, self.terms
        signatures = signatures_of(council.weights)
        found = (signatures.of(route, council.column_of.get(route.id)) for route in terms.routes.values())
        names = {name for one in found if one for name in one.parameters}
        for _, blocks in terms.templates.stored if terms.templates else ():
            names.update(_LIST_IN_A_TEMPLATE.findall(blocks))
        return {*names, *map(entity_of, names), *terms.known}

    def _shared_out(self, terms: Terms, requests: Sequence[Request], threads: int) -> list[Decision]:
        if len(requests) == 1:
            return decide(self.model, terms, requests)
        # Each thread takes texts of like length all the way, so that one's Python overlaps another's encoder.
        order = sorted(range(len(requests)), key=lambda row: len(requests[row].text))
        size = min(_TEXTS_PER_TASK, -(-len(requests) // threads))
        tasks = [[requests[row] for row in order[start : start + size]] for start in range(0, len(order), size)]
        answered = list(chain(*in_threads(partial(decide, self.model, terms), tasks, threads)))
        return [answered[at] for at in np.argsort(order)]
