"""Makes godel/runtime/mood.onnx, in half an hour: `python training/mood/train.py`, with the training extra.

The written lines cover few of the ways to say a thing. So a tuned encoder learns them first, and then labels many
altered sentences for the small network to learn from.
"""

import re
from collections import Counter
from random import Random

import torch
from sentences import sentence
from student import Student
from teacher import Teacher

from godel.runtime.mood import READER_FILE, Mood, tokens

_FOR_THE_TEACHER, _WRITTEN, _ALTERED, _EPOCHS = 90_000, 600_000, 400_000, 3
_COMMON_ENGLISH_WORDS, _NEIGHBOURS = 16_000, 20


def vocabulary(teacher: Teacher, texts: list[str]) -> tuple[list[str], torch.Tensor]:
    """The words of the texts, most common first, then other English ones; and their vectors."""
    pieces = teacher.tokenizer.get_vocab()
    english = [piece for piece in sorted(pieces, key=pieces.get) if piece.isalpha() and piece.isascii()]
    used = [word for word, _ in Counter(word for text in texts for word in tokens(text)).most_common()]
    words = [word for word in dict.fromkeys(used + english[:_COMMON_ENGLISH_WORDS]) if not word.isdigit()]
    spelt = {one.replace("'", ""): one for text in texts for one in re.findall(r"\w+'\w+", text.lower())}
    return words, teacher.word_vectors([word if word in pieces else spelt.get(word, word) for word in words])


def altered(neighbours: dict[str, list[str]], chance: Random) -> str:
    """A sentence with some words left out or changed for like ones, and perhaps the end of another."""
    words = sentence(chance)[0].lower().split()[:24]
    if chance.random() < 0.3:
        other = sentence(chance)[0].lower().split()[-12:]
        words = words[: chance.randint(1, len(words))] + other[chance.randrange(len(other)) :]
    share = chance.choice((0.15, 0.3, 0.45))
    words = [chance.choice(neighbours.get(word, [word])) if chance.random() < share else word for word in words]
    return " ".join(word for word in words if chance.random() > 0.05)


def neighbours_of(words: list[str], vectors: torch.Tensor) -> dict[str, list[str]]:
    nearest = torch.cat([(some @ vectors.T).topk(_NEIGHBOURS).indices for some in vectors.split(1000)])
    return {word: [words[at] for at in row] for word, row in zip(words, nearest.tolist(), strict=True)}


def main() -> None:
    chance = Random(0)
    torch.manual_seed(0)
    teacher, written = Teacher(), [sentence(chance) for _ in range(_WRITTEN)]
    teacher.learn(written[:_FOR_THE_TEACHER], chance)
    texts = [text for text, _ in written]
    words, vectors = vocabulary(teacher, texts)
    neighbours = neighbours_of(words, vectors)
    others = [altered(neighbours, chance) for _ in range(_ALTERED)]
    labels = torch.nn.functional.one_hot(torch.tensor([mood for _, mood in written]), len(Mood)) * 0.99 + 0.002
    student = Student(words, vectors)
    student.learn(texts + others, torch.cat([labels, teacher.label(others).softmax(1)]), _EPOCHS, chance)
    READER_FILE.write_bytes(student.export())


if __name__ == "__main__":
    main()
