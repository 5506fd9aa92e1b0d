import sys

import pytest

from godel import BadInput
from godel.settings import WriterSettings
from godel.teacher.chat import attempts
from tests.teacher.chat_server import completion, endpoint

WHOLE = completion("```python\nwhole\n```")


def written(*replies, bodies=None, host="127.0.0.1", suffix="", **settings):
    script, bodies = iter(replies), [] if bodies is None else bodies
    with endpoint(lambda body: bodies.append(body) or next(script), host) as url:
        return list(attempts(WriterSettings(url=url + suffix, **settings), "task", lambda _: None, 5))


def unsupported(param, code):
    return 400, {"error": {"message": "Unsupported", "type": "invalid_request_error", "param": param, "code": code}}


@pytest.mark.parametrize("content", ["```python\nhalf", "half", None, "<think>```python\ndraft\n``` but"])
def test_an_answer_that_was_cut_off_is_never_taken_for_a_program(content):
    bodies, cut = [], completion(content, "length")
    assert written(cut, WHOLE, bodies=bodies) == ["whole\n"]
    assert "cut off" in bodies[1]["messages"][-1]["content"]
    with pytest.raises(BadInput, match=r"raise writer\.tokens"):
        written(cut, cut)


def test_a_whole_program_counts_though_what_follows_it_was_cut_off():
    assert written(completion("<think>so</think>```python\nwhole\n```\nIt works by", "length")) == ["whole\n"]


@pytest.mark.parametrize("reply", [completion(None), completion(" "), completion("half", "content_filter")])
def test_a_refusal_is_named(reply):
    with pytest.raises(BadInput, match="refused"):
        written(reply)


def test_what_a_reasoning_model_refuses_is_renamed_or_dropped():
    bodies = []
    refusals = unsupported("max_tokens", "unsupported_parameter"), unsupported("temperature", "unsupported_value")
    assert written(*refusals, WHOLE, bodies=bodies, tokens=77) == ["whole\n"]
    assert (bodies[0]["max_tokens"], bodies[0]["temperature"]) == (77, 0)
    assert bodies[2] == {"model": "", "messages": bodies[0]["messages"], "max_completion_tokens": 77}
    with pytest.raises(BadInput, match="answered 400"):
        written(refusals[0], refusals[0])


def test_a_busy_endpoint_is_asked_again_but_not_for_ever(monkeypatch):
    monkeypatch.setattr("godel.teacher.completions._PAUSES_SECONDS", (0, 0))
    assert written((503, {}), (429, {}), WHOLE) == ["whole\n"]
    with pytest.raises(BadInput, match="answered 503"):
        written(*[(503, {})] * 3)


def test_the_key_follows_no_redirect_and_is_in_no_message(monkeypatch):
    monkeypatch.setenv("KEY", "sk-secret")
    with pytest.raises(BadInput, match="redirect"):
        written((307, {}), WHOLE, api_key_variable="KEY")
    with pytest.raises(BadInput, match=r"401.*bad key \*\*\*"):
        written((401, "bad key sk-secret"), api_key_variable="KEY")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux answers on all of 127/8.")
def test_plain_http_goes_through_no_proxy(monkeypatch):
    with endpoint(lambda _: completion("from the proxy")) as proxy:
        monkeypatch.setenv("http_proxy", proxy.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        assert written(WHOLE, host="127.0.0.2") == ["whole\n"]


def test_a_query_in_the_url_stays_at_its_end():
    assert written(WHOLE, suffix="/?api-version=1") == ["whole\n"]
