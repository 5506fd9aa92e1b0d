"""Files named by the SHA-256 of their content."""

import os
import re
import tempfile
from collections.abc import Container
from pathlib import Path

from godel.errors import BadInput
from godel.messages import Variant, digest_of, short

_OURS = re.compile(r"[0-9a-f]{64}|\.partial-.+")


def _damaged(digest: str, problem: str) -> BadInput:
    return BadInput(
        f"artefact {short(digest)} is {problem}; restore it from a backup, "
        "or go back to a whole variant with `godel rollback`"
    )


class Artefacts:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put(self, data: bytes) -> str:
        """Returns only once the bytes would survive a power cut."""
        digest = digest_of(data)
        path = self._folder / digest
        if path.exists() and path.read_bytes() == data:
            return digest
        with tempfile.NamedTemporaryFile(dir=self._folder, prefix=".partial-", delete=False) as file:
            try:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
                Path(file.name).replace(path)
            finally:
                Path(file.name).unlink(missing_ok=True)
        folder = os.open(self._folder, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
        return digest

    def get(self, digest: str) -> bytes:
        try:
            data = (self._folder / digest).read_bytes()
        except FileNotFoundError:
            raise _damaged(digest, "missing") from None
        if digest_of(data) != digest:
            raise _damaged(digest, "damaged")
        return data

    def keep_only(self, digests: Container[str]) -> None:
        for path in self._folder.iterdir():
            if _OURS.fullmatch(path.name) and path.name not in digests:
                path.unlink()

    def variant(self, digest: str) -> Variant:
        return Variant.model_validate_json(self.get(digest))
