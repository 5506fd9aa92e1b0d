"""The command that copies the workspace."""

from pathlib import Path
from typing import Annotated

import typer

from godel.cli.options import Home, Json
from godel.cli.output import count, say, say_json
from godel.service.backup import back_up
from godel.settings import find_home


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A new tar file; a .tar.gz or .tgz is compressed.")],
    home: Home = None,
    json: Json = False,
) -> None:
    """Write the whole workspace as one file, even while it is in use."""
    written = back_up(find_home(home), file)
    if json:
        say_json(written)
    else:
        say(f"Wrote {written.file} ({count(written.bytes, 'byte')}). Only you can read it.")
        say(f"`tar -xf` unpacks it into the workspace {written.folder}/.")
