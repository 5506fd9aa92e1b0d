"""Whether a text is in English, for an encoder that reads nothing else."""

import re
from zlib import crc32

from tokenizers import Tokenizer

from godel.arrays import Arrays
from godel.sandbox.cues import words

CHARACTERS_READ = 300
_SHARE_OF_WHOLE_WORDS = 0.75
_LEAD_OF_A_FOREIGN_REQUEST = 10
_GIBBERISH = "zxx"


def is_plain_english(text: str, tokenizer: Tokenizer) -> bool:
    """An English vocabulary holds most English words whole. This spares most texts the identifier's half second."""
    found = re.findall(r"[^\W\d_]+", text.lower())
    whole = [word for word in found if word.isascii() and len(tokenizer.encode(word, add_special_tokens=False)) == 1]
    return sum(map(len, whole)) >= _SHARE_OF_WHOLE_WORDS * sum(map(len, found))


def lead_over_english(text: str) -> float:
    """Of the likeliest language, in log-likelihood. Gibberish has none."""
    import py3langid

    scores = dict(py3langid.rank(text))
    return float(max(scores.values()) - max(scores["en"], scores[_GIBBERISH]))


class EnglishOnly:
    """For a router whose examples and encoders are English."""

    def __init__(self, weights: Arrays, tokenizer: Tokenizer) -> None:
        self._known, self._tokenizer = set(weights["word.keys"].tolist()), tokenizer

    def cannot_read(self, text: str) -> bool:
        """A foreign name or title in an English request is no other language, and nor are the examples' own words."""
        text = text[:CHARACTERS_READ]
        found = [word for word in words(text) if word.isalpha()]
        if len(found) < 2 or 3 * sum(crc32(word.encode()) in self._known for word in found) > len(found):
            return False
        return not is_plain_english(text, self._tokenizer) and lead_over_english(text) > _LEAD_OF_A_FOREIGN_REQUEST
