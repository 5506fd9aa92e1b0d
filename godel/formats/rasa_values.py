"""Rasa's lookup tables, regexes and synonyms, as open lists of known values."""

from collections import defaultdict
from collections.abc import Iterator

from godel.formats.annotations import Unusable
from godel.formats.entity_marks import entity_of
from godel.formats.rows import Place, Reading
from godel.formats.value_lists import check_pattern, distinct
from godel.runtime.arguments.known import KnownValue, ValueList
from godel.texts import text_key, tidy

KINDS = ("synonym", "regex", "lookup")


class RasaValues:
    """Of all the files, since a synonym names no entity: it is of those that use its value."""

    def __init__(self) -> None:
        self._values: dict[str, list[KnownValue]] = defaultdict(list)
        self._patterns: dict[str, list[str]] = defaultdict(list)
        self._synonyms: list[tuple[Place, KnownValue]] = []

    def add(self, reading: Reading, place: Place, kind: str, name: str, lines: list[tuple[Place, str]]) -> None:
        if kind == "synonym":
            self._synonyms.append((place, KnownValue(name, tuple(tidy(line) for _, line in lines))))
        elif kind == "lookup":
            self._values[name] += [KnownValue(tidy(line)) for _, line in lines]
        else:
            for at, line in lines:
                try:
                    check_pattern(line.strip())
                except Unusable as error:
                    reading.leave_out_arguments(at, str(error))
                else:
                    self._patterns[name].append(line.strip())

    def add_lists(self, reading: Reading) -> None:
        """An entity's list is that of each of its roles too."""
        names: dict[str, dict[str, None]] = defaultdict(dict)
        users: dict[str, dict[str, None]] = defaultdict(dict)
        for name, text, value in _marked(reading):
            names[entity := entity_of(name)][name] = None
            if self._synonyms:
                users[text_key(text)][entity] = None
            if value.value not in (None, text):  # To Rasa, that is a synonym too.
                self._values[entity].append(value)
        for entity, values in self._values.items() if self._synonyms else ():
            for value in values:
                users[text_key(str(value.value))][entity] = None
        for place, synonym in self._synonyms:
            words = (str(synonym.value), *synonym.spellings)
            entities = {entity: None for word in words for entity in users.get(text_key(word), ())}
            for entity in entities:
                self._values[entity].append(synonym)
            if not entities:
                reason = f"no entity has the value {words[0][:80]!r} or a synonym of it; mark one in an example"
                reading.leave_out_arguments(place, reason)
        for entity in self._values | self._patterns:
            of_entity = ValueList(_values(self._values[entity]), False, tuple(dict.fromkeys(self._patterns[entity])))
            for name in names.get(entity, [entity]) if of_entity.values or of_entity.patterns else ():
                reading.add_values(name, of_entity)


def _marked(reading: Reading) -> Iterator[tuple[str, str, KnownValue]]:
    for row in reading.rows:
        for name, start, end, value in row.annotation.marks if row.annotation else ():
            yield name, row.text[start:end], KnownValue(value, (row.text[start:end],))


def _values(values: list[KnownValue]) -> tuple[KnownValue, ...]:
    """A lookup table also lists what is only a synonym of a value."""
    synonyms = {text_key(spelling) for one in values for spelling in one.spellings}
    return distinct(one for one in values if one.spellings or text_key(str(one.value)) not in synonyms)
