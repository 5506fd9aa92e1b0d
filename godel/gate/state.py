"""The gate's conditions, as they stand."""

from godel.message import Message


class GateCondition(Message):
    name: str
    met: bool
    reason: str


class GateState(Message):
    conditions: tuple[GateCondition, ...]

    @property
    def open(self) -> bool:
        return all(condition.met for condition in self.conditions)

    @property
    def reason(self) -> str:
        """Why the gate is shut or, if it is open, why it is open."""
        return "; ".join(c.reason for c in self.conditions if c.met == self.open)
