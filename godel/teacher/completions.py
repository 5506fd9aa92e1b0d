"""One chat completion, from any OpenAI-compatible endpoint."""

import ipaddress
import os
import time
from typing import Any, NamedTuple

import httpx2
from pydantic import BaseModel, Field, ValidationError

from godel.errors import BadInput
from godel.settings import WriterSettings

_BUSY = (429, 503)  # A rate limit, or a model that is still loading.
_PAUSES_SECONDS = (2, 8, 30)


class Said(NamedTuple):
    text: str
    cut_off: bool


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class _Problem(BaseModel):
    param: str
    code: str


class _Failure(BaseModel):
    error: _Problem


def complete(settings: WriterSettings, messages: list[dict[str, str]]) -> Said:
    if settings.url is None:
        raise BadInput("no model is configured; set url and model under [writer] in godel.toml")
    key = _key(settings)
    try:
        url = httpx2.URL(settings.url)
        url = url.copy_with(path=f"{url.path.rstrip('/')}/chat/completions")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        with httpx2.Client(headers=headers, timeout=settings.seconds, trust_env=_may_use_a_proxy(url)) as client:
            body = {"model": settings.model, "messages": messages, "temperature": 0, "max_tokens": settings.tokens}
            response = _post(client, url, body)
    except httpx2.ReadTimeout:
        raise BadInput(f"the writer took over {settings.seconds:g} s; raise writer.seconds in godel.toml") from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise BadInput(f"the writer did not answer ({type(error).__name__}); check [writer] in godel.toml") from None
    if response.is_redirect:
        raise BadInput("the writer answered with a redirect, which godel does not follow; give writer.url its target")
    if not response.is_success:
        cause = response.text.replace(key, "***") if key else response.text
        raise BadInput(f"the writer answered {response.status_code}: {' '.join(cause.split())[:200]}")
    return _said(response)


def _key(settings: WriterSettings) -> str | None:
    if not settings.api_key_variable:
        return None
    key = os.environ.get(settings.api_key_variable, "").strip()
    if not key or not key.isascii():
        raise BadInput(f"the writer's key is to be in {settings.api_key_variable}, which is empty or not ASCII")
    return key


def _may_use_a_proxy(url: httpx2.URL) -> bool:
    """Over plain HTTP it would read the key and the examples, and it cannot reach this machine."""
    try:
        is_local = ipaddress.ip_address(url.host).is_loopback
    except ValueError:
        is_local = url.host == "localhost"
    return url.scheme == "https" and not is_local


def _post(client: httpx2.Client, url: httpx2.URL, body: dict[str, Any]) -> httpx2.Response:
    """OpenAI's reasoning models refuse `temperature` and `max_tokens`, and local servers may know no other limit."""
    pauses = list(_PAUSES_SECONDS)
    while True:
        response = client.post(url, json=body)
        refused = _unsupported(response)
        if refused == "max_tokens" and refused in body:
            body["max_completion_tokens"] = body.pop(refused)
        elif refused == "temperature" and refused in body:
            del body[refused]
        elif response.status_code in _BUSY and pauses:
            time.sleep(pauses.pop(0))
        else:
            return response


def _unsupported(response: httpx2.Response) -> str | None:
    try:
        problem = _Failure.model_validate_json(response.content).error
    except ValidationError:
        return None
    return problem.param if problem.code.startswith("unsupported") else None


def _said(response: httpx2.Response) -> Said:
    try:
        choice = _Completion.model_validate_json(response.content).choices[0]
    except ValidationError:
        raise BadInput("the writer's answer is no chat completion; its url usually ends in /v1") from None
    said = Said(choice.message.content or "", cut_off=choice.finish_reason == "length")
    if choice.finish_reason == "content_filter" or not (said.text.strip() or said.cut_off):
        raise BadInput("the writer refused, or its answer is empty; try another model under [writer] in godel.toml")
    return said
