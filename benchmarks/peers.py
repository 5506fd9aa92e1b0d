"""The peers, on all-MiniLM-L6-v2: `python peers.py CHECK ARGUMENT...`. Prints one line of JSON.

It needs an environment of its own, whose Python is named in PEER_PYTHON, with
`pip install 'semantic-router>=1' fastembed setfit scikit-learn`, and not godel. `diet` needs another, with
Python 3.10 and `pip install rasa`.
"""

import csv
import json
import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ |= {"HF_HUB_DISABLE_TELEMETRY": "1", "ORT_DISABLE_TELEMETRY": "1", "RASA_TELEMETRY_ENABLED": "false"}

MODEL, EXPORT = "sentence-transformers/all-MiniLM-L6-v2", "Xenova/all-MiniLM-L6-v2"
Figures = dict[str, float]


def _read(file: str) -> tuple[list[str], list[str]]:
    with Path(file).open(encoding="utf-8", newline="") as opened:
        rows = list(csv.DictReader(opened))
    return [row["text"] for row in rows], [row["label"] for row in rows]


def _one_at_a_time(answer: Callable[[str], object], test: str) -> Figures:
    times = []
    for text in _read(test)[0][::9]:
        start = time.perf_counter()
        answer(text)
        times.append(1000 * (time.perf_counter() - start))
    return {"median_ms": round(statistics.median(times), 2), "p99_ms": round(statistics.quantiles(times, n=100)[98], 2)}


def _right(predictions: Any, labels: list[str]) -> float:
    return round(100 * statistics.fmean(given == label for given, label in zip(predictions, labels, strict=True)), 2)


def _offer_the_export_to_fastembed() -> None:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    TextEmbedding.add_custom_model(EXPORT, PoolingType.MEAN, True, ModelSource(hf=EXPORT), 384)


def semantic_router(encoder: str, train: str, test: str, saved: str) -> Figures:
    from semantic_router import IndexedRouter, Route, encoders

    utterances = defaultdict(list)
    for text, label in zip(*_read(train), strict=True):
        utterances[label].append(text)
    if encoder == "fastembed":
        _offer_the_export_to_fastembed()
    built = (
        encoders.FastEmbedEncoder(name=EXPORT) if encoder == "fastembed" else encoders.HuggingFaceEncoder(name=MODEL)
    )
    router = IndexedRouter(built, [Route(name=name, utterances=texts) for name, texts in utterances.items()])
    router.to_json(saved)
    return _one_at_a_time(router, test)


def saved_semantic_router(saved: str, text: str) -> dict[str, str]:
    from semantic_router import load_router

    _offer_the_export_to_fastembed()
    return {"route": load_router(saved)(text).name}


def setfit_request(train: str, test: str) -> Figures:
    """Only the head is fitted, since training the body does not change what a request costs."""
    from setfit import SetFitModel

    model = SetFitModel.from_pretrained(MODEL)
    model.fit(*_read(train), num_epochs=1)
    return _one_at_a_time(model.predict, test)


def setfit_training(train: str, test: str) -> Figures:
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    model, rows = SetFitModel.from_pretrained(MODEL), dict(zip(("text", "label"), _read(train), strict=True))
    with tempfile.TemporaryDirectory() as scratch:
        arguments = TrainingArguments(
            output_dir=scratch, num_iterations=20, save_strategy="no", report_to="none", show_progress_bar=False
        )
        start = time.perf_counter()
        Trainer(model=model, args=arguments, train_dataset=Dataset.from_dict(rows)).train()
        seconds = time.perf_counter() - start
    texts, labels = _read(test)
    return {"seconds": round(seconds), "accuracy": _right(model.predict(texts), labels)}


def diet(train: str, test: str) -> Figures:
    """Rasa's usual pipeline for one epoch, since more do not change what a request costs."""
    import asyncio

    from rasa.core.agent import Agent
    from rasa.model_training import train_nlu

    grams = {"name": "CountVectorsFeaturizer", "analyzer": "char_wb", "min_ngram": 1, "max_ngram": 4}
    names = ("WhitespaceTokenizer", "RegexFeaturizer", "LexicalSyntacticFeaturizer", "CountVectorsFeaturizer")
    pipeline = [*({"name": name} for name in names), grams, {"name": "DIETClassifier", "epochs": 1}]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)  # Rasa keeps a cache where it runs.
        Path("config.yml").write_text(json.dumps({"recipe": "default.v1", "language": "en", "pipeline": pipeline}))
        agent, loop = Agent.load(train_nlu("config.yml", train, scratch)), asyncio.new_event_loop()
        return _one_at_a_time(lambda text: loop.run_until_complete(agent.parse_message(text)), test)


def plain(train: str, test: str) -> Figures:
    """ONNX Runtime in fp32, on every core, in batches of 32 of like length; then scikit-learn."""
    import numpy as np
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from sklearn.linear_model import LogisticRegression
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(EXPORT, "tokenizer.json"))
    tokenizer.enable_padding()
    session = onnxruntime.InferenceSession(hf_hub_download(EXPORT, "onnx/model.onnx"))

    def encode(texts: list[str]) -> Any:
        order, vectors = np.argsort([len(text) for text in texts]), np.empty((len(texts), 384), dtype=np.float32)
        for start in range(0, len(texts), 32):
            batch = tokenizer.encode_batch([texts[row] for row in order[start : start + 32]])
            ids, mask = np.array([text.ids for text in batch]), np.array([text.attention_mask for text in batch])
            states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
            vectors[order[start : start + 32]] = (states * mask[..., None]).sum(axis=1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    (known, routes), (texts, labels) = _read(train), _read(test)
    probe, start = LogisticRegression(C=30, max_iter=300).fit(encode(known), routes), time.perf_counter()
    predictions = probe.predict(encode(texts))
    many = {"many_per_s": round(len(texts) / (time.perf_counter() - start)), "accuracy": _right(predictions, labels)}
    return many | _one_at_a_time(lambda text: probe.predict(encode([text])), test)


if __name__ == "__main__":
    checks = (semantic_router, saved_semantic_router, setfit_request, setfit_training, diet, plain)
    print(json.dumps({check.__name__: check for check in checks}[sys.argv[1]](*sys.argv[2:])))
