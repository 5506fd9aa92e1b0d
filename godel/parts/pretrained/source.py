"""Finding a pretrained model: in a folder, in the Hugging Face cache, or by one download."""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from godel.errors import BadInput
from godel.parts.pretrained.export import external_files

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
LARGE_ENCODER = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_PINNED_REVISIONS = {
    DEFAULT_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    LARGE_ENCODER: "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    MULTILINGUAL_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
_WEIGHT_FILES = ("model.safetensors", "onnx/model.onnx", "model.onnx")
_CORE_FILES = ("config.json", "tokenizer.json", "1_Pooling/config.json")
_OTHER_FILES = (
    "modules.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "tokenizer_config.json",
    "README.md",
)
_MODULE_FILES = {"Pooling": ("config.json",), "Dense": ("config.json", "model.safetensors")}
_NEEDED = f"tokenizer.json and one of {', '.join(_WEIGHT_FILES)}"

Fetch = Callable[[str], Path | None]


class NotDownloaded(BadInput):
    pass


@dataclass(frozen=True)
class Source:
    name: str
    revision: str | None
    folder: Path
    weights: Path

    @property
    def is_export(self) -> bool:
        return self.weights.suffix == ".onnx"

    def json(self, file: str) -> Any:
        path = self.folder / file
        return json.loads(path.read_bytes()) if path.is_file() else {}

    def files(self) -> dict[str, bytes]:
        """All of the model that godel reads, by path within its folder."""
        return {name: path.read_bytes() for name, path in _gather(partial(_in_folder, self.folder), self.name).items()}

    def copied(self, files: dict[str, bytes], folder: Path) -> "Source":
        """The same model, with its `files` written into another folder."""
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        return replace(self, folder=folder, weights=folder / self.weights.relative_to(self.folder))

    def sha256(self) -> str:
        with self.weights.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


def full_name(given: str) -> str:
    """A folder's absolute path, or a model's name on huggingface.co."""
    if Path(given).expanduser().is_dir():
        return str(Path(given).expanduser().resolve())
    if given.startswith((".", "/", "~")):
        raise BadInput(f"there is no folder {given}; give --encoder a folder or a model's name")
    return given if "/" in given else f"sentence-transformers/{given}"


def find_source(name: str, revision: str | None = None) -> Source:
    is_folder = Path(name).is_absolute()
    revision = revision or _PINNED_REVISIONS.get(name)
    found = _gather(partial(_in_folder, Path(name)), name) if is_folder else _from_the_hub(name, revision)
    weights = next((file for file in _WEIGHT_FILES if file in found), None)
    if weights is None or "tokenizer.json" not in found:
        raise BadInput(f"{name} is not a sentence encoder that godel can read; it needs {_NEEDED}")
    folder = found["tokenizer.json"].parent
    return Source(name, None if is_folder else folder.name, folder, found[weights])


def _gather(fetch: Fetch, name: str) -> dict[str, Path]:
    """Those that exist of the files that godel reads. Some of them name others."""
    found: dict[str, Path] = {}

    def get(file: str) -> Path | None:
        if Path(file).is_absolute() or ".." in Path(file).parts:
            raise BadInput(f"the encoder {name} names a file outside its folder, {file}; choose another")
        if path := fetch(file):
            found[file] = path
        return path

    # The pinned models' other files ask for nothing, and a cache that lacks them is of use without a network.
    for file in _CORE_FILES if name in _PINNED_REVISIONS else (*_CORE_FILES, *_OTHER_FILES):
        get(file)
    for file in _files_of_modules(found["modules.json"]) if "modules.json" in found else ():
        get(file)
    weights = next((file for file in _WEIGHT_FILES if get(file)), "")
    for file in external_files(found[weights]) if weights.endswith(".onnx") else ():
        get(str(Path(weights).parent / file))
    return found


def _files_of_modules(listing: Path) -> list[str]:
    try:
        modules = [(one["path"], one["type"].rpartition(".")[2]) for one in json.loads(listing.read_bytes())]
        return [str(Path(folder, file)) for folder, kind in modules for file in _MODULE_FILES.get(kind, ())]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise BadInput(f"{listing} is not a list of modules, each with a path and a type; repair it") from None


def _in_folder(folder: Path, file: str) -> Path | None:
    return folder / file if (folder / file).is_file() else None


def _from_the_hub(name: str, revision: str | None) -> dict[str, Path]:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    import huggingface_hub as hub

    def from_the_cache(file: str) -> Path | None:
        cached = hub.try_to_load_from_cache(name, file, revision=revision)
        if cached is None:  # Neither there nor known to be absent.
            raise FileNotFoundError(file)
        return Path(cached) if isinstance(cached, str) else None

    def download(file: str) -> Path | None:
        if file in listed:
            return Path(hub.hf_hub_download(name, file, revision=revision))
        absent.append(file)
        return None

    absent: list[str] = []
    try:
        # Another program may have cached only a part: without the pooling, say, or with an export for the weights.
        with suppress(FileNotFoundError):
            return _gather(from_the_cache, name)
        listed = {one.rfilename for one in hub.model_info(name, revision=revision, timeout=30).siblings or []}
        found = _gather(download, name)
    except BadInput:
        raise
    except Exception as error:  # The hub client raises its own, its HTTP library's and the system's.
        raise NotDownloaded(
            f"the encoder {name} could not be downloaded from huggingface.co ({type(error).__name__}); "
            "check the name and connect once, or give a folder with --encoder"
        ) from error
    if "tokenizer.json" in found:
        _note_absent(found["tokenizer.json"].parent, absent)
    return found


def _note_absent(snapshot: Path, files: list[str]) -> None:
    """In the hub cache's own way, so that the hub is not asked again."""
    with suppress(OSError):  # A shared cache may be read-only.
        for file in files:
            marker = snapshot.parents[1] / ".no_exist" / snapshot.name / file
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()
