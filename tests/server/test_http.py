import json
import random
import shutil
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from godel import BadInput, Router
from godel.server.bodies import MOST_TEXTS
from godel.server.guard import MAX_BODY_BYTES
from godel.server.server import open_server
from godel.server.token import workspace_token
from godel.service import edit
from godel.store import Store
from godel.store.tables.episodes import count_episodes, find_episode
from godel.store.tables.traffic import unlabelled
from tests.helpers import SMALL, UNRELATED, command
from tests.server.serving import RAIN, serving

EPISODE = {"request": "oslo", "calls": [{"tool": "weather", "arguments": {"at": 1}, "result": [2.5]}], "success": True}
BODIES = {
    "/route": {"text": RAIN, "texts": None, "read_only": False},
    "/model/parse": {"text": RAIN, "token": None},
    "/feedback": {"text": "hum me a tune", "route": "music"},
    "/episodes": EPISODE,
    "/review/skip": {"text": RAIN},
    "/review/questions": {"count": 3},
}


@pytest.fixture(scope="module")
def client(_small, tmp_path_factory):
    home = shutil.copytree(_small, tmp_path_factory.mktemp("served") / "home")
    with Store(home) as store:
        edit.declare_read_only(store, ["weather"], True)
    with serving(home) as client:
        yield client


def open_paths(client, **options):
    listed = client.get("/openapi.json", headers=client.key).json()["paths"]
    calls = [(method, path) for path, methods in listed.items() for method in methods]
    calls += [("get", "/"), ("get", "/openapi.json"), ("get", "/nowhere")]
    statuses = {
        path: client.request(method, path, json=BODIES.get(path), **options).status_code for method, path in calls
    }
    return {path for path, status in statuses.items() if status not in (401, 403)}


def test_answers_are_the_routers_own_alone_in_a_list_or_among_other_clients(client):
    texts = [text for text, _ in SMALL] + UNRELATED[:8]
    with Router(client.home) as router:
        expected = {
            flag: [decision.model_dump(mode="json") for decision in router.route_many(texts, read_only=flag)]
            for flag in (False, True)
        }
    assert expected[False] != expected[True]
    assert client.post("/route", json={"texts": texts, "read_only": True}).json() == {"decisions": expected[True]}
    bodies = [{"text": text, "read_only": flag} for text in texts for flag in (False, True)]
    with ThreadPoolExecutor(16) as pool:
        too_long = pool.map(lambda _: client.post("/route", json={"text": "a" * 20_001}).status_code, range(4))
        answers = list(pool.map(lambda body: client.post("/route", json=body).json(), bodies))
    assert (answers[0::2], answers[1::2], set(too_long)) == (expected[False], expected[True], {400})


def test_feedback_is_seen_by_the_very_next_request(client):
    for route in ("timer", None, "emails"):
        lesson = client.post("/feedback", json={"text": "ping me", "route": route}, headers=client.key).json()
        assert client.post("/route", json={"text": "Ping me"}).json()["route"] == lesson["route"] == route
    assert (lesson["new_route"], lesson["similar_route"]) == (True, "email")


def test_an_episode_is_stored_as_it_was_sent(client):
    assert client.post("/episodes", json=EPISODE, headers=client.key).json() == {"ok": True}
    with Store(client.home) as store:
        assert find_episode(store.db, count_episodes(store.db)).model_dump(mode="json") == EPISODE


def test_it_answers_as_rasa_does_whatever_the_content_type(client):
    body, form = json.dumps({"text": RAIN, "message_id": "7"}), {"Content-Type": "application/x-www-form-urlencoded"}
    parsed = client.post("/model/parse", content=body, headers=form).json()
    assert list(parsed) == ["text", "intent", "entities", "intent_ranking", "response_selector"]
    assert (parsed["text"], parsed["intent"]["name"], parsed["entities"]) == (RAIN, "weather", [])
    confidences = [intent["confidence"] for intent in parsed["intent_ranking"]]
    assert (parsed["intent_ranking"][0], len(confidences)) == (parsed["intent"], 4)
    assert confidences == sorted(confidences, reverse=True)
    fallback = client.post("/model/parse", content=json.dumps({"text": UNRELATED[0]})).json()
    assert fallback["intent"] == fallback["intent_ranking"][0] == {"name": "nlu_fallback", "confidence": 0.3}
    assert fallback["intent_ranking"][1]["name"] == client.post("/route", json={"text": UNRELATED[0]}).json()["best"]


