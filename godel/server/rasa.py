"""A decision in the shape of Rasa's `POST /model/parse`."""

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress

from pydantic import ConfigDict, Field, JsonValue
from pydantic_core import from_json

from godel.message import Message
from godel.runtime.decision import Decision, Entity
from godel.runtime.request import Request
from godel.texts import check_text

PATH = "/model/parse"

# A button's payload. A Rasa bot that has an NLU server leaves even these to it.
_PAYLOAD = re.compile(
    r"/(?P<intent>\w[^\s/{@]*+)\s*+(?:@(?P<confidence>\d++(?:\.\d*+)?|\.\d++))?\s*+(?:\{.*)?", re.DOTALL
)
_RETRIEVAL_INTENT = re.compile(r"([^/]+)/[^/]+")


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
    intent_ranking: tuple[Intent, ...]
    response_selector: dict[str, JsonValue] | None = Field(None, exclude_if=lambda selector: selector is None)
    """For the ranked routes that are named like retrieval intents, `faq/hours`. A payload has none."""


async def parse(text: str, route: Callable[[Request], Awaitable[Decision]]) -> Parsed:
    """A button's payload is no request, so it is neither routed nor logged."""
    check_text(text, "the request")
    if payload := _PAYLOAD.fullmatch(text.strip()):
        named = Intent(name=payload["intent"], confidence=min(float(payload["confidence"] or 1), 1))
        return Parsed(text=text, intent=named, entities=_entities_of(text), intent_ranking=(named,))
    decision = await route(Request(text))
    ranking = _ranking(decision)
    found, selector = tuple(map(_entity, decision.entities)), _selector(decision)
    return Parsed(text=text, intent=ranking[0], entities=found, intent_ranking=ranking, response_selector=selector)


def _entity(found: Entity) -> JsonValue:
    entity, _, role = found.entity.partition(".")
    return found.model_dump() | {"entity": entity, "extractor": "godel"} | ({"role": role} if role else {})


def _ranking(decision: Decision) -> tuple[Intent, ...]:
    # Rasa puts its fallback first, and gives it the threshold as its confidence, 0.3 by default.
    confidences = {"nlu_fallback": 0.3} if decision.route is None else {}
    for route, confidence in _routes(decision).items():
        confidences.setdefault(_intent(route), confidence)
    return tuple(Intent(name=name, confidence=confidence) for name, confidence in confidences.items())


def _routes(decision: Decision) -> dict[str, float]:
    best = {} if decision.best is None else {decision.best: decision.confidence}
    # The alternatives' probabilities are not calibrated, and clients count on a ranking that descends.
    return best | {other.route: min(other.probability, decision.confidence) for other in decision.alternatives}


def _intent(route: str) -> str:
    """A bot's domain and rules know `faq/hours` only as `faq`."""
    return found[1] if (found := _RETRIEVAL_INTENT.fullmatch(route)) else route


def _selector(decision: Decision) -> dict[str, JsonValue]:
    """It tells the action `utter_faq` which response to give, also when a user affirms `faq` after a fallback."""
    rankings: dict[str, list[dict[str, JsonValue]]] = {}
    for route, confidence in _routes(decision).items():
        if (intent := _intent(route)) != route:
            rankings.setdefault(intent, []).append({"intent_response_key": route, "confidence": confidence})
    selector: dict[str, JsonValue] = {"all_retrieval_intents": [*rankings]}
    for intent, ranking in rankings.items():
        response = ranking[0] | {"utter_action": f"utter_{ranking[0]['intent_response_key']}"}
        selector[intent] = {"response": response, "ranking": [*ranking]}
    return selector


def _entities_of(payload: str) -> tuple[JsonValue, ...]:
    start, end, values = payload.find("{"), payload.rfind("}") + 1, {}
    with suppress(ValueError):  # Rasa too keeps the intent of a payload whose JSON is broken.
        values = from_json(payload[start:end], allow_inf_nan=False)
    return tuple(
        {"entity": name, "value": value, "start": start, "end": end}
        for name, given in values.items()
        for value in (given if isinstance(given, list) else [given])
    )
