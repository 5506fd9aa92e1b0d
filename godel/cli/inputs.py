"""A file that is named on the command line, or standard input."""

import sys
from pathlib import Path

from godel.formats.rows import decode, read_stream, read_text


def file_or_input(file: Path, encoding: str) -> tuple[Path, str]:
    """What to call it, and its text."""
    if str(file) != "-":
        return file, read_text(file, encoding)
    name = "standard input"
    return Path(name), decode(read_stream(sys.stdin.buffer, name), name, encoding)
