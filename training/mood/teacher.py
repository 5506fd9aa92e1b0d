"""The default encoder, tuned on the sentences. It is too slow to ship, but knows enough English to label new ones."""

from collections.abc import Sequence
from random import Random

import torch
from transformers import AutoModel, AutoTokenizer

from godel.parts.pretrained.source import DEFAULT_ENCODER, find_source
from godel.runtime.mood import Mood


class Teacher(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        folder = find_source(DEFAULT_ENCODER).folder
        self.tokenizer, self.encoder = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
        self.encoder.embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, len(Mood))

    def forward(self, texts: Sequence[str]) -> torch.Tensor:
        inputs = self.tokenizer(list(texts), padding=True, truncation=True, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            states = self.encoder(**inputs).last_hidden_state.float()
        mask = inputs["attention_mask"][..., None]
        return self.head((states * mask).sum(1) / mask.sum(1))

    def learn(self, rows: list[tuple[str, Mood]], chance: Random) -> None:
        batches = self._batches([text for text, _ in rows], 32)
        chance.shuffle(batches)
        groups = [{"params": part.parameters()} for part in (self.encoder.encoder, self.head)]
        optimiser = torch.optim.AdamW(groups, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, [2e-4, 3e-3], len(batches), pct_start=0.1)
        self.train()
        for batch in batches:
            texts, moods = zip(*(rows[at] for at in batch), strict=True)
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(self(texts), torch.tensor(moods), label_smoothing=0.01).backward()
            optimiser.step()
            schedule.step()
        self.eval()

    @torch.no_grad()
    def label(self, texts: list[str]) -> torch.Tensor:
        logits = torch.zeros(len(texts), len(Mood))
        with torch.autocast("cpu", torch.bfloat16):  # Casts the weights once.
            for batch in self._batches(texts, 128):
                logits[batch] = self([texts[at] for at in batch]).float()
        return logits

    def word_vectors(self, words: list[str]) -> torch.Tensor:
        table = self.encoder.embeddings.word_embeddings.weight
        vectors = torch.stack([table[ids].mean(0) for ids in self.tokenizer(words, add_special_tokens=False).input_ids])
        return torch.nn.functional.normalize(vectors - vectors.mean(0))

    def _batches(self, texts: list[str], size: int) -> list[list[int]]:
        lengths = [len(ids) for ids in self.tokenizer(texts).input_ids]
        order = sorted(range(len(texts)), key=lengths.__getitem__)
        return [order[start : start + size] for start in range(0, len(order), size)]
