import asyncio

import pytest

from godel import BadInput
from godel.runtime.decision import Alternative, Decision
from godel.server import rasa
from godel.store.tables.traffic import unlabelled
from tests.server.serving import RAIN, serving


def parsed(text, route=None, best=None, others=()):
    async def decide(_):
        alternatives = tuple(Alternative(route=other, probability=0.1) for other in others)
        return Decision.model_construct(route=route, best=best, confidence=0.7, alternatives=alternatives)

    return asyncio.run(rasa.parse(text, decide)).model_dump(mode="json")


def test_a_buttons_payload_is_not_logged(home, store):
    (home / "godel.toml").write_text("[traffic]\nlog_requests = true\n")
    with serving(home) as client:
        for text in ("/restart", '/inform{"card": "4111"}', '/inform{"card": "4111', RAIN):
            assert client.post("/model/parse", json={"text": text}, headers=client.key).status_code == 200
    assert [request.text for request in unlabelled(store.db)] == [RAIN]


@pytest.mark.parametrize(
    ("text", "name", "confidence", "values"),
    [
        ("/greet+ask@.5", "greet+ask", 0.5, []),
        ('/inform @2 {"n": 1} thanks', "inform", 1, [1]),
        ("/etc/hosts", "nlu_fallback", 0.3, []),
    ],
)
def test_a_payload_is_read_as_rasa_reads_it(text, name, confidence, values):
    answer = parsed(text)
    assert answer["intent"] == {"name": name, "confidence": confidence}
    assert [entity["value"] for entity in answer["entities"]] == values


def test_a_payload_has_the_limit_of_any_text():
    with pytest.raises(BadInput, match="limit is 20,000"):
        parsed("/inform{" + " " * 20_000)


def test_a_retrieval_intent_comes_as_its_base_with_the_response_selected():
    answer = parsed("when", "faq/hours", "faq/hours", ["faq/prices", "greet"])
    assert answer["intent_ranking"] == [{"name": "faq", "confidence": 0.7}, {"name": "greet", "confidence": 0.1}]
    assert answer["response_selector"]["all_retrieval_intents"] == ["faq"]
    assert answer["response_selector"]["faq"]["response"] == {
        "intent_response_key": "faq/hours",
        "utter_action": "utter_faq/hours",
        "confidence": 0.7,
    }


def test_a_fallback_has_the_responses_too_for_a_user_who_affirms_one_of_its_intents():
    selector = parsed("when", None, "greet", ["faq/hours", "chat/age", "faq/prices"])["response_selector"]
    assert selector["all_retrieval_intents"] == ["faq", "chat"]
    assert selector["faq"]["response"]["utter_action"] == "utter_faq/hours"
    assert [one["intent_response_key"] for one in selector["faq"]["ranking"]] == ["faq/hours", "faq/prices"]
    assert parsed("when", None, "greet")["response_selector"] == {"all_retrieval_intents": []}
