import shutil
from types import SimpleNamespace

import numpy as np
import pytest

from godel import BadInput, Router
from godel.parts.pretrained.compile import compile_encoder
from godel.parts.pretrained.source import DEFAULT_ENCODER, find_source
from godel.parts.runner import ThreadRunner
from godel.parts.workbench import Workbench
from godel.runtime.stages.encoder import Encoder
from godel.service.create import create
from tests.helpers import SMALL, write_csv

TEXTS = [text for text, _ in SMALL] + ["a very long request " * 100]


def vectors_of(name):
    record, artefacts = compile_encoder(find_source(name))
    return Encoder(record, artefacts.__getitem__).encode(TEXTS)


def test_the_eight_bit_graph_matches_the_published_onnx_export():
    cosines = (vectors_of(DEFAULT_ENCODER) * vectors_of("Xenova/all-MiniLM-L6-v2")).sum(axis=1)
    assert np.mean(cosines) > 0.995
    assert np.min(cosines) > 0.98


def test_a_vector_is_the_same_to_the_last_bit_in_any_batch(store):
    encoder = Encoder(store.in_force().encoders[0], store.artefacts.get)
    texts = [*TEXTS, "", "关闭客厅的灯", *TEXTS[:5] * 9]
    assert (encoder.encode(texts, threads=2) == np.vstack([encoder.encode([text]) for text in texts])).all()


def test_a_long_text_is_read_to_its_end(store):
    encoder, pasted = Encoder(store.in_force().encoders[0], store.artefacts.get), "the committee met again " * 50
    rain, music, *asked = encoder.encode([pasted + "is it raining", pasted + "play jazz", "is it raining", "play jazz"])
    assert rain @ asked[0] > music @ asked[0]
    assert music @ asked[1] > rain @ asked[1]
    assert np.linalg.norm(rain) == pytest.approx(1)


def test_a_vector_that_an_older_workspace_cached_for_the_start_of_a_text_is_not_used(store):
    (record,), row = store.in_force().encoders, SimpleNamespace(text_id=1000, text=TEXTS[-1])
    store.cache.put(record.graph, [(row.text_id, np.zeros(384, np.float32).tobytes())])
    stored = Workbench(store, ThreadRunner(1)).stored_vectors([record], [row])
    assert (stored == Encoder(record, store.artefacts.get).encode([row.text])).all()


def test_the_revision_and_hash_are_recorded(store):
    (record,) = store.in_force().encoders
    assert record.revision == "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
    assert record.source_sha256 == find_source(DEFAULT_ENCODER).sha256()


def test_a_folder_serves_and_is_not_needed_afterwards(tmp_path, router):
    folder = shutil.copytree(find_source(DEFAULT_ENCODER).folder, tmp_path / "model")
    create(tmp_path / "new", [write_csv(tmp_path / "a.csv", SMALL)], encoder=str(folder))
    shutil.rmtree(folder)
    with Router.open(tmp_path / "new") as from_folder:
        assert from_folder.route("is it raining").confidence == router.route("is it raining").confidence


def test_a_folder_that_is_no_encoder_is_refused(tmp_path):
    with pytest.raises(BadInput, match=r"needs tokenizer\.json"):
        find_source(str(tmp_path))
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("rubbish")
    with pytest.raises(BadInput, match="cannot be used"):
        compile_encoder(find_source(str(tmp_path)))
