"""A saved semantic-router, or its routes alone. Only names, utterances and descriptions are read."""

from collections.abc import Sequence

from godel.formats.columns import add_record
from godel.formats.rows import Reading
from godel.formats.values import Item, fields, has, items, string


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
            for at, utterance in items(route.get("utterances"), place, "utterance"):
                if isinstance(utterance, list | dict):
                    reading.leave_out(at, "it is not a text; put one that holds a colon in quotes")
                else:
                    add_record(reading, at, {"text": string(utterance, at, "the utterance"), **about})
    return reading
