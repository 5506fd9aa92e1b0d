"""What a model's own files say is done before and after its transformer. What godel cannot do raises ValueError."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from safetensors.numpy import load_file

from godel.parts.pretrained.source import Source
from godel.runtime.dense import Dense
from godel.runtime.windows import MAX_TOKENS, Windows

Pooling = Literal["mean", "first"]

_POOLINGS: dict[str, Pooling] = {"mean": "mean", "mean_tokens": "mean", "cls": "first", "cls_token": "first"}
_ORDER = re.compile(r"Transformer( Pooling)?( Dense| Dropout)*( Normalize)?")
_E5 = re.compile(r"\be5-(small|base|large)(?!.*instruct)", re.IGNORECASE)


@dataclass(frozen=True)
class Pipeline:
    tokenizer: bytes
    prefix: str | None
    window: int
    pooling: Pooling
    dense: list[Dense]

    def windows(self) -> Windows:
        return Windows(self.tokenizer, self.prefix, self.window)


def pipeline_of(source: Source) -> Pipeline:
    modules = [(one["type"].rpartition(".")[2], one["path"]) for one in source.json("modules.json")]
    if modules and not _ORDER.fullmatch(kinds := " ".join(kind for kind, _ in modules)):
        raise ValueError(f"its modules are {kinds}, and godel runs Transformer, Pooling, Dense and Normalize, in order")
    if source.json("config_sentence_transformers.json").get("truncate_dim"):
        raise ValueError("it sets truncate_dim, and godel does not shorten vectors")
    pooling, prefix = source.json(f"{dict(modules).get('Pooling', '1_Pooling')}/config.json"), _prefix(source)
    if prefix and not pooling.get("include_prompt", True):
        raise ValueError("it leaves its prompt out of the pooling, and godel does not")
    dense = [_dense(source, folder) for kind, folder in modules if kind == "Dense"]
    return Pipeline(_tokenizer(source), prefix, _window(source), _pooling(pooling), dense)


def _tokenizer(source: Source) -> bytes:
    if not source.json("sentence_bert_config.json").get("do_lower_case"):
        return (source.folder / "tokenizer.json").read_bytes()
    definition = source.json("tokenizer.json")
    steps = list(filter(None, [{"type": "Lowercase"}, definition.get("normalizer")]))
    return json.dumps(definition | {"normalizer": {"type": "Sequence", "normalizers": steps}}).encode()


def _prefix(source: Source) -> str | None:
    """Examples and requests are alike, so a prompt for queries is used only where no text goes without one."""
    config = source.json("config_sentence_transformers.json")
    prompts: dict[str, str] = {name.lower(): prompt for name, prompt in (config.get("prompts") or {}).items()}
    if default := config.get("default_prompt_name"):
        return prompts[default.lower()] or None
    if prompt := prompts.get("classification"):
        return prompt
    if prompts.get("query") and (prompts.get("document") or prompts.get("passage")):
        return prompts["query"]
    # E5 says so in its card alone, which an export may lack.
    card = source.folder / "README.md"
    says_so = card.is_file() and b'should start with "query: "' in card.read_bytes()
    return "query: " if says_so or _E5.search(Path(source.name).name) else None


def _window(source: Source) -> int:
    config = source.json("config.json")
    # All but BERT begin to count positions after their padding.
    unused = config.get("pad_token_id", 1) + 1 if config.get("model_type") in ("roberta", "xlm-roberta", "mpnet") else 0
    positions = config.get("max_position_embeddings", MAX_TOKENS + unused) - unused
    declared = source.json("sentence_bert_config.json").get("max_seq_length")
    declared = declared or source.json("tokenizer_config.json").get("model_max_length")
    return int(min(MAX_TOKENS, positions, declared or MAX_TOKENS))


def _pooling(config: dict[str, Any]) -> Pooling:
    named = config.get("pooling_mode")
    flagged = [key.removeprefix("pooling_mode_") for key in config if key.startswith("pooling_mode_") and config[key]]
    modes = ([named] if isinstance(named, str) else named) or flagged or ["mean"]
    if len(modes) > 1 or modes[0] not in _POOLINGS:
        raise ValueError(f"it pools by {' and '.join(modes)}, and godel only by the mean or the first token")
    return _POOLINGS[modes[0]]


def _dense(source: Source, folder: str) -> Dense:
    config, file = source.json(f"{folder}/config.json"), source.folder / folder / "model.safetensors"
    activation = (config.get("activation_function", "Tanh") or "Identity").rpartition(".")[2]
    if activation not in ("Tanh", "Identity"):
        raise ValueError(f"its module {folder} ends in {activation}, and godel only in Tanh or nothing")
    if config.get("use_residual") or config.get("module_input_name", "sentence_embedding") != "sentence_embedding":
        raise ValueError(f"its module {folder} is no plain layer on the pooled vector")
    if not file.is_file():
        raise ValueError(f"its module {folder} has no model.safetensors, and godel loads no pickles")
    weights = {name: array.astype(np.float32) for name, array in load_file(file).items()}
    weight = weights["linear.weight"]
    return Dense(weight, weights.get("linear.bias", np.zeros(len(weight), np.float32)), activation == "Tanh")
