"""The secret that lets a client write to a workspace, or read its texts."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from godel.errors import BadInput

TOKEN_FILE = "token"


def workspace_token(home: Path) -> str:
    """Made at first use, and the same for every server of the workspace."""
    path = home / TOKEN_FILE
    if not path.exists():
        # Linked into place when it is whole, so that servers which start together agree on it.
        with tempfile.NamedTemporaryFile("w", dir=home) as file, suppress(FileExistsError):
            print(secrets.token_urlsafe(32), file=file, flush=True)
            os.fsync(file.fileno())
            os.link(file.name, path)
    if path.stat().st_mode & 0o077:
        raise BadInput(f"{path} is open to other users; delete it to get a new token, or run chmod 600 on it")
    token = path.read_bytes().strip()
    if not re.fullmatch(rb"[\w.~-]{16,}", token):
        raise BadInput(f"{path} must hold 16 or more letters, digits, _, ., ~ or -; delete it to get a new token")
    return token.decode()
