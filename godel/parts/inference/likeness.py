"""What no value of a free-text argument is like, going by its examples."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from godel.runtime.arguments.known.lists import KnownValues, ValueList, list_for
from godel.runtime.arguments.marks import Annotation, Mark, mark_at
from godel.runtime.arguments.mentions.likeness import Trait, place_of, traits_of
from godel.runtime.arguments.parsers.languages import Language
from godel.runtime.arguments.schemas.signatures import Signature, word_number
from godel.runtime.arguments.words import key_of, words_of

_LEAST_EXAMPLES = 5
_SHARE_OF_CODES, _SHARE_OF_SENTENCES = 0.8, 0.5
_MOST_SEEN_ONCE, _SHARE_OF_OTHER_WORDS = 0.1, 1 / 3
_IN_A_CODE = re.compile(r"[\d./_@#:]")

Examples = Sequence[tuple[str, Annotation]]


def likenesses(examples: Examples, signature: Signature, known: KnownValues) -> Iterator[tuple[str, dict[str, Any]]]:
    """By argument, what `Parameter` goes by."""
    marked = defaultdict[str, list[tuple[str, Mark]]](list)
    for text, annotation in examples:
        for mark in annotation.marks:
            marked[mark.name].append((text, mark))
    others = _places_of_other_words(examples, signature.language)
    for name, own in marked.items():
        if signature.parameter(name).kind == "text":
            yield name, {"never": _never(own, list_for(known, name), signature.language)} | _shared_places(own, others)


def _never(marked: Sequence[tuple[str, Mark]], known: ValueList | None, language: Language) -> list[Trait]:
    values = [text[mark.start : mark.end] for text, mark in marked]
    seen = Counter(trait for text, mark in marked for trait in traits_of(text, mark, language))
    is_prose, are_enough = seen[Trait.SENTENCE] >= _SHARE_OF_SENTENCES * len(values), len(values) >= _LEAST_EXAMPLES
    has_pattern = known and known.patterns and all(map(known.fits_a_pattern, set(values)))
    # One-word cities say nothing against New York. One-word paths and ids do.
    are_codes = sum(bool(_IN_A_CODE.search(one)) for one in values) >= _SHARE_OF_CODES * len(values)
    applies = {
        Trait.ORNATE: not is_prose,  # A message keeps its question mark.
        Trait.PRONOUN: not is_prose,
        Trait.OFF_PATTERN: has_pattern,
        Trait.SENTENCE: are_enough,
        Trait.SPACED: are_enough and are_codes,
        Trait.LONG: are_enough and not is_prose,
    }
    return [trait for trait in Trait if not seen[trait] and applies.get(trait, True)]


def _places_of_other_words(examples: Examples, language: Language) -> Counter[int]:
    return Counter(
        place_of(text, start, end)
        for text, annotation in examples
        for key, start, end in zip(*words_of(text), strict=True)
        if key.isalpha() and key not in language.common and not mark_at(annotation.marks, start, end)
    )


def _shared_places(marked: Sequence[tuple[str, Mark]], others: Counter[int]) -> dict[str, list[int]]:
    """With "set the kitchen to" and "set the thermostat to", and rooms that keep recurring, "volume" is no room."""
    values = Counter(word_number(key_of(text[mark.start : mark.end])) for text, mark in marked)
    if sum(count == 1 for count in values.values()) > _MOST_SEEN_ONCE * len(marked):
        return {}
    places = Counter(place_of(text, mark.start, mark.end) for text, mark in marked)
    shared = sorted(one for one, own in places.items() if others[one] >= _SHARE_OF_OTHER_WORDS * (own + others[one]))
    return {"shared_places": shared, "usual_values": sorted(values)} if shared else {}
