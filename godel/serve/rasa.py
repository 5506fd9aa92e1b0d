"""A decision in the shape of Rasa's `POST /model/parse`."""

import re
from contextlib import suppress

from pydantic import ConfigDict, JsonValue
from pydantic_core import from_json

from godel.messages import Decision, Message

PATH = "/model/parse"

# A button's payload. A Rasa bot that has an NLU server leaves even these to it.
_PAYLOAD = re.compile(r"/(?P<intent>[\w.-]+)(?:@(?P<confidence>[01](?:\.\d+)?))?\s*(?P<entities>\{.*\})?", re.DOTALL)


class Parse(Message):
    model_config = ConfigDict(extra="ignore")  # Clients send message_id, and more.

    text: str
    token: str | None = None
    """Rasa's own client sends it here."""


class Intent(Message):
    name: str
    confidence: float


class Parsed(Message):
    text: str
    intent: Intent
    entities: tuple[JsonValue, ...] = ()
    """Only those that a payload spells out: godel fills no slots."""
    intent_ranking: tuple[Intent, ...]


def parsed(text: str, decision: Decision) -> Parsed:
    if payload := _PAYLOAD.fullmatch(text.strip()):
        named = Intent(name=payload["intent"], confidence=min(float(payload["confidence"] or 1), 1))
        return Parsed(text=text, intent=named, entities=_entities(text, payload["entities"]), intent_ranking=(named,))
    ranking = [Intent(name=other.route, confidence=other.probability) for other in decision.alternatives]
    if decision.best is not None:
        # The alternatives' probabilities are not calibrated, and clients count on a ranking that descends.
        ranking = [intent.but(confidence=min(intent.confidence, decision.confidence)) for intent in ranking]
        ranking.insert(0, Intent(name=decision.best, confidence=decision.confidence))
    if decision.route is None:
        # Rasa puts its fallback first, and gives it the threshold as its confidence, 0.3 by default.
        ranking.insert(0, Intent(name="nlu_fallback", confidence=0.3))
    return Parsed(text=text, intent=ranking[0], intent_ranking=tuple(ranking))


def _entities(text: str, written: str | None) -> tuple[JsonValue, ...]:
    values = {}
    with suppress(ValueError):  # Rasa too keeps the intent of a payload whose JSON is broken.
        values = from_json(written or "{}", allow_inf_nan=False)
    start, end = text.find("{"), text.rfind("}") + 1
    return tuple(
        {"entity": name, "value": value, "start": start, "end": end}
        for name, given in values.items()
        for value in (given if isinstance(given, list) else [given])
    )
