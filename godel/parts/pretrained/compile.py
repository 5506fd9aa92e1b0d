"""Turning a model's files into the artefacts of an encoder."""

import math
from typing import Any

import numpy as np
import onnx
from safetensors.numpy import load_file

from godel.arrays import Array, Arrays, unpack
from godel.errors import BadInput
from godel.message import digest_of
from godel.parts.background import BACKGROUND
from godel.parts.pretrained.export import whole_export
from godel.parts.pretrained.graph import ARCHITECTURES, Graph
from godel.parts.pretrained.pipeline import Pipeline, pipeline_of
from godel.parts.pretrained.source import Source
from godel.runtime.dense import pack_dense
from godel.runtime.onnx_session import open_session
from godel.runtime.stages.encoder import CONSTANT_INPUTS, Encoder
from godel.runtime.variant import EncoderRecord
from godel.runtime.windows import MAX_TOKENS

_TOKENS_IN_A_REQUEST = 16
_AS_THE_GRAPH_IS_BUILT = {"hidden_act": "gelu", "position_embedding_type": "absolute", "is_decoder": False}
_OTHER_KINDS_OF_TEXT = ("明天的会议改到下午三点", "где мой заказ?", "¿cuánto cuesta?", "ls -la ~/a_b/c.txt | wc", "yes")


def compile_encoder(source: Source, factors: bytes | None = None) -> tuple[EncoderRecord, dict[str, bytes]]:
    """The encoder's record, and the artefacts that it names. An ONNX export is served as it is.

    Deep `factors` are added to the weights, so an adapted encoder costs what the plain one does.
    """
    try:
        pipeline = pipeline_of(source)
        tokenizer, dense = pipeline.tokenizer, pack_dense(pipeline.dense) if pipeline.dense else None
        if source.is_export:
            graph = whole_export(source.weights, ("input_ids", *CONSTANT_INPUTS))
        else:
            graph = _eight_bit_graph(source, pipeline, factors)
        record = EncoderRecord(
            name=source.name,
            revision=source.revision,
            source_sha256=source.sha256(),
            graph=digest_of(graph),
            tokenizer=digest_of(tokenizer),
            pooling=pipeline.pooling,
            prefix=pipeline.prefix,
            window=pipeline.window if pipeline.window < MAX_TOKENS else None,
            dense=digest_of(dense) if dense else None,
            size=len(graph),
            arithmetic=_arithmetic(graph) + 2 * sum(layer.weight.size for layer in pipeline.dense),
            trainable=not source.is_export,
            factors=digest_of(factors) if factors else None,
        )
        artefacts = {digest_of(data): data for data in (graph, tokenizer, dense, factors) if data}
        Encoder(record, artefacts.__getitem__).encode([BACKGROUND[0], "a b " * pipeline.window])
    except Exception as error:  # Four libraries read these files, each with errors of its own.
        cause = " ".join(str(error).split())[:200]
        raise BadInput(f"the encoder {source.name} cannot be used ({cause}); choose another") from error
    return record, artefacts


def _read_weights(source: Source) -> tuple[dict[str, Any], Arrays]:
    config = source.json("config.json")
    if config.get("model_type") not in ARCHITECTURES:
        raise ValueError(f"only {', '.join(ARCHITECTURES)} are read from safetensors; others need an ONNX export")
    for name, usual in _AS_THE_GRAPH_IS_BUILT.items():
        if config.get(name, usual) != usual:
            raise ValueError(f"its config.json sets {name} to {config[name]}, which needs an ONNX export")
    prefix = config["model_type"].removeprefix("xlm-") + "."
    stored = load_file(source.weights)
    return config, {name.removeprefix(prefix): array.astype(np.float32, copy=False) for name, array in stored.items()}


def _eight_bit_graph(source: Source, pipeline: Pipeline, factors: bytes | None) -> bytes:
    config, weights = _read_weights(source)
    parts = unpack(factors) if factors else {}
    for matrix in {name.rpartition(".")[0] for name in parts}:
        weights[f"{matrix}.weight"] = weights[f"{matrix}.weight"] + parts[f"{matrix}.up"] @ parts[f"{matrix}.down"]
    return Graph(config, weights, _input_samples(pipeline, config, weights)).build()


def _input_samples(pipeline: Pipeline, config: dict[str, Any], weights: Arrays) -> list[Array]:
    """What each linear layer is given, a row for each token of a few texts."""
    session = open_session(Graph(config, weights, None).build())
    windows = pipeline.windows()
    texts = (*BACKGROUND, " ".join(BACKGROUND[:10]), *_OTHER_KINDS_OF_TEXT)
    runs = [session.run(None, {"input_ids": np.array(windows.of(text)[:1])})[1:] for text in texts]
    return [np.concatenate(inputs, axis=1)[0] for inputs in zip(*runs, strict=True)]


def _arithmetic(graph: bytes) -> int:
    """A multiplication and an addition for each weight and token. Tables that are looked up cost none."""
    model = onnx.load_from_string(graph).graph
    tables = {node.input[0] for node in model.node if node.op_type in ("Gather", "Slice")}
    weights = sum(math.prod(t.dims) for t in model.initializer if len(t.dims) == 2 and t.name not in tables)
    return int(2 * weights * _TOKENS_IN_A_REQUEST)
