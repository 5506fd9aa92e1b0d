"""Rasa's lookup tables, regexes and synonyms, as open lists of known values."""

from collections import defaultdict
from collections.abc import Iterator

from pydantic import JsonValue

from godel.formats.arguments.value_lists import distinct, spellings_in
from godel.formats.rows import Place, Reading
from godel.runtime.arguments.known.lists import KnownValue, KnownValues, ValueList
from godel.runtime.arguments.marks import entity_of
from godel.texts import text_key, tidy

KINDS = ("synonym", "regex", "lookup")
NO_VALUES = ValueList(closed=False)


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
            self._patterns[name] += reading.usable_patterns((at, line.strip()) for at, line in lines)

    def add_lists(self, reading: Reading) -> None:
        reading.join_values()
        exported, marked = reading.value_lists, list(_marked(reading))
        self._add_new_lookups(reading, exported)
        for name, text, value in marked:
            if value not in (None, text):  # To Rasa, that is a synonym too.
                self._values[entity_of(name)].append(KnownValue(value, (text,)))
        if self._synonyms:
            lists = [*self._values.items(), *((name, one.values) for name, one in exported.items())]
            listed = [(name, str(one.value)) for name, values in lists for one in values]
            self._add_synonyms(reading, [(name, text) for name, text, _ in marked] + listed)
        for entity in self._values | self._patterns:
            values = ValueList(_values(self._values[entity]), False, tuple(dict.fromkeys(self._patterns[entity])))
            if entity not in exported:
                reading.add_values(entity, values)
        reading.join_values()
        reading.value_lists = {name: one for name, one in reading.value_lists.items() if one != NO_VALUES}

    def _add_new_lookups(self, reading: Reading, exported: KnownValues) -> None:
        """A list that `export` gave in full takes only what was added to its lookup table since."""
        written = {(entity_of(name), text) for name, one in exported.items() for text in spellings_in(one)}
        for name, one in exported.items():
            if one != NO_VALUES and (new := [v for v in self._values.get(name, ()) if (name, v.value) not in written]):
                reading.add_values(name, ValueList(tuple(new)))

    def _add_synonyms(self, reading: Reading, uses: list[tuple[str, str]]) -> None:
        """`uses` are arguments, each with a text that it has."""
        users: dict[str, dict[str, None]] = defaultdict(dict)
        for name, text in uses:
            users[text_key(text)][entity_of(name)] = None
        for place, synonym in self._synonyms:
            words = (str(synonym.value), *synonym.spellings)
            entities = {entity: None for word in words for entity in users.get(text_key(word), ())}
            for entity in entities:
                self._values[entity].append(synonym)
            if not entities:
                reason = f"no entity has the value {words[0][:80]!r} or its synonyms; add it with examples that do"
                reading.leave_out_arguments(place, reason)


def _marked(reading: Reading) -> Iterator[tuple[str, str, JsonValue]]:
    for row in reading.rows:
        for name, start, end, value in row.annotation.marks if row.annotation else ():
            yield name, row.text[start:end], value


def _values(values: list[KnownValue]) -> tuple[KnownValue, ...]:
    """A lookup table also lists what is only a synonym of a value."""
    synonyms = {text_key(spelling) for one in values for spelling in one.spellings}
    return distinct(one for one in values if one.spellings or text_key(str(one.value)) not in synonyms)