@pytest.mark.parametrize(
    ("text", "name", "confidence", "entities"),
    [
        ("/restart", "restart", 1, []),
        (
            '/inform@0.5{"city": ["Oslo", "Rome"], "n": 2}',
            "inform",
            0.5,
            [("city", "Oslo"), ("city", "Rome"), ("n", 2)],
        ),
        ("/inform{broken}", "inform", 1, []),
        ('/inform{"a": ' + "[" * 5000 + "}", "inform", 1, []),
        ('/inform{"a": ' + "[" * 150 + "]" * 150 + "}", "inform", 1, [("a", json.loads("[" * 149 + "]" * 149))]),
    ],
    ids=range(5),
)
def test_a_rasa_button_gets_the_intent_and_entities_that_it_names(client, text, name, confidence, entities):
    parsed = client.post("/model/parse", json={"text": text}).json()
    assert parsed["intent"] == {"name": name, "confidence": confidence}
    assert [(entity["entity"], entity["value"]) for entity in parsed["entities"]] == entities
    assert client.post("/model/parse", json={"text": f"/me {RAIN}"}).json()["intent"]["name"] == "weather"


def test_the_openapi_document_has_the_bodies_and_no_page_loads_from_elsewhere(client):
    document = client.get("/openapi.json").json()
    operations = {path: methods["post"] for path, methods in document["paths"].items() if "post" in methods}
    assert {path for path, operation in operations.items() if "requestBody" in operation} == set(BODIES)
    assert {path for path, operation in operations.items() if "security" not in operation} == {"/route", "/model/parse"}
    assert "confident" in document["components"]["schemas"]["Decision"]["properties"]
    assert [client.get(path, headers=client.key).status_code for path in ("/docs", "/redoc")] == [404, 404]


def test_on_loopback_only_routing_is_open_without_the_token(client):
    expected = {"/route", "/model/parse", "/health", "/openapi.json"}
    assert open_paths(client) == expected
    assert open_paths(client, params={"token": "é" + client.token}, headers={"Authorization": "Bearer"}) == expected
    assert open_paths(client, params={"token": client.token}) > {"/", "/report", "/review", *BODIES}


def test_off_loopback_only_health_is_open_without_the_token(home):
    with serving(home, "0.0.0.0") as client:
        assert open_paths(client) == {"/health"}
        assert client.post("/route", json={"text": RAIN}, headers=client.key).json()["route"] == "weather"
        statuses = [
            client.post("/model/parse", json={"text": RAIN, "token": t}).status_code for t in (client.token, "")
        ]
        assert statuses == [200, 401]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_origin_is_refused_even_with_the_token(client, headers):
    assert open_paths(client, headers=headers | client.key) == set()


@pytest.mark.parametrize("name", ["rebound.test", "localhost.rebound.test", "127.0.0.1.rebound.test:80"])
def test_a_host_name_that_is_not_loopback_needs_the_token(client, name):
    assert open_paths(client, headers={"Host": name}) == set()
    assert client.get("/health", headers={"Host": name} | client.key).json()["status"] == "ok"


@pytest.mark.parametrize("header", ["Forwarded", "X-Forwarded-For", "Via"])
def test_a_request_through_a_proxy_needs_the_token(client, header):
    assert open_paths(client, headers={header: "elsewhere"}) == set()
    assert client.post("/route", json={"text": RAIN}, headers={header: "elsewhere"} | client.key).is_success


