"""Which languages an encoder was made for, as its vocabulary shows."""

from tokenizers import Tokenizer

# Model-written. A vocabulary holds the everyday words of its own languages whole, and splits those of others.
_ENGLISH = "because already should without tomorrow always"
_OTHERS = (
    "nicht werden heute immer schon zwischen",
    "toujours aussi depuis beaucoup comme faire",
    "siempre porque ahora puede cuando tiene",
    "sempre depois quando muito agora ainda",
    "questo anche ancora essere molto sono",
    "niet altijd omdat worden hebben tussen",
    "только всегда потому сейчас когда можно",
    "请 开 关 灯 这 们",
    "ください でしょう ところ すべて という そして",
    "그리고 하지만 때문에 모든 함께 대한",
    "الذي هذا كان بعد بين حتى",
)


def is_multilingual(tokenizer: Tokenizer) -> bool:
    """False only for an encoder that reads English and nothing else."""
    return not _holds(tokenizer, _ENGLISH) or any(_holds(tokenizer, words) for words in _OTHERS)


def is_whole(tokenizer: Tokenizer, word: str) -> bool:
    ids = tokenizer.encode(f" {word}", add_special_tokens=False).ids
    return any(tokenizer.decode([id]).strip() == word for id in ids)


def _holds(tokenizer: Tokenizer, words: str) -> bool:
    return sum(is_whole(tokenizer, word) for word in words.split()) >= 4
