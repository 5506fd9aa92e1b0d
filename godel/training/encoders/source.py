"""Finding a pretrained model: in a folder, in the Hugging Face cache, or by one download."""

import hashlib
import json
import os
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
        first = declared.get("pooling_mode_cls_token") or declared.get("pooling_mode") == "cls"
        return "first" if first else "mean"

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
        for file in _WEIGHT_FILES:
            cached = hub.try_to_load_from_cache(name, file, revision=revision)
            if isinstance(cached, str) and _weights_in(folder := Path(cached.removesuffix(file))):
                return folder
        listing = hub.model_info(name, revision=revision, timeout=30)
        files = [sibling.rfilename for sibling in listing.siblings or []]
        # The weights come last, so that finding them in the cache means that the rest is there.
        wanted = [f for f in _SMALL_FILES if f in files] + [f for f in _WEIGHT_FILES if f in files][:1]
        paths = [str(hub.hf_hub_download(name, file, revision=revision)) for file in wanted]
        return Path(paths[-1].removesuffix(wanted[-1]))
    except Exception as error:  # The hub client raises its own, its HTTP library's and the system's.
        raise BadInput(
            f"the encoder {name} could not be downloaded from huggingface.co ({type(error).__name__}); "
            "check the name and connect once, or give a folder with --encoder"
        ) from error
