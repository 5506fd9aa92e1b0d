"""A BERT-like encoder as an ONNX graph for texts of one length, built straight from its weights.

Exporting would need torch. Built here, a plain install can serve any of these models, and a deep adapter
is served by adding it to the weights.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from godel.arrays import Array, Arrays
from godel.runtime.stages.encoder import BATCH_AXIS
from godel.runtime.windows import MAX_TOKENS

ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "mpnet")
_RUNTIME = "com.microsoft"
_SMOOTHING, _SMOOTHING_AFTER_GELU = 0.62, 0.75
_HEADROOM = 1.15
_LEAST_GELU = -0.17


def attention_names(config: dict[str, Any]) -> tuple[str, ...]:
    """A layer's query, key, value, output and normalisation."""
    if config["model_type"] == "mpnet":
        return (*(f"attention.attn.{part}" for part in "qkvo"), "attention.LayerNorm")
    projections = (f"attention.self.{part}" for part in ("query", "key", "value"))
    return (*projections, "attention.output.dense", "attention.output.LayerNorm")


def relative_buckets(length: int, buckets: int = 32, farthest: int = 128) -> Array:
    """MPNet's bucket for each pair of positions: exact when near, logarithmic when far."""
    offset = np.arange(length)[None, :] - np.arange(length)[:, None]
    half, exact, distance = buckets // 2, buckets // 4, np.abs(offset)
    far = np.log(np.maximum(distance, exact) / exact) / np.log(farthest / exact) * (half - exact)
    bucket = np.where(distance < exact, distance, np.minimum(exact + (far + 1e-6).astype(int), half - 1))
    signed: Array = bucket + half * (offset > 0)
    return signed


def position_table(config: dict[str, Any], weights: Arrays) -> Array:
    """What is added to the word at each position."""
    first = 0 if config["model_type"] == "bert" else config.get("pad_token_id", 1) + 1
    positions = weights["embeddings.position_embeddings.weight"][first : first + MAX_TOKENS]
    if "embeddings.token_type_embeddings.weight" in weights:
        positions = positions + weights["embeddings.token_type_embeddings.weight"][0]
    return positions


def _eight_bit(rows: Array) -> tuple[Array, Array]:
    scales = np.maximum(np.maximum(rows.max(axis=1), -rows.min(axis=1)), 1e-12) / 127
    # In blocks, since a multilingual table of words is hundreds of megabytes.
    blocks = [slice(start, start + 1024) for start in range(0, len(rows), 1024)]
    with np.errstate(invalid="ignore"):  # A diverged adapter is for the structure judge to refuse.
        rounded = [np.rint(rows[block] / scales[block, None]).astype(np.int8) for block in blocks]
    return np.concatenate(rounded), scales.astype(np.float32)


class Graph:
    """With `samples` of each linear layer's input, an 8-bit graph. Without, a full-precision one that outputs them.

    The 8-bit scales are fixed here. Taken from each input, they would make a vector depend on the rest of its batch.
    """

    def __init__(self, config: dict[str, Any], weights: Arrays, samples: Sequence[Array] | None) -> None:
        self._config, self._weights = config, weights
        self._samples = None if samples is None else iter(samples)
        self._epsilon = float(config.get("layer_norm_eps", 1e-12))
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._measured: list[str] = []

    def build(self) -> bytes:
        length = self._op("Shape", "input_ids", start=1)
        states, bias = self._embeddings(length), self._attention_bias(length)
        for layer in range(self._config["num_hidden_layers"]):
            states = self._layer(f"encoder.layer.{layer}.", states, bias)
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [BATCH_AXIS, "tokens"])],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in (states, *self._measured)],
            self._constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        data: bytes = helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString()
        return data

    def _embeddings(self, length: str) -> str:
        table, scales = _eight_bit(self._weights["embeddings.word_embeddings.weight"])
        words = self._op("Cast", self._op("Gather", table, "input_ids"), to=TensorProto.FLOAT)
        words = self._op("Mul", words, self._op("Gather", scales[:, None], "input_ids"))
        positions = self._op("Slice", position_table(self._config, self._weights), np.array([0]), length)
        summed = self._op("Add", words, positions)
        return self._op("LayerNormalization", summed, *self._pair("embeddings.LayerNorm"), epsilon=self._epsilon)

    def _attention_bias(self, length: str) -> str:
        table = self._weights.get("encoder.relative_attention_bias.weight")
        if table is None:
            return ""
        bias = table[relative_buckets(MAX_TOKENS)].transpose(2, 0, 1)[None]
        return self._op("Slice", bias, np.array([0, 0]), self._op("Concat", length, length, axis=0), np.array([2, 3]))

    def _layer(self, prefix: str, states: str, bias: str) -> str:
        *projections, output, norm = (prefix + name for name in attention_names(self._config))
        joined = map(np.concatenate, zip(*map(self._pair, projections), strict=True))
        parts = [f"{prefix}{part}" for part in "qkv"]
        self._nodes.append(helper.make_node("Split", [self._linear(states, *joined)], parts, axis=-1))
        heads = self._config["num_attention_heads"]
        attended = self._op("MultiHeadAttention", *parts, "", "", bias, num_heads=heads, domain=_RUNTIME)
        states = self._add_and_norm(self._linear(attended, *self._pair(output)), states, norm)
        inner = self._op("Gelu", self._linear(states, *self._pair(prefix + "intermediate.dense")), domain=_RUNTIME)
        outer = self._linear(inner, *self._pair(prefix + "output.dense"), after_gelu=True)
        return self._add_and_norm(outer, states, prefix + "output.LayerNorm")

    def _add_and_norm(self, states: str, skipped: str, name: str) -> str:
        inputs = (states, skipped, *self._pair(name))
        return self._op("SkipLayerNormalization", *inputs, epsilon=self._epsilon, domain=_RUNTIME)

    def _linear(self, states: str, weight: Array, bias: Array, *, after_gelu: bool = False) -> str:
        if self._samples is None:
            self._measured.append(self._op("Identity", states))
            return self._op("Add", self._op("MatMul", states, weight.T), bias)
        # A few input channels are far larger than the rest and would use up all eight bits.
        # Moving part of their size into the weights (SmoothQuant) halves the error.
        sample, smoothing = next(self._samples), _SMOOTHING_AFTER_GELU if after_gelu else _SMOOTHING
        ranges = np.abs(sample).max(axis=0)
        ranges = np.maximum(ranges, np.median(ranges) / 2 + 1e-3)
        shift = ranges**smoothing / np.maximum(np.abs(weight).max(axis=0), 1e-6) ** (1 - smoothing)
        rows, scales = _eight_bit(weight * shift)
        highest = (ranges / shift).max() * (1 if after_gelu else _HEADROOM)
        lowest = (_LEAST_GELU / shift).min() if after_gelu else -highest
        step = np.array((highest - lowest) / 255, dtype=np.float32)
        zero = np.nan_to_num(np.rint(np.array([-lowest / step]))).astype(np.uint8).reshape(())
        # What rounding the weights adds on average is taken back out.
        bias = (bias + (weight - rows * scales[:, None] / shift) @ sample.mean(axis=0)).astype(np.float32)
        rounded = self._op("QuantizeLinear", self._op("Mul", states, (1 / shift).astype(np.float32)), step, zero)
        return self._op("MatMulIntegerToFloat", rounded, rows.T, step, scales, zero, "", bias, domain=_RUNTIME)

    def _pair(self, name: str) -> tuple[Array, Array]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, array: Array) -> str:
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array.copy(), name))
        return name
