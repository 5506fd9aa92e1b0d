"""A saved semantic-router, or its routes alone. Names, utterances, descriptions and schemas are read."""

from collections.abc import Sequence

from godel.formats.arguments.schemas import add_schema, check_limits, with_required
from godel.formats.columns import add_record
from godel.formats.json_values import Fields, Item, fields, has, items, string
from godel.formats.rows import Place, Reading
from godel.formats.tools import function_of
from godel.texts import tidy


def is_semantic_router(value: object) -> bool:
    if isinstance(value, dict) and isinstance(value.get("routes"), list):
        return has(value, "encoder_type") or any(has(route, "utterances") for route in value["routes"])
    return has(value, "utterances")


def read_semantic_router(documents: Sequence[Item]) -> Reading:
    reading = Reading()
    for document in documents:
        routes = (
            items(document.value["routes"], document.place, "route") if has(document.value, "routes") else [document]
        )
        for place, value in routes:
            route = fields(value, place, "a route")
            about = {
                "label": string(route.get("name"), place, "the name"),
                "description": string(route.get("description"), place, "the description"),
            }
            if not route.get("utterances"):
                reading.leave_out(place, "the route has no utterances")
            _add_function(reading, route, place, tidy(about["label"]))
            for at, utterance in items(route.get("utterances"), place, "utterance"):
                if isinstance(utterance, list | dict):
                    reading.leave_out(at, "it is not a text; put one that holds a colon in quotes")
                else:
                    add_record(reading, at, {"text": string(utterance, at, "the utterance"), **about})
    return reading


def _add_function(reading: Reading, route: Fields, place: Place, name: str) -> None:
    given = items(route.get("function_schemas") or route.get("function_schema"), place, "function")
    functions = [function_of(one, at) for at, one in given]
    if len(functions) == 1 and (schema := functions[0].get("parameters")):
        check_limits(schema, place, name)
        add_schema(reading, place, name, with_required(schema))
    elif any(has(one, "parameters", "signature") for one in functions):
        reading.leave_out_arguments(place, "a route has one schema; give it one function, with its `parameters`")
