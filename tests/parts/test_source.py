"""The hub here is a folder, and its cache the real one's layout."""

import json
import shutil
from types import SimpleNamespace

import huggingface_hub as hub
import pytest

from godel.parts.pretrained.pipeline import pipeline_of
from godel.parts.pretrained.source import find_source
from tests.tiny import tiny_encoder

COMMIT = "a" * 40


@pytest.fixture
def model(tmp_path):
    tiny_encoder(tmp_path / "model")
    return tmp_path / "model"


def declare(model, pooling):
    (model / "1_Pooling").mkdir()
    (model / "1_Pooling/config.json").write_text(json.dumps(pooling))


@pytest.mark.parametrize("pooling", ["first", "mean"])
def test_a_model_that_another_program_cached_in_part_is_completed_once(model, tmp_path, monkeypatch, pooling):
    snapshot = shutil.copytree(model, tmp_path / "cache/models--a--b/snapshots" / COMMIT)
    if pooling == "first":
        declare(model, {"pooling_mode_cls_token": True})
    files = [SimpleNamespace(rfilename=str(path.relative_to(model))) for path in model.rglob("*")]
    listings = [SimpleNamespace(siblings=files)]

    def download(name, file, revision):
        (snapshot / file).parent.mkdir(exist_ok=True)
        return shutil.copy(model / file, snapshot / file)

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(hub, "model_info", lambda *_, **__: listings.pop())
    monkeypatch.setattr(hub, "hf_hub_download", download)
    assert [pipeline_of(find_source("a/b", COMMIT)).pooling for _ in range(2)] == [pooling] * 2
    assert not listings
