"""The assistants' built-in types that godel parses. Any other, such as a city or a price, keeps the user's letters."""

from godel.runtime.arguments.marks import Schema

_NAMES: dict[str, Schema] = {
    "AMAZON.NUMBER snips/number sys.number number": {"type": "number"},
    "sys.number-integer sys.cardinal": {"type": "integer"},
    "AMAZON.Ordinal snips/ordinal sys.ordinal ordinal ordinalV2": {"type": "integer"},
    "AMAZON.DATE snips/date sys.date": {"type": "string", "format": "date"},
    "AMAZON.TIME snips/time sys.time": {"type": "string", "format": "time"},
    "snips/datetime sys.date-time datetime datetimeV2": {  # These take a day or a time by itself too.
        "type": "string",
        "anyOf": [{"format": format} for format in ("date-time", "date", "time")],
    },
    "AMAZON.DURATION snips/duration sys.duration": {"type": "string", "format": "duration"},
}
_SCHEMAS = {name: schema for names, schema in _NAMES.items() for name in names.split()}


def schema_of(entity: str) -> Schema | None:
    return _SCHEMAS.get(entity)
