"""A decision in the shape of Rasa's `POST /model/parse`."""

from pydantic import ConfigDict, JsonValue

from godel.messages import Decision, Message

PATH = "/model/parse"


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
    """Always empty: godel fills no slots."""
    intent_ranking: tuple[Intent, ...]


def parsed(text: str, decision: Decision) -> Parsed:
    ranking = [Intent(name=other.route, confidence=other.probability) for other in decision.alternatives]
    if decision.best is not None:
        # The alternatives' probabilities are not calibrated, and clients count on a ranking that descends.
        ranking = [intent.but(confidence=min(intent.confidence, decision.confidence)) for intent in ranking]
        ranking.insert(0, Intent(name=decision.best, confidence=decision.confidence))
    if decision.route is None:
        # Rasa puts its fallback first, and gives it the threshold as its confidence, 0.3 by default.
        ranking.insert(0, Intent(name="nlu_fallback", confidence=0.3))
    return Parsed(text=text, intent=ranking[0], intent_ranking=tuple(ranking))
