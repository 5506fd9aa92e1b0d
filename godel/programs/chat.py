"""Asking a chat model for source, at any OpenAI-compatible endpoint."""

import os
import re
from collections.abc import Callable, Iterator

import httpx2
from pydantic import BaseModel, Field, ValidationError

from godel.errors import BadInput
from godel.settings import WriterSettings

LANGUAGE = (
    "Answer with one block of Python and nothing else. It runs restricted: no imports, classes, type annotations on "
    "variables, `with`, str.format, or names that begin with an underscore. These functions exist already: "
    "words(text) gives lower-case words, matches(pattern, text) tells whether a regular expression is found, "
    "and negated(text) tells whether the text holds a negation."
)
_MOST_TOKENS = 1500
_BLOCK = re.compile(r"```[^\n]*\n(.*?)(?:```|\Z)", re.DOTALL)


class _Said(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Said


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


def attempts(settings: WriterSettings, task: str, complaint: Callable[[str], str | None], most: int) -> Iterator[str]:
    """Sources, until one draws no complaint or comes twice. Each complaint goes back to the model."""
    messages = [{"role": "system", "content": LANGUAGE}, {"role": "user", "content": task}]
    tried = set()
    for _ in range(most):
        said = _ask(settings, messages)
        answer = said.rpartition("</think>")[2]
        source = block[1] if (block := _BLOCK.search(answer)) else answer
        if source in tried:  # At temperature 0 it would go round again.
            return
        tried.add(source)
        yield source
        if (problem := complaint(source)) is None:
            return
        # Only the last attempt is sent back, since a local model's context is small.
        messages[2:] = [
            {"role": "assistant", "content": answer},
            {"role": "user", "content": f"{problem}\nWrite the whole program again."},
        ]


def _ask(settings: WriterSettings, messages: list[dict[str, str]]) -> str:
    if settings.url is None:
        raise BadInput("no model is configured; set url and model under [writer] in godel.toml")
    headers = {}
    if settings.api_key_variable:
        key = os.environ.get(settings.api_key_variable, "").strip()
        if not key or not key.isascii():
            raise BadInput(f"the writer's key is to be in {settings.api_key_variable}, which is empty or not ASCII")
        headers["Authorization"] = f"Bearer {key}"
    url = f"{settings.url.rstrip('/')}/chat/completions"
    try:
        response = httpx2.post(
            url,
            json={"model": settings.model, "messages": messages, "temperature": 0, "max_tokens": _MOST_TOKENS},
            headers=headers,
            timeout=settings.seconds,
            # A proxy in the environment must not get texts that were meant for this machine.
            trust_env=httpx2.URL(url).host not in ("localhost", "127.0.0.1", "::1"),
        )
        if not response.is_success:
            raise BadInput(f"the writer answered {response.status_code}: {' '.join(response.text.split())[:200]}")
        return _Completion.model_validate_json(response.content).choices[0].message.content or ""
    except httpx2.ReadTimeout:
        raise BadInput(f"the writer took over {settings.seconds:g} s; raise writer.seconds in godel.toml") from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise BadInput(f"the writer did not answer ({type(error).__name__}); check [writer] in godel.toml") from None
    except ValidationError:
        raise BadInput("the writer's answer is no chat completion; its url usually ends in /v1") from None
