"""Zip files, opened within the limits."""

import re
import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from godel.errors import BadInput
from godel.formats.limits import BYTES, ENTRIES
from godel.formats.rows import NotExamples


def check_members(path: Path, members: list[ZipInfo]) -> None:
    BYTES.check(sum(member.file_size for member in members), f"{path}, unzipped,")
    # zipfile would expand a member that is packed in any other way whole, whatever size it states.
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise BadZipFile


def unzipped(path: Path, wanted: re.Pattern[str]) -> dict[Path, bytes]:
    """The members whose names match, as if the file were a folder. Nothing is written."""
    try:
        with ZipFile(path) as archive:
            members = [member for member in archive.infolist() if wanted.search(_name(member))]
            ENTRIES.check(len(members), path)
            check_members(path, members)
            return {
                path / _name(one).lstrip("/"): archive.open(one).read(one.file_size + 1)
                for one in sorted(members, key=_name)
            }
    except (BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise NotExamples(f"{path} is not a zip file that can be read; export it again, or unpack it") from error
    except OSError as error:
        raise BadInput(f"{path} cannot be read ({error.strerror}); check the path") from error


def _name(member: ZipInfo) -> str:
    """Some of Windows' own tools write backslashes."""
    return member.filename.replace("\\", "/")
