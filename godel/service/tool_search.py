"""Ranking the tools on offer with the router in force."""

import re
import threading
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import numpy as np

from godel.arrays import Array
from godel.cpus import available_cpus
from godel.runtime.model import Model
from godel.runtime.shortlist import Offer, shortlist
from godel.sandbox.cues import negated
from godel.service.loading import load_in_force
from godel.service.terms import served_terms
from godel.settings import load_settings
from godel.store import Store
from godel.texts import tidy
from godel.tools.server_file import SEPARATOR

_BETWEEN_CLAUSES = re.compile(r"[,;:.!?] | (?:-|but) ")
_NAME = re.compile(r"`?\w(?:[\w./-]*\w)?")
_NO_PLAIN_WORD = re.compile(r"[`_./-]|[a-z][A-Z]")
_JOINING = {"and", "or", "select", "tool", "tools"}


def _named(request: str, tools: Sequence[str]) -> dict[str, list[str]]:
    """By clause. A name that is a plain word, such as `search`, counts only where the request is a list of names."""
    spelled = defaultdict(list)
    for tool in tools:
        server, _, own = tool.partition(SEPARATOR)
        for spelling in {tool, own, f"mcp__{tool}", f"{server}/{own}", f"{server}.{own}"}:
            spelled[spelling.casefold()].append(tool)
    is_list = all(word in spelled or word in _JOINING for word in _NAME.findall(request.replace("`", "").casefold()))
    found = {}
    for clause in _BETWEEN_CLAUSES.split(request):
        words = [word for word in _NAME.findall(clause) if is_list or _NO_PLAIN_WORD.search(word)]
        if names := [tool for word in words for tool in spelled.get(word.lstrip("`").casefold(), ())]:
            found[clause] = names
    return found


class ToolSearch:
    """It follows adoptions and rollbacks, and threads can share it."""

    def __init__(self, home: Path) -> None:
        self._home, self._settings, self._lock = home, load_settings(home), threading.Lock()
        self._model: Model | None = None
        self._vectors: dict[str, Array] = {}

    def best(
        self, request: str, offers: Sequence[Offer], count: int, behind: Mapping[str, Collection[str]]
    ) -> list[str]:
        """Every tool that the request names, then the best others, up to `count` in all.

        An offer in `behind` comes after the best of the tools given for it, unless it was taught for the request.
        """
        with self._lock, Store(self._home) as store:
            terms, model, request = served_terms(store, self._settings), self._follow(store), tidy(request)

            def ranking(text: str) -> list[str]:
                return [offer.name for offer in shortlist(model, terms, text, offers, self._encode)]

            ranked, named = ranking(request), []
            for clause, names in _named(request, [offer.name for offer in offers]).items():
                # "Don't use delete_file" names a tool, and does not ask for it.
                wanted = ranking(clause) if negated(clause) else ranked
                named += [name for name in names if name in wanted]
        route = terms.taught_answer(request)
        first = [offer.name for offer in offers if route and offer.route == route]
        for name in [name for name in ranked if name in behind]:
            ahead = next((tool for tool in ranked if tool in behind[name]), name)
            ranked.insert(max(ranked.index(ahead), ranked.index(name)), ranked.pop(ranked.index(name)))
        return list(dict.fromkeys([*first, *named, *ranked]))[: max(count, len({*first, *named}))]

    def close(self) -> None:
        with self._lock:
            if self._model:
                self._model.close()

    def _follow(self, store: Store) -> Model:
        variant, old = store.in_force(), self._model
        if old and old.variant == variant:
            return old
        self._model = load_in_force(store, reuse=old)
        if old:
            old.close()
            if old.variant.encoders != self._model.variant.encoders:
                self._vectors = {}
        return self._model

    def _encode(self, texts: list[str]) -> Array:
        assert self._model is not None
        if new := [text for text in texts if text not in self._vectors]:
            vectors = self._vectors | dict(zip(new, self._model.encode(new, available_cpus()), strict=True))
            self._vectors = {text: vectors[text] for text in texts}
        return np.array([self._vectors[text] for text in texts])
