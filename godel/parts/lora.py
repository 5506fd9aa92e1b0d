"""Training low-rank adapters inside an encoder. The only importer of torch."""

import math
import os
import random
import threading
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
# torch keeps a kernel and its buffers for each shape that it meets, which grows past a gigabyte.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
os.environ.setdefault("LRU_CACHE_CAPACITY", "32")

import peft
import torch
import transformers
from torch.nn.functional import cross_entropy, normalize

from godel.arrays import Array, Arrays, unit
from godel.parts.deep import Course, Deep, Exercise
from godel.parts.pretrained.graph import attention_names
from godel.parts.pretrained.pipeline import pipeline_of
from godel.parts.pretrained.source import Source
from godel.runtime.tagging.pieces import outer_tokens
from godel.runtime.tagging.tags import NEVER
from godel.runtime.windows import MAX_TOKENS, Tokens

_BATCH = 32
_MOST_TOKENS_IN_A_BATCH = 1400  # Bounds memory when texts are long.
_MOST_WINDOWS = _MOST_TOKENS_IN_A_BATCH // MAX_TOKENS
_LEAST_STEPS, _MOST_EPOCHS = 150, 10
_ALPHA_PER_RANK = 2
# Part of the way to the trained weights fixes nearly as many requests as all of it, and breaks far fewer.
_STRENGTH_SERVED, _STRENGTH_WITH_ARGUMENTS = 0.6, 0.8
_HEAD_SCALE = 16
_LABEL_SMOOTHING = 0.1
_WEIGHT_OF_A_TAG = 0.5
# Towards each text's vector as it was. Without it, all talk is drawn to the few routes, and unrelated talk gets one.
_PULL_OF_AN_ANCHOR = 6.0
_SHARE_OF_WARMING_UP = 0.1
_SEEDED = threading.Lock()  # torch has one generator for all threads.


def train_lora(source: Source, deep: Deep, course: Course, frozen: Array) -> Arrays:
    """`NAME.down` and `NAME.up` for each adapted matrix, which becomes W + up @ down.

    `frozen` holds the texts' vectors under the encoder as it was. The cosine head starts at their means by route.
    """
    torch.set_num_threads(1)  # Folds run side by side, which wastes less than sharing one between CPUs.
    student = _Student(source, deep, course, frozen)
    optimiser = torch.optim.AdamW(student.trained, deep.learning_rate, fused=True)
    epochs, chance = epochs_for(deep, len(course.texts)), np.random.default_rng(0)
    for epoch in range(epochs):
        exercises = course.epoch()
        tokens = [student.windows.tokens(one.text) for one in exercises]
        batches = _batches([sum(map(len, one.windows)) for one in tokens], chance)
        for step, rows in enumerate(batches):
            done = (epoch + step / len(batches)) / epochs
            warmth = min((done + 1 / (epochs * len(batches))) / _SHARE_OF_WARMING_UP, 1)
            optimiser.param_groups[0]["lr"] = deep.learning_rate * warmth * (1 - done)
            torch.autograd.backward(
                student.loss([exercises[row] for row in rows], [tokens[row] for row in rows]) / _BATCH
            )
            optimiser.step()
            optimiser.zero_grad()
    return _factors(student.model, _STRENGTH_WITH_ARGUMENTS if deep.arguments else _STRENGTH_SERVED)


