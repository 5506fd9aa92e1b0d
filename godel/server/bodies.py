"""What the endpoints take and give, and how it is read."""

import inspect
from collections.abc import Callable, Coroutine
from typing import Any, Literal

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from pydantic import Field, JsonValue, StrictBool, ValidationError

from godel.errors import BadInput, first_problem
from godel.message import Message
from godel.runtime.decision import Decision
from godel.service.annotations import GivenEntity
from godel.service.review import PossibleRoute, Question

MOST_TEXTS = 10_000


class Requests(Message):
    """Either `text` or `texts`."""

    text: str | None = None
    texts: list[str] | None = Field(None, max_length=MOST_TEXTS, fail_fast=True)
    read_only: StrictBool = False
    values: dict[str, Any] | None = Field(None, description="Known values, by the argument's name.")
    after: Any = Field(None, description="The decision that the text may answer. With texts, also a list of them.")
    now: str | None = Field(None, description="ISO 8601. Dates count from it.")


class Decisions(Message):
    decisions: list[Decision]


class Feedback(Message):
    text: str
    route: str | None = Field(description="Null if no route fits.")
    entities: list[GivenEntity] | None = Field(None, description="Where its arguments stand in the text.")
    marked: str | None = Field(None, description="In place of entities: the same text, with Rasa's marks.")
    arguments: dict[str, JsonValue] | None = Field(None, description="All of its arguments, by their values.")


class Health(Message):
    status: Literal["ok", "degraded"]
    variant: str
    problem: str | None


class Wanted(Message):
    count: int = Field(20, ge=1, le=200)


class Questions(Message):
    questions: list[Question]
    routes: list[str]
    possible_routes: list[PossibleRoute]


class Skip(Message):
    text: str


class Done(Message):
    ok: Literal[True] = True


class Problem(Message):
    error: str


class JsonRoute(APIRoute):
    """For an endpoint that takes one message, `body`, and returns one.

    pydantic reads the bytes itself, whatever the content type. That refuses lone surrogates and deep nesting,
    and spares each request FastAPI's solving of dependencies.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        endpoint = self.endpoint
        kind, is_async = inspect.get_annotations(endpoint)["body"], inspect.iscoroutinefunction(endpoint)

        async def handle(request: Request) -> Response:
            body = _read(kind, await request.body() or b"{}")
            answer = await (endpoint(body) if is_async else run_in_threadpool(endpoint, body))
            return Response(answer.model_dump_json(), media_type="application/json")

        return handle


def _read(kind: type[Message], data: bytes) -> Message:
    try:
        return kind.model_validate_json(data)
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["loc"]:
            raise BadInput(first_problem(error)) from None
        fields = ", ".join(kind.model_fields)
        raise BadInput(f"the body must be a JSON object in UTF-8, with {fields}: {problem['msg']}") from None
