"""The network that ships, and its export."""

from collections import defaultdict
from random import Random

import numpy as np
import torch
from lemminflect import getAllInflections, getAllLemmas
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from godel.runtime.mood import UNKNOWN, Mood, token_ids, unknown_id

_WORD_SIZE, _STATE_SIZE = 64, 96
_WORDS_WITH_OWN_VECTOR = 600
_TAGS = ("VB", "VBD", "VBN", "VBG", "VBZ", "NN", "NNS", "JJ", "JJR", "RB")


def _grammar(word: str) -> list[bool]:
    forms = [getAllInflections(lemma, kind) for kind, lemmas in getAllLemmas(word).items() for lemma in lemmas]
    tags = [any(word in one.get(tag, ()) for one in forms) for tag in _TAGS]
    return tags + [unknown_id(word) == id for id in range(len(UNKNOWN))]


class Student(nn.Module):
    """Words come most common first. All but those are known only by their vector, so that rare ones work too."""

    def __init__(self, words: list[str], vectors: torch.Tensor) -> None:
        super().__init__()
        self.words = [*UNKNOWN, *words]
        known = torch.hstack([8 * vectors, 1.5 * torch.tensor([_grammar(word) for word in words])])
        self.known = torch.vstack([torch.zeros(len(UNKNOWN), known.shape[1]), known])
        self.project = nn.Sequential(nn.Dropout(0.1), nn.Linear(known.shape[1], _WORD_SIZE))
        self.own = nn.Embedding(_WORDS_WITH_OWN_VECTOR + 1, _WORD_SIZE, padding_idx=-1)
        self.own.weight.data *= 0.1
        self.gru = nn.GRU(_WORD_SIZE, _STATE_SIZE, bidirectional=True, batch_first=True)
        self.drop, self.head = nn.Dropout(0.15), nn.Linear(2 * _STATE_SIZE, len(Mood))

    def embed(self, ids: torch.Tensor) -> torch.Tensor:
        words, places = ids.unique(return_inverse=True)
        return (self.project(self.known[words]) + self.own(words.clamp(max=_WORDS_WITH_OWN_VECTOR)))[places]

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return self.head(self.drop(self.gru(self.drop(self.embed(ids)))[0].amax(1)))

    def learn(self, texts: list[str], chances: torch.Tensor, epochs: int, chance: Random) -> None:
        vocabulary, by_length = {word: id for id, word in enumerate(self.words)}, defaultdict(list)
        rows = [token_ids(text, vocabulary) for text in texts]
        for at, ids in enumerate(rows):
            by_length[len(ids)].append(at)
        batches = []
        for _ in range(epochs):
            shuffled = [chance.sample(alike, len(alike)) for alike in by_length.values() if len(alike) >= 64]
            epoch = [alike[start : start + 256] for alike in shuffled for start in range(0, len(alike), 256)]
            batches += chance.sample(epoch, len(epoch))
        unknown = torch.tensor([unknown_id(word) for word in self.words])
        optimiser = torch.optim.AdamW(self.parameters(), weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, len(batches), pct_start=0.1)
        for batch in batches:
            ids = torch.tensor([rows[at] for at in batch])
            ids = torch.where(torch.rand(ids.shape) < torch.where(ids > 200, 0.06, 0.003), unknown[ids], ids)
            optimiser.zero_grad()
            (nn.functional.cross_entropy(self(ids), chances[batch], reduction="sum") / 256).backward()
            nn.utils.clip_grad_norm_(self.parameters(), 1)
            optimiser.step()
            schedule.step()
        self.eval()

    @torch.no_grad()
    def export(self) -> bytes:
        table = self.embed(torch.arange(len(self.words))).numpy()
        scales = np.abs(table).max(axis=0) / 127

        def gates(name: str) -> np.ndarray:
            """For both directions. ONNX has the first two gates the other way round."""
            both = torch.stack([getattr(self.gru, f"{name}_l0{way}") for way in ("", "_reverse")])
            reset, update, new = both.chunk(3, dim=1)
            return torch.cat([update, reset, new], dim=1).numpy()

        constants = {
            "table": np.rint(table / scales).astype(np.int8),
            "input_weights": gates("weight_ih") * scales,
            "state_weights": gates("weight_hh"),
            "biases": np.hstack([gates("bias_ih"), gates("bias_hh")]),
            "head": self.head.weight.numpy(),
            "head_bias": self.head.bias.numpy(),
            "row": np.array([1, -1]),
        }
        gru = {"hidden_size": _STATE_SIZE, "direction": "bidirectional", "linear_before_reset": 1}
        nodes = [
            helper.make_node("Gather", ["table", "ids"], ["rounded"]),
            helper.make_node("Cast", ["rounded"], ["words"], to=TensorProto.FLOAT),
            helper.make_node("GRU", ["words", "input_weights", "state_weights", "biases"], ["states"], **gru),
            helper.make_node("ReduceMax", ["states"], ["pooled"], axes=[0]),
            helper.make_node("Reshape", ["pooled", "row"], ["features"]),
            helper.make_node("Gemm", ["features", "head", "head_bias"], ["logits"], transB=1),
            helper.make_node("LogSoftmax", ["logits"], ["moods"]),
            helper.make_node("Concat", ["moods", "features"], ["reading"], axis=1),
        ]
        graph = helper.make_graph(
            nodes,
            "mood",
            [helper.make_tensor_value_info("ids", TensorProto.INT64, ["tokens", 1])],
            [helper.make_tensor_value_info("reading", TensorProto.FLOAT, None)],
            [numpy_helper.from_array(array, name) for name, array in constants.items()],
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
        helper.set_model_props(model, {"vocabulary": " ".join(self.words)})
        return model.SerializeToString()
