"""What a reader of the machine returns, or raises."""

from dataclasses import dataclass

# For anything that can hang. Work must stop within two seconds of the gate shutting, and a check may
# wait on two servers, so this is as much as a busy one can be given.
TIMEOUT_SECONDS = 0.5


@dataclass(frozen=True, order=True)
class Idle:
    """Time since the last input. Ordered, so that `min` picks the source that saw input last."""

    seconds: float
    source: str


@dataclass(frozen=True)
class Power:
    on_mains: bool
    detail: str


class Unreadable(Exception):
    """A reading cannot be had. `fix` is what the user can do about this cause in particular."""

    def __init__(self, problem: str, fix: str = "") -> None:
        super().__init__(problem)
        self.fix = fix