class _Student:
    """The encoder with its adapters, and two heads that are thrown away afterwards."""

    def __init__(self, source: Source, deep: Deep, course: Course, frozen: Array) -> None:
        self._device, self._precision = _hardware()
        with _SEEDED:
            torch.manual_seed(0)
            self.model = _adapted_model(source, deep, self._precision).to(self._device)
        self._pipeline, self._chance = pipeline_of(source), random.Random(0)
        self.windows, self._forbidden = self._pipeline.windows(), self._tensor(NEVER * ~course.allowed)
        means = np.zeros((course.columns.max() + 1, frozen.shape[1]), dtype=np.float32)
        np.add.at(means, course.columns, frozen)
        self._anchors = dict(zip(course.texts, frozen, strict=True)) if deep.arguments else {}
        self._routes = torch.nn.Parameter(self._tensor(unit(means)))
        self._tags = torch.nn.Parameter(
            self._tensor(np.zeros((self.model.config.hidden_size, course.allowed.shape[1]), np.float32))
        )
        self.trained = [self._routes, self._tags, *(one for one in self.model.parameters() if one.requires_grad)]

    def loss(self, exercises: Sequence[Exercise], tokens: Sequence[Tokens]) -> torch.Tensor:
        # A sample of a very long text's windows stands for them all, which bounds memory.
        by_text = [self._chance.sample(one.windows, min(len(one.windows), _MOST_WINDOWS)) for one in tokens]
        vectors, states = self._read([window for of_text in by_text for window in of_text])
        pooled = torch.stack([part.sum(dim=0) for part in vectors.split(list(map(len, by_text)))])
        logits = _HEAD_SCALE * normalize(pooled) @ normalize(self._routes).T
        columns = self._tensor([one.column for one in exercises])
        loss = cross_entropy(logits, columns, label_smoothing=_LABEL_SMOOTHING, reduction="sum")
        if rows := [row for row, one in enumerate(exercises) if one.text in self._anchors]:
            anchors = self._tensor(np.array([self._anchors[exercises[row].text] for row in rows]))
            loss = loss + _PULL_OF_AN_ANCHOR * (1 - (normalize(pooled[rows]) * anchors).sum(dim=1)).sum()
        windows = accumulate(map(len, by_text), initial=0)
        pieces = [
            (window, own.own.start + first, own.own.start + last, one.column, tag)
            for one, own, window in zip(exercises, tokens, windows, strict=False)
            if one.tags is not None and len(own.windows) == 1
            for first, last, tag in zip(*outer_tokens(one.text, own.offsets), one.tags.tolist(), strict=True)
        ]
        if not pieces:
            return loss
        window, first, last, column, tag = self._tensor(pieces).T
        scores = (states[window, first] + states[window, last]) @ self._tags + self._forbidden[column]
        return loss + _WEIGHT_OF_A_TAG * cross_entropy(scores, tag, reduction="sum")

    def _read(self, windows: Sequence[list[int]]) -> tuple[torch.Tensor, torch.Tensor]:
        """Their vectors, as the `Encoder` that serves computes them, and their last states."""
        width, padding = max(map(len, windows)), self.model.config.pad_token_id or 0
        ids = self._tensor([window + [padding] * (width - len(window)) for window in windows])
        lengths = self._tensor([[len(window)] for window in windows])
        mask = torch.arange(width, device=self._device) < lengths
        with torch.autocast(self._device, self._precision, enabled=self._precision != torch.float32):
            states = self.model(input_ids=ids, attention_mask=mask).last_hidden_state.float()
        pooled = states[:, 0] if self._pipeline.pooling == "first" else (states * mask[..., None]).sum(dim=1) / lengths
        for weight, bias, tanh in self._pipeline.dense:
            pooled = pooled @ self._tensor(weight.T) + self._tensor(bias)
            pooled = pooled.tanh() if tanh else pooled
        return normalize(pooled), states

    def _tensor(self, data: object) -> torch.Tensor:
        return torch.tensor(data, device=self._device)


def epochs_for(deep: Deep, examples: int) -> int:
    return max(deep.epochs, min(_MOST_EPOCHS, round(_LEAST_STEPS / math.ceil(examples / _BATCH))))


def _hardware() -> tuple[str, torch.dtype]:
    """16-bit arithmetic where the hardware has it. Emulated, it is far slower than 32."""
    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported() else torch.float32
    native = torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
    return "cpu", torch.bfloat16 if native else torch.float32


def _adapted_model(source: Source, deep: Deep, precision: torch.dtype) -> peft.PeftModel:
    base = transformers.AutoModel.from_pretrained(
        source.folder,
        local_files_only=True,
        use_safetensors=True,
        add_pooling_layer=False,
        # The frozen weights are cast once here, not at every step.
        dtype=precision,
        # On a processor, drawing dropout masks is a large part of a step, and fused attention is slow on short texts.
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
        attn_implementation="eager",
    )
    matrices = "all-linear" if deep.arguments else list(attention_names(source.json("config.json"))[:3])
    config = peft.LoraConfig(r=deep.rank, lora_alpha=_ALPHA_PER_RANK * deep.rank, target_modules=matrices)
    return peft.PeftModel(base, config)


def _batches(lengths: Sequence[int], chance: np.random.Generator) -> list[Array]:
    """Shuffled batches of texts of like length, so that little is padding."""
    order = np.argsort(np.array(lengths) + chance.random(len(lengths)))
    batches = [
        part
        for batch in np.array_split(order, math.ceil(len(order) / _BATCH))
        for part in np.array_split(batch, math.ceil(len(batch) * lengths[batch[-1]] / _MOST_TOKENS_IN_A_BATCH))
        if len(part)
    ]
    return [batches[at] for at in chance.permutation(len(batches))]


def _factors(model: peft.PeftModel, strength: float) -> Arrays:
    factors = {}
    for name, tensor in model.get_base_model().state_dict().items():
        matrix, _, part = name.partition(".lora_")
        if part.startswith("A"):
            factors[f"{matrix}.down"] = tensor.float().cpu().numpy()
        elif part.startswith("B"):
            factors[f"{matrix}.up"] = strength * _ALPHA_PER_RANK * tensor.float().cpu().numpy()
    return factors
