"""A model is served as its own files say, or refused with the cause."""

import json

import numpy as np
import onnx
import pytest
from safetensors.numpy import load_file, save_file

from godel import BadInput
from godel.arrays import unit
from godel.parts.pretrained.compile import compile_encoder
from godel.parts.pretrained.graph import Graph
from godel.parts.pretrained.pipeline import pipeline_of
from godel.parts.pretrained.source import find_source
from godel.runtime.onnx_session import open_session
from godel.runtime.stages.encoder import Encoder
from tests.tiny import tiny_encoder

TEXT = "is it raining"
PROMPTS, POOLING = "config_sentence_transformers.json", "1_Pooling/config.json"


def modules(*kinds):
    return [{"path": f"{at}_{kind}", "type": f"sentence_transformers.models.{kind}"} for at, kind in enumerate(kinds)]


WITH_DENSE = {"modules.json": modules("Transformer", "Pooling", "Dense", "Normalize")}


@pytest.fixture
def model(tmp_path, save):
    """Gives the tiny model's source, with some more files."""
    folder = tiny_encoder(tmp_path / "model")

    def with_files(files):
        for name, content in files.items():
            save(f"model/{name}", content)
        return find_source(folder)

    return with_files


def loaded(source):
    record, artefacts = compile_encoder(source)
    assert set(artefacts) == record.artefacts()
    return Encoder(record, artefacts.__getitem__)


def test_a_dense_module_is_applied_to_the_mean_of_the_tokens(model):
    plain = model({})
    ids = np.array(pipeline_of(plain).windows().of(TEXT))
    full_precision = open_session(Graph(plain.json("config.json"), load_file(plain.weights), None).build())
    mean = full_precision.run(None, {"input_ids": ids})[0][0].mean(axis=0)
    weight, bias = np.random.default_rng(0).normal(size=(8, 32)) / 4, np.linspace(-1, 1, 8)
    model(WITH_DENSE | {"2_Dense/config.json": {"activation_function": "torch.nn.modules.activation.Tanh"}})
    save_file({"linear.weight": weight, "linear.bias": bias}, plain.folder / "2_Dense/model.safetensors")
    encoder = loaded(model({}))
    assert encoder.encode([TEXT])[0] @ unit(np.tanh(weight @ mean + bias)) > 0.999
    assert (encoder.encode([TEXT, "is it cold"] * 9)[0] == encoder.encode([TEXT])[0]).all()
    assert "2_Dense/model.safetensors" in plain.files()


@pytest.mark.parametrize(
    ("files", "prefix"),
    [
        ({PROMPTS: {"prompts": {"a": "x ", "b": "y "}, "default_prompt_name": "b"}}, "y "),
        ({PROMPTS: {"prompts": {"query": "x ", "Classification": "y "}}}, "y "),
        ({PROMPTS: {"prompts": {"query": "x ", "passage": "y "}}}, "x "),
        ({PROMPTS: {"prompts": {"query": "x ", "document": ""}, "default_prompt_name": None}}, ""),
        ({"README.md": 'Each input text should start with "query: " or "passage: ".'}, "query: "),
    ],
)
def test_the_prefix_that_a_model_asks_for_is_found(model, files, prefix):
    assert (pipeline_of(model(files)).prefix or "") == prefix


def test_the_prefix_is_put_before_the_text(model):
    record, artefacts = compile_encoder(model({PROMPTS: {"prompts": {"a": "x "}, "default_prompt_name": "a"}}))
    with_it, without = (Encoder(one, artefacts.__getitem__) for one in (record, record.but(prefix=None)))
    assert np.array_equal(with_it.encode([TEXT]), without.encode([f"x {TEXT}"]))


def test_every_window_is_within_the_models_length_and_has_its_prefix(model):
    prompt = {"prompts": {"a": "x y "}, "default_prompt_name": "a"}
    windows = pipeline_of(model({PROMPTS: prompt, "sentence_bert_config.json": {"max_seq_length": 8}})).windows()
    read = [windows.tokenizer.decode(window) for window in windows.of("a b c d e f g h i j k l m n")]
    assert read == ["x y a b c d", "x y e f g h i", "x y j k l m n"]


def test_a_model_that_asks_for_lower_case_gets_it(model):
    cased = model({"tokenizer.json": model({}).json("tokenizer.json") | {"normalizer": None}})
    assert not np.array_equal(*loaded(cased).encode([TEXT, TEXT.upper()]))
    lowered = model({"sentence_bert_config.json": {"do_lower_case": True}})
    assert np.array_equal(*loaded(lowered).encode([TEXT, TEXT.upper()]))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({POOLING: {"pooling_mode_max_tokens": True}}, "it pools by max_tokens"),
        ({POOLING: {"pooling_mode": "lasttoken"}}, "it pools by lasttoken"),
        ({POOLING: {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": True}}, "cls_token and mean_tokens"),
        ({"modules.json": modules("Transformer", "Pooling", "LayerNorm")}, "are Transformer Pooling LayerNorm"),
        ({"modules.json": {"not": "a list"}}, "not a list of modules"),
        ({"modules.json": [{"path": "../other", "type": "Dense"}]}, "outside its folder"),
        (WITH_DENSE, "2_Dense has no model.safetensors"),
        (WITH_DENSE | {"2_Dense/config.json": {"activation_function": "torch.nn.ReLU"}}, "ends in ReLU"),
        ({"config.json": {"model_type": "bert", "position_embedding_type": "alibi"}}, "to alibi"),
    ],
)
def test_what_godel_cannot_do_is_refused_with_the_cause(model, files, cause):
    with pytest.raises(BadInput, match=cause):
        compile_encoder(model(files))


def test_an_export_with_external_data_is_served_whole(model, tmp_path):
    source = model({})
    graph = Graph(json.loads((source.folder / "config.json").read_text()), load_file(source.weights), None).build()
    source.weights.unlink()
    expected = loaded(model({"onnx/model.onnx": graph})).encode([TEXT])
    export, data = source.folder / "onnx/model.onnx", source.folder / "onnx/weights"
    onnx.save(onnx.load_from_string(graph), export, save_as_external_data=True, location=data.name)
    data.symlink_to(data.rename(tmp_path / "blob"))  # As in a hub's cache.
    shipped = model({}).copied(model({}).files(), tmp_path / "elsewhere")
    assert (loaded(model({})).encode([TEXT]) == expected).all()
    assert (loaded(shipped).encode([TEXT]) == expected).all()
    data.unlink()
    with pytest.raises(BadInput, match="onnx/weights"):
        compile_encoder(model({}))
