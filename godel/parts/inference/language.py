"""The language in which a corpus says its numbers and dates."""

from collections import Counter
from collections.abc import Sequence

from godel.runtime.arguments.parsers.languages import Language, language_of
from godel.runtime.language import lead_over_english

_TEXTS_SAMPLED, _CHARACTERS_READ = 200, 200
_ONLY_ENGLISH = frozenset(
    ["the", "my", "and", "for", "with", "please", "what", "this", "from", "you", "at", "off", "it"]
)
_SHARE_IN_ENGLISH = 0.3
_LEAD_OVER_ENGLISH = 12  # In log-likelihood. A few terse English requests lean elsewhere by less.


def corpus_language(texts: Sequence[str]) -> Language:
    sample = texts[:: max(len(texts) // _TEXTS_SAMPLED, 1)]
    # This spares most English corpora the identifier's half second.
    if sum(not _ONLY_ENGLISH.isdisjoint(text.lower().split()) for text in sample) >= _SHARE_IN_ENGLISH * len(sample):
        return language_of("en")
    return language_of(_identified(tuple(text[:_CHARACTERS_READ] for text in sample)))


def _identified(texts: tuple[str, ...]) -> str:
    """Of most of them. One request is too short to tell by, so they are read in batches."""
    import py3langid

    batches = (" ".join(texts[start : start + 20]) for start in range(0, len(texts), 20))
    codes = (py3langid.classify(one)[0] if lead_over_english(one) > _LEAD_OVER_ENGLISH else "en" for one in batches)
    code: str = Counter(codes).most_common(1)[0][0]
    return {"no": "nb", "wuu": "zh", "yue": "zh", "pcm": "en"}.get(code, code)
