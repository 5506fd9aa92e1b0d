"""The demo's tools. It copies this file into its workspace, and they touch only the folder `notes` beside it."""

from pathlib import Path

_FOLDER = Path(__file__).with_name("notes")


def _notes() -> dict[str, Path]:
    return {path.name: path for path in sorted(_FOLDER.glob("*.txt"))}


def find_note(about: str) -> dict[str, list[str]]:
    return {"names": [name for name, path in _notes().items() if about.casefold() in path.read_text().casefold()]}


def read_note(name: str) -> str:
    return _notes()[name].read_text()


def add_to_note(name: str, line: str) -> bool:
    with _notes()[name].open("a") as note:
        note.write(f"\n{line}")
    return True
