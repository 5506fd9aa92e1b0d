"""The files of a folder that may hold examples."""

from collections.abc import Collection
from pathlib import Path

from godel.errors import BadInput
from godel.formats.assistants.dialogflow import is_agent
from godel.formats.limits import ENTRIES
from godel.formats.rows import Place, Reading
from godel.settings import SETTINGS_FILE

_LIBRARIES = ("node_modules", "__pycache__", "__MACOSX")


def files_in(root: Path, suffixes: Collection[str], reading: Reading) -> list[Path]:
    """All else is noted in `reading`. A Dialogflow agent's folder counts as one file."""
    files: list[Path] = []
    folders, seen = [(root, False)], {root.resolve()}
    try:
        for folder, in_rasa_data in folders:
            if is_agent(folder):
                files.append(folder)
                continue
            only_data = _is_rasa_project(folder)
            for path in sorted(folder.iterdir()):
                if reason := _reason_to_skip(path):
                    reading.pass_over(Place(path), reason)
                elif only_data and path.name != "data":
                    reading.pass_over(Place(path), "a Rasa project is trained on its data folder alone")
                elif not path.is_dir() and not (path.is_file() and path.suffix.lower() in suffixes):
                    skip = reading.pass_over if in_rasa_data else reading.leave_out
                    skip(Place(path), "it is no kind of file that godel reads")
                elif path.resolve() in seen:
                    reading.pass_over(Place(path), "it is read under another name")
                else:
                    seen.add(path.resolve())
                    if path.is_dir():
                        folders.append((path, in_rasa_data or only_data))
                    else:
                        files.append(path)
                ENTRIES.check(len(seen) + len(reading.left_out) + len(reading.passed_over), root)
    except OSError as error:
        raise BadInput(f"{error.filename} cannot be read ({error.strerror}); check its permissions") from error
    return sorted(files)


def _reason_to_skip(path: Path) -> str | None:
    if path.name.startswith((".", "~$")):  # The second is the lock file of an open workbook.
        return "it is hidden"
    if (path / SETTINGS_FILE).exists():
        return "it is a workspace"
    return "it holds libraries" if path.name in _LIBRARIES or (path / "pyvenv.cfg").exists() else None


def _is_rasa_project(folder: Path) -> bool:
    """Its tests and results hold examples too, which must not be trained on."""
    has_domain = any((folder / name).exists() for name in ("domain.yml", "domain.yaml", "domain"))
    return has_domain and any((folder / "data").rglob("*.y*ml"))
