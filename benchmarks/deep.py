"""Deep training beside a plain transformers + peft loop, and beside SetFit.

SetFit runs in the environment that `peers.py` describes.
"""

import json
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from common import Rows, godel, main, peer, percent, read, report, workspace

from godel.cpus import available_cpus
from godel.night.day_crew import DayCrew
from godel.parts.deep import Course, Deep
from godel.parts.pretrained.source import DEFAULT_ENCODER, find_source
from godel.runtime.model import Model
from godel.runtime.terms import Terms
from godel.runtime.weigh import weigh
from godel.settings import Settings
from godel.store import Store
from godel.store.tables.routes import all_routes

DEEP = Deep(rank=16, learning_rate=2e-3, epochs=2, search=1)


def _columns(rows: Rows) -> np.ndarray:
    return np.unique([label for _, label in rows], return_inverse=True)[1]


def _godel_rate(rows: Rows) -> float:
    from godel.parts.lora import epochs_for, train_lora

    texts, frozen = [text for text, _ in rows], np.random.default_rng(0).normal(size=(len(rows), 384))
    start = time.perf_counter()
    train_lora(find_source(DEFAULT_ENCODER), DEEP, Course(texts, _columns(rows)), frozen)
    return epochs_for(DEEP, len(rows)) * len(rows) / (time.perf_counter() - start)


def _plain_rate(rows: Rows, like_length: bool) -> float:
    """The libraries' defaults, on every core, under bf16 autocast."""
    import peft
    import torch
    import transformers

    folder = find_source(DEFAULT_ENCODER).folder
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    config = peft.LoraConfig(r=DEEP.rank, lora_alpha=2 * DEEP.rank, target_modules=["query", "key", "value"])
    model = peft.get_peft_model(transformers.AutoModel.from_pretrained(folder), config).train()
    head, columns = torch.nn.Linear(384, len(set(_columns(rows)))), torch.tensor(_columns(rows))
    optimiser = torch.optim.AdamW([*head.parameters(), *(p for p in model.parameters() if p.requires_grad)])
    lengths = [len(tokenizer(text).input_ids) for text, _ in rows]
    order = np.argsort(lengths) if like_length else np.random.default_rng(0).permutation(len(rows))
    start = time.perf_counter()
    for batch in np.array_split(order, len(rows) // 32):
        inputs = tokenizer([rows[row][0] for row in batch], padding=True, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            pooled = (model(**inputs).last_hidden_state * inputs.attention_mask[..., None]).mean(dim=1)
        torch.nn.functional.cross_entropy(head(pooled.float()), columns[batch]).backward()
        optimiser.step()
        optimiser.zero_grad()
    return len(rows) / (time.perf_counter() - start)


def rate(data: Path) -> None:
    """Examples a second on the whole machine. godel trains a fold on each core, as a night does."""
    rows, cpus = read(data / "clinc150/train.csv")[::4], available_cpus()
    with ProcessPoolExecutor(cpus, get_context("spawn")) as pool:
        ours = sum(pool.map(_godel_rate, [rows] * cpus))
    shuffled, like_length = (round(_plain_rate(rows, like)) for like in (False, True))
    report("rate", godel=round(ours), plain=shuffled, plain_with_batches_of_like_length=like_length)


def trial(data: Path) -> None:
    """A night up to the end of its first deep trial: Ray, five folds, the final fit and the judges."""
    train, test = data / "banking77/train_10.csv", read(data / "banking77/test.csv")
    with workspace() as home, workspace() as twin:
        godel(home, "init", train), godel(twin, "init", train)
        command, start = (
            [sys.executable, "-m", "godel", "--home", home, "night", "--now", "--axis", "deep"],
            time.time(),
        )
        with subprocess.Popen([*command, "--json"], stdout=subprocess.PIPE) as night:
            line = json.loads(night.stdout.readline())
            seconds = time.time() - start
            night.send_signal(2)
        # A refused candidate is not kept, so the same one is built again to be scored.
        with Store(twin) as store:
            crew = DayCrew(store, Settings())
            built = crew.propose(crew.plan("deep").turn)
            model = Model(built.variant, lambda digest: built.artefacts.get(digest) or store.artefacts.get(digest))
            routes = all_routes(store.db)
    texts = [text for text, _ in test]
    best = weigh(model, Terms(routes), texts, model.encode(texts, available_cpus())).answers.best.tolist()
    right = percent(routes[route].name == label for route, (_, label) in zip(best, test, strict=True))
    same = built.variant.digest.startswith(line["variant"])
    report("deep trial", seconds=round(seconds), accuracy=right, outcome=line["outcome"], same_candidate=same)


def setfit(data: Path) -> None:
    corpus = data / "banking77"
    report("setfit", **peer("setfit_training", corpus / "train_10.csv", corpus / "test.csv"))


if __name__ == "__main__":
    main(rate, trial, setfit)
