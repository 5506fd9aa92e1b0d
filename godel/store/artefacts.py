"""Files named by the SHA-256 of their content."""

import os
import re
import tempfile
from collections.abc import Container
from pathlib import Path

from godel.errors import BadInput
from godel.message import digest_of, short
from godel.runtime.variant import Variant

_OURS = re.compile(r"[0-9a-f]{64}|\.partial-.+")


def _damaged(digest: str, problem: str) -> BadInput:
    return BadInput(
        f"artefact {short(digest)} is {problem}; restore it from a backup, "
        "or go back to a whole variant with `godel rollback`"
    )


def make_durable(folder: Path) -> None:
    """The names in it, which syncing a file does not cover."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class Artefacts:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put(self, data: bytes) -> str:
        """Returns only once the bytes would survive a power cut."""
        digest = digest_of(data)
        path = self._folder / digest
        if not (path.exists() and path.read_bytes() == data):
            with tempfile.NamedTemporaryFile(dir=self._folder, prefix=".partial-", delete=False) as file:
                try:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                    Path(file.name).replace(path)
                finally:
                    Path(file.name).unlink(missing_ok=True)
        make_durable(self._folder)  # Even for a file that was there: its writer may have died before this.
        return digest

    def get(self, digest: str) -> bytes:
        try:
            data = (self._folder / digest).read_bytes()
        except FileNotFoundError:
            raise _damaged(digest, "missing") from None
        except OSError as error:
            raise _damaged(digest, f"unreadable ({error.strerror})") from error
        if digest_of(data) != digest:
            raise _damaged(digest, "damaged")
        return data

    def keep_only(self, digests: Container[str]) -> None:
        for path in self._folder.iterdir():
            if _OURS.fullmatch(path.name) and path.name not in digests:
                path.unlink()

    def variant(self, digest: str) -> Variant:
        return Variant.decode(self.get(digest))
