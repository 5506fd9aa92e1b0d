"""The base of the frozen records that actors exchange and that the workspace keeps."""

import hashlib
from typing import Self

from pydantic import BaseModel, ConfigDict


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def short(digest: str) -> str:
    """The form of a digest that users see."""
    return digest[:12]


class Message(BaseModel):
    # Deferred, so that a command pays only for the messages that it uses.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def encoded(self) -> bytes:
        # Without nulls, a later optional field leaves earlier digests as they were.
        return self.model_dump_json(exclude_none=True).encode()

    @property
    def digest(self) -> str:
        return digest_of(self.encoded())

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)
