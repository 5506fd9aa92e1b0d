"""Training low-rank adapters inside an encoder. The only importer of torch."""

import math
import os
import random
import threading
from collections.abc import Iterator, Sequence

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

from godel.arrays import Array, Arrays, unit
from godel.parts.deep import Deep
from godel.parts.pretrained.graph import attention_names
from godel.parts.pretrained.pipeline import Pipeline, pipeline_of
from godel.parts.pretrained.source import Source
from godel.runtime.windows import MAX_TOKENS

_BATCH = 32
_MOST_TOKENS_IN_A_BATCH = 1400  # Bounds memory when texts are long.
_MOST_WINDOWS = _MOST_TOKENS_IN_A_BATCH // MAX_TOKENS
_LEAST_STEPS, _MOST_EPOCHS = 150, 10
_ALPHA_PER_RANK = 2
# Part of the way to the trained weights fixes nearly as many requests as all of it, and breaks far fewer.
_STRENGTH_SERVED = 0.6
_HEAD_SCALE = 16
_LABEL_SMOOTHING = 0.1
_SEEDED = threading.Lock()  # torch has one generator for all threads.


def train_lora(source: Source, deep: Deep, texts: Sequence[str], columns: Array, frozen: Array) -> Arrays:
    """`NAME.down` and `NAME.up` for each adapted matrix, which becomes W + up @ down.

    `frozen` holds the texts' vectors under the encoder as it was. The cosine head starts at their means by route.
    """
    torch.set_num_threads(1)  # Folds run side by side, which wastes less than sharing one between CPUs.
    device, precision = _hardware()
    with _SEEDED:
        torch.manual_seed(0)
        model = _adapted_model(source, deep, precision).to(device)
    means = np.zeros((columns.max() + 1, frozen.shape[1]), dtype=np.float32)
    np.add.at(means, columns, frozen)
    head = torch.nn.Parameter(torch.tensor(unit(means), device=device))
    trained = [head, *(parameter for parameter in model.parameters() if parameter.requires_grad)]

    pipeline = pipeline_of(source)
    windows = list(map(pipeline.windows().of, texts))
    batches = list(_batches([sum(map(len, of_text)) for of_text in windows], epochs_for(deep, len(texts))))
    optimiser = torch.optim.AdamW(trained, deep.learning_rate, fused=True)
    warm_up = max(1, len(batches) // 10)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warm_up, 1) * (1 - step / len(batches))
    )
    chance = random.Random(0)
    for rows in batches:
        # A sample of a very long text's windows stands for them all, which bounds memory.
        by_text = [chance.sample(windows[row], min(len(windows[row]), _MOST_WINDOWS)) for row in rows]
        vectors = _vectors(model, pipeline, [window for of_text in by_text for window in of_text], device, precision)
        pooled = torch.stack([part.sum(dim=0) for part in vectors.split(list(map(len, by_text)))])
        logits = _HEAD_SCALE * torch.nn.functional.normalize(pooled) @ torch.nn.functional.normalize(head).T
        loss = torch.nn.functional.cross_entropy(
            logits, torch.tensor(columns[rows], device=device), label_smoothing=_LABEL_SMOOTHING, reduction="sum"
        )
        torch.autograd.backward(loss / _BATCH)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    return _factors(model)


def _vectors(
    model: peft.PeftModel, pipeline: Pipeline, windows: Sequence[list[int]], device: str, precision: torch.dtype
) -> torch.Tensor:
    """As the `Encoder` that serves computes them."""
    width, padding = max(map(len, windows)), model.config.pad_token_id or 0
    ids = torch.tensor([window + [padding] * (width - len(window)) for window in windows], device=device)
    lengths = torch.tensor([[len(window)] for window in windows], device=device)
    mask = torch.arange(width, device=device) < lengths
    with torch.autocast(device, precision, enabled=precision != torch.float32):
        states = model(input_ids=ids, attention_mask=mask).last_hidden_state.float()
    pooled = states[:, 0] if pipeline.pooling == "first" else (states * mask[..., None]).sum(dim=1) / lengths
    for weight, bias, tanh in pipeline.dense:
        pooled = pooled @ torch.tensor(weight.T, device=device) + torch.tensor(bias, device=device)
        pooled = pooled.tanh() if tanh else pooled
    return torch.nn.functional.normalize(pooled)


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
    matrices = list(attention_names(source.json("config.json"))[:3])
    config = peft.LoraConfig(r=deep.rank, lora_alpha=_ALPHA_PER_RANK * deep.rank, target_modules=matrices)
    return peft.PeftModel(base, config)


def _batches(lengths: Sequence[int], epochs: int) -> Iterator[Array]:
    """Shuffled batches of texts of like length, so that little is padding."""
    chance = np.random.default_rng(0)
    for _ in range(epochs):
        order = np.argsort(np.array(lengths) + chance.random(len(lengths)))
        batches = [
            part
            for batch in np.array_split(order, math.ceil(len(order) / _BATCH))
            for part in np.array_split(batch, math.ceil(len(batch) * lengths[batch[-1]] / _MOST_TOKENS_IN_A_BATCH))
            if len(part)
        ]
        yield from (batches[at] for at in chance.permutation(len(batches)))


def _factors(model: peft.PeftModel) -> Arrays:
    factors = {}
    for name, tensor in model.get_base_model().state_dict().items():
        matrix, _, part = name.partition(".lora_")
        if part.startswith("A"):
            factors[f"{matrix}.down"] = tensor.float().cpu().numpy()
        elif part.startswith("B"):
            factors[f"{matrix}.up"] = _STRENGTH_SERVED * _ALPHA_PER_RANK * tensor.float().cpu().numpy()
    return factors
