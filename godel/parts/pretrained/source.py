"""Finding a pretrained model: in a folder, in the Hugging Face cache, or by one download."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from godel.errors import BadInput

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
LARGE_ENCODER = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_PINNED_REVISIONS = {
    DEFAULT_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    LARGE_ENCODER: "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    MULTILINGUAL_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
_WEIGHT_FILES = ("model.safetensors", "onnx/model.onnx", "model.onnx")
_SMALL_FILES = ["config.json", "tokenizer.json", "1_Pooling/config.json"]
_OTHER_POOLINGS = {"max", "max_tokens", "lasttoken", "weightedmean", "weightedmean_tokens"}
_NEEDED = f"tokenizer.json and one of {', '.join(_WEIGHT_FILES)}"


@dataclass(frozen=True)
class Source:
    name: str
    revision: str | None
    folder: Path
    weights: Path

    @property
    def is_export(self) -> bool:
        return self.weights.suffix == ".onnx"

    def json(self, file: str) -> dict[str, Any]:
        path = self.folder / file
        return json.loads(path.read_bytes()) if path.is_file() else {}

    def tokenizer(self) -> bytes:
        return (self.folder / "tokenizer.json").read_bytes()

    def pooling(self) -> Literal["mean", "first"]:
        declared = self.json("1_Pooling/config.json")
        flagged = [key.removeprefix("pooling_mode_") for key, value in declared.items() if value is True]
        modes = {str(declared.get("pooling_mode")), *flagged}
        if modes & {"cls", "cls_token"}:
            return "first"
        if "mean_tokens" not in modes and (other := modes & _OTHER_POOLINGS):
            raise ValueError(f"it pools by {min(other)}, and godel only by the mean or the first token")
        return "mean"

    def files(self) -> dict[str, bytes]:
        """All of the model that godel reads, by path within its folder."""
        paths = [self.weights, *(self.folder / file for file in _SMALL_FILES)]
        return {str(path.relative_to(self.folder)): path.read_bytes() for path in paths if path.is_file()}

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
    folder = Path(name) if is_folder else _snapshot(name, revision or _PINNED_REVISIONS.get(name))
    weights = _weights_in(folder)
    if weights is None:
        raise BadInput(f"{name} is not a sentence encoder that godel can read; it needs {_NEEDED}")
    return Source(name, None if is_folder else folder.name, folder, weights)


def _weights_in(folder: Path) -> Path | None:
    found = [folder / file for file in _WEIGHT_FILES if (folder / file).is_file()]
    return found[0] if found and (folder / "tokenizer.json").is_file() else None


def _snapshot(name: str, revision: str | None) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    import huggingface_hub as hub

    try:
        if folder := _wholly_cached(name, revision):
            return folder
        listing = hub.model_info(name, revision=revision, timeout=30)
        files = [sibling.rfilename for sibling in listing.siblings or []]
        wanted = [f for f in _SMALL_FILES if f in files] + [f for f in _WEIGHT_FILES if f in files][:1]
        paths = [str(hub.hf_hub_download(name, file, revision=revision)) for file in wanted]
        folder = Path(paths[-1].removesuffix(wanted[-1]))
        _note_absent(folder, [file for file in (*_SMALL_FILES, *_WEIGHT_FILES) if file not in files])
        return folder
    except Exception as error:  # The hub client raises its own, its HTTP library's and the system's.
        raise BadInput(
            f"the encoder {name} could not be downloaded from huggingface.co ({type(error).__name__}); "
            "check the name and connect once, or give a folder with --encoder"
        ) from error


def _wholly_cached(name: str, revision: str | None) -> Path | None:
    """Another program may have cached only a part: without the pooling, say, or with an export for the weights."""
    from huggingface_hub import try_to_load_from_cache

    for file in (*_SMALL_FILES, *_WEIGHT_FILES):
        cached = try_to_load_from_cache(name, file, revision=revision)
        if cached is None:  # Neither there nor known to be absent.
            break
        if file in _WEIGHT_FILES and isinstance(cached, str):
            return Path(cached.removesuffix(file))
    return None


def _note_absent(snapshot: Path, files: list[str]) -> None:
    """In the hub cache's own way, so that the hub is not asked again."""
    with suppress(OSError):  # A shared cache may be read-only.
        for file in files:
            marker = snapshot.parents[1] / ".no_exist" / snapshot.name / file
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()
