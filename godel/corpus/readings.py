"""Which of the claims that give a text one label are examples.

A text may have several *readings*: "13" is a time when the time was asked for, and a number of people when that was.
"""

from itertools import groupby

from godel.store.tables.annotations import decode
from godel.store.tables.claims import Claim
from godel.store.tables.examples import Origin

_WEAKNESS: dict[str | None, int] = {Origin.DEFINITION: 1, Origin.SKILL: 1, Origin.CALL: 2}


def readings_of(claims: list[Claim]) -> list[Claim]:
    """`claims` are oldest first. Of those that say the same, the example is the first of those that say most for it."""
    plain = min(claims, key=_weakness)
    if not (annotated := [claim for claim in claims if claim.annotation]):
        return [plain]
    readings = [
        min((claim for claim in annotated if claim.annotation == annotation), key=_weakness)
        for annotation in dict.fromkeys(claim.annotation for claim in _last_word(annotated))
    ]
    # What an agent called with, say, does not take a user's row out of the scores.
    stays = not plain.annotation and not any(_is_lesson(one) or one.origin == plain.origin for one in readings)
    return [plain, *readings] if stays else readings


def _last_word(annotated: list[Claim]) -> list[Claim]:
    """For each thing that was asked: a lesson's, else those of the last import that brought news."""
    standing: list[Claim] = []
    last_said: dict[str | None, set[str | None]] = {}
    for _, group in groupby(annotated, lambda claim: claim.number or -claim.id):
        together = list(group)
        said, files = {claim.annotation for claim in together}, {claim.file for claim in together} - {None}
        if files and all(last_said.get(file) == said for file in files):
            continue
        last_said |= dict.fromkeys(files, said)
        standing = [old for old in standing if old.file not in files]  # The same file, edited, corrects itself.
        heard = [new for new in together if not any(_outranks(old, new) for old in standing)]
        asked = set(map(_asked, heard))
        standing = [old for old in standing if _asked(old) not in asked] + heard
    return standing


def _outranks(old: Claim, new: Claim) -> bool:
    return (not _is_lesson(old), _weakness(old)) < (not _is_lesson(new), _weakness(new)) and _asked(old) == _asked(new)


def _is_lesson(claim: Claim) -> bool:
    return claim.replaces or claim.goal is not None


def _asked(claim: Claim) -> tuple[str, ...]:
    return decode(claim.annotation or "").asked


def _weakness(claim: Claim) -> int:
    return _WEAKNESS.get(claim.origin, 0)
