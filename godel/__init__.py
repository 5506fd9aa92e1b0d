"""A local router that picks the tool for a request and improves itself at night."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from godel.errors import BadInput, ProgramFailed
    from godel.runtime.decision import Decision
    from godel.service.compare import compare
    from godel.service.router import Router
    from godel.service.skills import NotReady, Skills

__all__ = ["BadInput", "Decision", "NotReady", "ProgramFailed", "Router", "Skills", "compare"]

_MODULES = {
    "BadInput": "godel.errors",
    "Decision": "godel.runtime.decision",
    "NotReady": "godel.service.skills",
    "ProgramFailed": "godel.errors",
    "Router": "godel.service.router",
    "Skills": "godel.service.skills",
    "compare": "godel.service.compare",
}


def __getattr__(name: str) -> Any:
    # Lazy, so that commands which load no encoder start quickly.
    if name not in _MODULES:
        raise AttributeError(f"module 'godel' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