def test_a_body_past_the_limit_is_refused_chunked_or_not(client):
    at_limit = json.dumps({"text": RAIN}).encode().ljust(MAX_BODY_BYTES)
    assert client.post("/route", content=iter([at_limit])).json()["route"] == "weather"
    for content in (at_limit + b" ", iter([at_limit, b" "])):
        response = client.post("/route", content=content)
        assert (response.status_code, "4,000,000 bytes" in response.json()["error"]) == (413, True)


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/route", "[]", "must be a JSON object"),
        ("/route", "{}", "either text or texts"),
        ("/route", '{"txt": "a"}', "txt is not a known name"),
        ("/route", '{"text": "\\ud800"}', "Invalid JSON"),
        ("/route", '{"text": "a", "read_only": "no"}', "read_only is 'no'"),
        ("/route", json.dumps({"texts": ["a", "a" * 20_001]}), "request 2 has 20,001 characters"),
        ("/route", json.dumps({"texts": [""] * (MOST_TEXTS + 1)}), "at most 10000"),
        ("/feedback", '{"text": "a"}', "route is missing"),
        ("/feedback", '{"text": " ", "route": "music"}', "the text is empty"),
        ("/episodes", json.dumps(EPISODE).replace("2.5", "NaN"), "plain JSON"),
        ("/episodes", json.dumps(EPISODE).replace("2.5", "[" * 10**5), "recursion limit"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_input_is_named(client, path, body, cause):
    response = client.post(path, content=body, headers=client.key)
    assert response.status_code == 400
    assert cause in response.json()["error"]


def test_no_body_gets_a_server_error(home):
    odd = ["null", "true", "-0", "1e999", "NaN", "9" * 5000, "[]", "{}", '""', '"\\u0000"', '"\\udc00"', '"\\ufffe"']
    odd += ['["a", null]', '[{"tool": "t"}]', '{"\\ud800": 1}', "[" * 190 + "]" * 190, '{"a":' * 190 + "1" + "}" * 190]
    chooser, statuses = random.Random(0), set()

    def spoiled(value):
        if chooser.random() < 0.2:
            return chooser.choice(odd)
        if isinstance(value, dict):
            return "{" + ",".join(f'"{k}":{spoiled(v)}' for k, v in value.items() if chooser.random() < 0.95) + "}"
        return f"[{','.join(map(spoiled, value))}]" if isinstance(value, list) else json.dumps(value)

    with serving(home) as client:
        for path in chooser.choices(list(BODIES), weights=(20, 10, 10, 40, 5, 1), k=400):
            body = bytearray(spoiled(BODIES[path]).encode())
            if chooser.random() < 0.1:
                body[chooser.randrange(len(body))] = chooser.randrange(256)
            response = client.post(path, content=bytes(body), headers=client.key)
            statuses.add(response.status_code)
            assert response.status_code == 200 or response.json()["error"], body
    assert statuses == {200, 400}
    with Store(home) as store:
        assert all(find_episode(store.db, id) for id in range(1, count_episodes(store.db) + 1))


def test_a_fault_while_routing_is_a_500_with_details_on_standard_error_alone(client, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr(Router, "decide", lambda *_, **__: 1 / 0)
        answer = client.post("/route", json={"text": RAIN})
    assert answer.status_code == 500 and "ZeroDivisionError" not in answer.text
    assert "ZeroDivisionError" in capsys.readouterr().err
    assert client.post("/route", json={"text": RAIN}).json()["best"] == "weather"


def test_the_token_is_the_owners_alone_and_servers_that_start_together_agree_on_it(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(workspace_token, [tmp_path] * 8))) == 1
    (path,) = tmp_path.iterdir()
    assert path.stat().st_mode & 0o777 == 0o600
    path.write_text("\n")
    with pytest.raises(BadInput, match="16 or more"):
        workspace_token(tmp_path)
    path.chmod(0o644)
    with pytest.raises(BadInput, match="open to other users"):
        workspace_token(tmp_path)


def test_the_token_may_come_from_the_environment_and_then_nothing_is_written(tmp_path, monkeypatch):
    with pytest.raises(BadInput, match=r"cannot be made or read .* set GODEL_TOKEN"):
        workspace_token(tmp_path / "unwritable")
    monkeypatch.setenv("GODEL_TOKEN", "a-token-of-my-own")
    assert (workspace_token(tmp_path), list(tmp_path.iterdir())) == ("a-token-of-my-own", [])
    monkeypatch.setenv("GODEL_TOKEN", "short")
    with pytest.raises(BadInput, match="GODEL_TOKEN must hold 16"):
        workspace_token(tmp_path)


def test_a_port_that_is_taken_is_named(home):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(BadInput, match="choose another"),
        open_server(home, *taken.getsockname()),
    ):
        pass


def test_with_logging_on_routing_needs_the_token_which_is_never_printed_and_sigterm_loses_nothing(home, store):
    (home / "godel.toml").write_text("[traffic]\nlog_requests = true\n")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command(home, "serve", "--port", 0), **pipes) as server:
        try:
            url, token = server.stdout.readline().split()[2].rstrip(";"), workspace_token(home)
            with httpx2.Client(base_url=url, trust_env=False, timeout=60) as client:
                assert "log_requests" in client.post("/route", json={"text": "unasked"}).json()["error"]
                assert client.post("/model/parse", params={"token": token}, json={"text": RAIN}).status_code == 200
        finally:
            server.send_signal(signal.SIGTERM)
        assert token not in server.stdout.read()
    assert (server.returncode, url.startswith("http://127.0.0.1:")) == (0, True)
    assert [request.text for request in unlabelled(store.db)] == [RAIN]
