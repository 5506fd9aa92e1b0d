"""A BERT of one narrow layer with seeded weights, for tests that need hundreds of fits and no understanding."""

import json
import string

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from tests.helpers import SMALL

_WIDTH = 32


def tiny_encoder(folder):
    folder.mkdir(parents=True)
    letters = string.ascii_lowercase + string.digits
    words = sorted({word for text, _ in SMALL for word in text.lower().split()})
    pieces = dict.fromkeys(["[UNK]", *letters, *(f"##{letter}" for letter in letters), *words])
    tokenizer = Tokenizer(models.WordPiece({piece: at for at, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))

    chance, layer = np.random.default_rng(0), "encoder.layer.0"
    weights = {
        "embeddings.word_embeddings.weight": chance.normal(size=(len(pieces), _WIDTH)),
        "embeddings.position_embeddings.weight": chance.normal(size=(128, _WIDTH)) / 20,
        "embeddings.token_type_embeddings.weight": np.zeros((2, _WIDTH)),
    }
    attention = [f"attention.self.{part}" for part in ("query", "key", "value")]
    for name in (*attention, "attention.output.dense", "intermediate.dense", "output.dense"):
        weights[f"{layer}.{name}.weight"] = chance.normal(size=(_WIDTH, _WIDTH)) / 20
        weights[f"{layer}.{name}.bias"] = np.zeros(_WIDTH)
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"] = np.ones(_WIDTH), np.zeros(_WIDTH)
    save_file({name: array.astype(np.float32) for name, array in weights.items()}, folder / "model.safetensors")
    sizes = {"hidden_size": _WIDTH, "intermediate_size": _WIDTH, "vocab_size": len(pieces)}
    shape = {"num_hidden_layers": 1, "num_attention_heads": 2, "max_position_embeddings": 128}
    (folder / "config.json").write_text(json.dumps({"model_type": "bert", **sizes, **shape}))
    return str(folder)
