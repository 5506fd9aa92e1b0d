"""The HTTP endpoints."""

import asyncio
import sqlite3
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Security
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.security import HTTPBearer
from pydantic.warnings import UnsupportedFieldAttributeWarning
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from godel import console
from godel.errors import BadInput
from godel.runtime.decision import Decision
from godel.server import rasa
from godel.server.access import Access
from godel.server.batcher import Batcher
from godel.server.bodies import Decisions, Done, Feedback, Health, JsonRoute, Problem, Questions, Requests, Skip, Wanted
from godel.server.follower import Follower
from godel.server.guard import Guard, refusal
from godel.service import edit, review
from godel.service.annotations import annotation_of, entities_of
from godel.service.report import report
from godel.service.requests import one_request
from godel.service.router import Router
from godel.service.skills import Skills
from godel.store import Store
from godel.store.tables.episodes import Episode

# Only so that the OpenAPI document names the scheme. The Guard does the checking.
_NEEDS_TOKEN = [Security(HTTPBearer(auto_error=False))]
_ROUTING_PATHS = ("/route", rasa.PATH)


@contextmanager
def open_app(home: Path, *, on_loopback: bool) -> Iterator[Guard]:
    app = FastAPI(
        title="godel",
        version=version("godel"),
        responses={"4XX": {"model": Problem, "description": "One line that names the cause."}},
        exception_handlers=dict.fromkeys((HTTPException, BadInput, sqlite3.Error, OSError, Exception), _failure),
        # The docs pages load scripts from the internet, and a trace would hold ?token=.
        docs_url=None,
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    with (
        Router(home, loads_on_request=False) as router,
        Follower(router, access := Access(home, router)) as follower,
        closing(Batcher(router)) as batcher,
        Skills(home) as skills,
    ):
        _add_routing(app, router, batcher, follower)
        _add_learning(app, home, skills)
        _add_pages(app, home, access)
        # FastAPI hides this warning of its own making, but not for messages whose building is deferred.
        with warnings.catch_warnings(action="ignore", category=UnsupportedFieldAttributeWarning):
            app.openapi()
        yield Guard(_with_direct_routing(app), access, on_loopback, _ROUTING_PATHS)


def _with_direct_routing(app: FastAPI) -> ASGIApp:
    """Routing skips FastAPI's middleware and its search of the paths, which take time from the encoder."""
    routes = (route for route in app.routes if isinstance(route, JsonRoute) and route.path in _ROUTING_PATHS)
    handlers = {("POST", route.path): route.get_route_handler() for route in routes}

    async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
        if not (handle := handlers.get((scope["method"], scope["path"]))):
            await app(scope, receive, send)
            return
        request = Request(scope, receive)
        try:
            response = await handle(request)
        except Exception as error:
            response = await _failure(request, error)
            if response.status_code == 500:
                traceback.print_exc()
        await response(scope, receive, send)

    return dispatch


def _add_routing(app: FastAPI, router: Router, batcher: Batcher, follower: Follower) -> None:
    # None of these uses FastAPI's threads, which writers may fill while they wait for the database.
    @_post(app, "/route", needs_token=False)
    async def route(body: Requests) -> Decision | Decisions:
        """The calls that one request asks for, or each of many."""
        if body.text is not None and body.texts is None:
            read = partial(one_request, body.text, body.values, body.after, body.now)
            # Long lists of values would hold up every other request.
            return await batcher.route(await asyncio.to_thread(read) if body.values else read(), body.read_only)
        if body.texts is not None and body.text is None:
            given = body.model_dump(include={"read_only", "values", "after", "now"})
            return Decisions(decisions=await asyncio.to_thread(router.route_many, body.texts, **given))
        raise BadInput("give either text or texts")

    @_post(app, rasa.PATH, needs_token=False)
    async def parse(body: rasa.Parse) -> rasa.Parsed:
        """Pick the route for one request, and answer as a Rasa server does."""
        return await rasa.parse(body.text, batcher.route)

    @app.get("/health")
    async def health() -> Health:
        """Degraded means that it answers, but not from the variant in force."""
        problem = follower.problem
        return Health(status="degraded" if problem else "ok", variant=router.variant, problem=problem)


def _add_learning(app: FastAPI, home: Path, skills: Skills) -> None:
    one_review = threading.Lock()  # Each loads a model of its own.

    @_post(app, "/feedback")
    def feedback(body: Feedback) -> edit.Lesson:
        """This text gets this answer from now on, and the next refit learns from it."""
        if body.marked is not None and body.entities is not None:
            raise BadInput("give either entities or marked")
        entities = body.model_dump()["entities"] if body.marked is None else entities_of(body.text, body.marked)
        with Store(home) as store:
            return edit.teach(store, body.text, body.route, annotation_of(body.text, entities, body.arguments))

    @_post(app, "/episodes")
    def episodes(body: Episode) -> Done:
        """Record a request and the tool calls that served it. A night compiles successful ones into skills."""
        skills.record(body.request, body.calls, success=body.success)
        return Done()

    @_post(app, "/review/questions")
    def questions(body: Wanted) -> Questions:
        """The questions whose answers are worth most. Each is recorded as asked; answer it through /feedback."""
        with one_review, Store(home) as store:
            session = review.Review(store)
            return Questions(
                questions=session.questions(body.count),
                routes=[route.name for route in edit.list_routes(store)],
                possible_routes=session.possible_routes(),
            )

    @_post(app, "/review/skip")
    def skip(body: Skip) -> Done:
        """Do not ask this question again."""
        with Store(home) as store:
            review.skip(store, body.text)
        return Done()


def _add_pages(app: FastAPI, home: Path, access: Access) -> None:
    @app.get("/", include_in_schema=False)
    @app.get("/report", response_class=HTMLResponse, dependencies=_NEEDS_TOKEN)
    def report_page() -> HTMLResponse:
        """The morning report, as it stands."""
        with Store(home) as store:
            return HTMLResponse(console.report_page(report(store), access.token))

    @app.get("/review", response_class=HTMLResponse, dependencies=_NEEDS_TOKEN)
    def review_page() -> HTMLResponse:
        """Answer questions, one key each."""
        return HTMLResponse(console.review_page(access.token))


def _post(app: FastAPI, path: str, *, needs_token: bool = True) -> Callable[[Callable[..., Any]], None]:
    return lambda endpoint: app.router.add_api_route(
        path,
        endpoint,
        methods=["POST"],
        route_class_override=JsonRoute,
        dependencies=_NEEDS_TOKEN if needs_token else None,
    )


async def _failure(request: Request, error: Exception) -> JSONResponse:
    match error:
        case HTTPException():
            status, cause = error.status_code, f"{error.detail}; /openapi.json lists the endpoints"
        case BadInput():
            # A page takes no input, so there the fault lies with the workspace.
            status, cause = 400 if request.method == "POST" else 503, str(error)
        case sqlite3.Error() | OSError():
            status, cause = 503, f"the workspace cannot be used: {error}"
        case _:
            status, cause = 500, "a fault in godel; the server's standard error has the details"
    return refusal(HTTPException(status, cause, getattr(error, "headers", None)))
