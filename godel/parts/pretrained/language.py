"""Whether an English encoder suits a corpus."""

import random
import re
from collections.abc import Sequence

from tokenizers import Tokenizer

from godel.runtime.route import NO_ROUTE
from godel.runtime.vocabulary import is_multilingual
from godel.store.tables.examples import Example

_TEXTS_SAMPLED, _CHARACTERS_READ = 500, 300
_FOREIGN_SHARE, _FOREIGN_TEXTS = 0.08, 3
_SHARE_OF_WHOLE_WORDS = 0.75
# In log-likelihood. Jargon, names and typos lean to some other language by less; a few words of one, by more.
_LEAD_OVER_ENGLISH = 12


def looks_english(examples: Sequence[Example], tokenizer: Tokenizer) -> bool:
    """Not if a part of the routes' examples is clearly in other languages.

    The identifier takes half a second to load, which an English encoder's `tokenizer` spares most English corpora.
    """
    texts = [example.text[:_CHARACTERS_READ] for example in examples if example.route != NO_ROUTE]
    texts = random.Random(0).sample(texts, min(len(texts), _TEXTS_SAMPLED))
    enough = max(_FOREIGN_SHARE * len(texts), min(_FOREIGN_TEXTS, len(texts) / 2))
    if not is_multilingual(tokenizer):
        texts = [text for text in texts if not _is_plain_english(text, tokenizer)]
    return not texts or len(texts) < enough or sum(map(_is_foreign, texts)) < enough


def _is_plain_english(text: str, tokenizer: Tokenizer) -> bool:
    """An English vocabulary holds most English words whole."""
    words = re.findall(r"[^\W\d_]+", text.lower())
    whole = [word for word in words if word.isascii() and len(tokenizer.encode(word, add_special_tokens=False)) == 1]
    return sum(map(len, whole)) >= _SHARE_OF_WHOLE_WORDS * sum(map(len, words))


def _is_foreign(text: str) -> bool:
    import py3langid

    ranking = py3langid.rank(text)
    return bool(ranking[0][1] - dict(ranking)["en"] > _LEAD_OVER_ENGLISH)
