"""The base of the frozen records that actors exchange and that the workspace keeps."""

import hashlib
from typing import Self

from pydantic import BaseModel, ConfigDict

_STORED = "_stored_bytes"


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def short(digest: str) -> str:
    """The form of a digest that users see."""
    return digest[:12]


class Message(BaseModel):
    # Deferred, so that a command pays only for the messages that it uses.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def decode(cls, data: bytes) -> Self:
        """The message keeps these bytes, so its digest stays the same whatever fields its class has gained."""
        message = cls.model_validate_json(data)
        vars(message)[_STORED] = data
        return message

    def encoded(self) -> bytes:
        return vars(self).get(_STORED) or self.model_dump_json(exclude_none=True).encode()

    @property
    def digest(self) -> str:
        return digest_of(self.encoded())

    def but(self, **changes: object) -> Self:
        changed = self.model_copy(update=changes)
        vars(changed).pop(_STORED, None)
        return changed
