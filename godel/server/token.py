"""The secret that lets a client write to a workspace, or read its texts."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from godel.errors import BadInput

TOKEN_FILE, TOKEN_VARIABLE = "token", "GODEL_TOKEN"
_RULE = "16 or more letters, digits, _, ., ~ or -"


def given_token() -> str | None:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if token and not _is_valid(token):
        raise BadInput(f"{TOKEN_VARIABLE} must hold {_RULE}; `openssl rand -hex 32` makes one")
    return token or None


def workspace_token(home: Path) -> str:
    """That of the environment, or else the one that is made at first use for every server of the workspace."""
    try:
        return given_token() or _from_the_file(home / TOKEN_FILE)
    except OSError as error:
        raise BadInput(
            f"{home / TOKEN_FILE} cannot be made or read ({error.strerror}); set {TOKEN_VARIABLE} to {_RULE}"
        ) from error


def _from_the_file(path: Path) -> str:
    if not path.exists():
        # Linked into place when it is whole, so that servers which start together agree on it.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as file, suppress(FileExistsError):
            print(secrets.token_urlsafe(32), file=file, flush=True)
            os.fsync(file.fileno())
            os.link(file.name, path)
    if path.stat().st_mode & 0o077:
        raise BadInput(f"{path} is open to other users; delete it, run chmod 600 on it, or set {TOKEN_VARIABLE}")
    token = path.read_text(encoding="ascii", errors="replace").strip()
    if not _is_valid(token):
        raise BadInput(f"{path} must hold {_RULE}; delete it to get a new token")
    return token


def _is_valid(token: str) -> bool:
    return re.fullmatch(r"[\w.~-]{16,}", token, re.ASCII) is not None
