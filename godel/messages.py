"""The frozen records that actors exchange and that the ledger keeps."""

from pydantic import BaseModel, ConfigDict


class Message(BaseModel):
    # Deferred, so that a command pays only for the messages that it uses.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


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
