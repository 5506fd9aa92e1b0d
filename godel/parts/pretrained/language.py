"""Whether an English encoder suits a corpus."""

import random
from collections.abc import Sequence

from tokenizers import Tokenizer

from godel.runtime.language import CHARACTERS_READ, is_plain_english, lead_over_english
from godel.runtime.route import NO_ROUTE
from godel.runtime.vocabulary import is_multilingual
from godel.store.tables.examples import Example

_TEXTS_SAMPLED = 500
_FOREIGN_SHARE, _FOREIGN_TEXTS = 0.08, 3
# In log-likelihood. Jargon, names and typos lean to some other language by less; a few words of one, by more.
_LEAD_OVER_ENGLISH = 12


def looks_english(examples: Sequence[Example], tokenizer: Tokenizer) -> bool:
    """Not if a part of the routes' examples is clearly in other languages.

    The identifier takes half a second to load, which an English encoder's `tokenizer` spares most English corpora.
    """
    texts = [example.text[:CHARACTERS_READ] for example in examples if example.route != NO_ROUTE]
    texts = random.Random(0).sample(texts, min(len(texts), _TEXTS_SAMPLED))
    enough = max(_FOREIGN_SHARE * len(texts), min(_FOREIGN_TEXTS, len(texts) / 2))
    if not is_multilingual(tokenizer):
        texts = [text for text in texts if not is_plain_english(text, tokenizer)]
    return not texts or len(texts) < enough or sum(lead_over_english(t) > _LEAD_OVER_ENGLISH for t in texts) < enough
