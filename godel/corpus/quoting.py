"""Finding a text, and what only it had, however a tool or a program spells them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from godel.escapes import Span, in_any_spelling
from godel.masking import FORGOTTEN, replaced
from godel.sandbox.cues import words
from godel.sandbox.program import Program
from godel.texts import tidy

_BETWEEN_WORDS = r"[\W_]{0,20}?"
_START, _END = r"(?<![a-z0-9])", r"(?![a-z0-9])"
_ACCENT = re.compile(r"[\u0300-\u036f]")
_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])")
_INSIDE_A_WORD = re.compile(r"(?<=[A-Za-z0-9])(?=[A-Za-z0-9])")
# The longer a word, the less likely it is to be part of another by chance.
_SHORTEST_WORD, _SHORTEST_AT_A_JOINT, _SHORTEST_ANYWHERE, _LONGEST_ORDINARY = 3, 4, 6, 30

_NUMBER = re.compile(r"\d(?:(?:[ ./\u00a0\u2010-\u2015-]?\(|\)[ -]?|[ .,/\u00a0\u2010-\u2015-])?\d)+")
# Where nothing shows the edges of a word, pieces of these lengths stand for words: Chinese, Japanese and Korean,
# the scripts of South-East Asia, and a number however it is grouped.
_RUNS = (
    (re.compile(r"[\u3400-\u9fff]+"), (2, 3)),
    (re.compile(r"[\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3]+"), (3,)),
    (re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]+"), (4, 5)),
    (_NUMBER, (7,)),
)


def only_in(text: str, others: str) -> tuple[set[str], set[str]]:
    """The words, and the pieces, that the others lack."""
    text, others = tidy(text), unicodedata.normalize("NFC", others)
    pieces = {piece for piece, _ in _pieces(text)}
    pieces -= {piece for piece, _ in _pieces(others)} if pieces else set()
    return _words(text) - _words(others), {piece for piece in pieces if not piece.isdigit() or len(set(piece)) > 2}


class Quotes:
    """Finds a phrase whatever the case, accents, spacing and punctuation, and words and pieces unless ordinary."""

    def __init__(
        self,
        phrase: Sequence[str],
        own_words: Iterable[str] = (),
        pieces: Iterable[str] = (),
        is_ordinary: Callable[[str], bool] = lambda _: False,
    ) -> None:
        phrase = [_folded(word) for word in phrase]
        self._phrase = re.compile(_pattern(phrase) if phrase else "(?!)")
        self._longest = max(phrase, key=len, default="")
        telling = (word for word in own_words if len(word) >= _SHORTEST_WORD and not is_ordinary(word))
        self._words = {word for word in map(_folded, telling) if not is_ordinary(word)}
        self._pieces = {piece for piece in pieces if not is_ordinary(piece)}
        self._is_ordinary = is_ordinary

    def are_in(self, text: str) -> bool:
        return any(in_any_spelling(text, self._spans))

    def are_in_program(self, program: Program) -> bool:
        given = program.model_dump(mode="json", include={"source", "description", "arguments", "contract"})
        return any(self.mask_json(value) != value for value in given.values())

    def mask(self, text: str) -> str:
        return replaced(text, in_any_spelling(text, self._spans), FORGOTTEN)

    def mask_json(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.mask(key): self.mask_json(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [self.mask_json(inner) for inner in value]
        is_text = isinstance(value, str | int) and not isinstance(value, bool)
        return self.mask(str(value)) if is_text and self.are_in(str(value)) else value

    def _spans(self, text: str) -> Iterator[Span]:
        if self._pieces:
            yield from (span for piece, span in _pieces(text) if piece in self._pieces)
        folded = _folded(text)
        phrases = [found.span() for found in self._phrase.finditer(folded)] if self._longest in folded else []
        present = [word for word in self._words if word in folded]
        if not (phrases or present):
            return
        place = range(len(text)) if text.isascii() else [at for at, one in enumerate(text) for _ in _folded(one)]
        yield from ((place[start], place[end - 1] + 1) for start, end in phrases)
        for word in present:
            for found in re.finditer(re.escape(word), folded):
                start, end = place[found.start()], place[found.end() - 1] + 1
                if not word.isascii() or self._stands_out(text, start, end):
                    yield start, end

    def _stands_out(self, text: str, start: int, end: int) -> bool:
        """`smyth` does in `JoSmyth`, and `brindlewick` in `jobrindlewick`. `tomorro` does not in `tomorrow`."""
        inside = [at for at in (start, end) if _INSIDE_A_WORD.match(text, at)]
        if not inside or (end - start >= _SHORTEST_AT_A_JOINT and all(_JOINT.match(text, at) for at in inside)):
            return True
        if end - start < _SHORTEST_ANYWHERE or text[start:end].isdigit():
            return False
        before = re.split(r"[\W_]", text[max(start - _LONGEST_ORDINARY, 0) : start])[-1]
        after = re.split(r"[\W_]", text[end : end + _LONGEST_ORDINARY])[0]
        return not self._is_ordinary(_folded(before + text[start:end] + after))


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", text.casefold()))


def _pattern(phrase: Sequence[str]) -> str:
    """A script without spaces has no edges between its words."""
    return _START * phrase[0].isascii() + _BETWEEN_WORDS.join(map(re.escape, phrase)) + _END * phrase[-1].isascii()


def _words(text: str) -> set[str]:
    """With the parts of `JoSmyth84`, and `1,250` as one."""
    text = text.replace("_", " ")
    parts = [*words(_JOINT.sub(" ", text)), *(re.sub(r"\D", "", number) for number in _NUMBER.findall(text))]
    return {*words(text), *(part for part in parts if len(part) >= _SHORTEST_AT_A_JOINT)}


def _pieces(text: str) -> Iterator[tuple[str, Span]]:
    for pattern, lengths in _RUNS:
        for run in pattern.finditer(text):
            places = [at for at in range(*run.span()) if pattern is not _NUMBER or text[at].isdigit()]
            letters = "".join(text[at] for at in places)
            for length in lengths:
                for at in range(len(letters) - length + 1):
                    yield letters[at : at + length], (places[at], places[at + length - 1] + 1)
