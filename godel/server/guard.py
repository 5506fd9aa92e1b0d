"""What stands before every endpoint: no other origin, the token, and the limit on a body."""

import re
import secrets
import sqlite3
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from godel.errors import BadInput
from godel.server import rasa
from godel.server.access import Access
from godel.server.token import TOKEN_FILE, TOKEN_VARIABLE

MAX_BODY_BYTES = 4 * 10**6

_LOOPBACK_NAME = re.compile(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?", re.IGNORECASE)
_PROXY_HEADERS = frozenset({"forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip"})


def refusal(error: HTTPException) -> JSONResponse:
    return JSONResponse({"error": error.detail}, error.status_code, error.headers)


@dataclass(frozen=True)
class Guard:
    """There are no cookies, because a browser would send them to every other port of the host."""

    app: ASGIApp
    access: Access
    on_loopback: bool
    routing_paths: Collection[str]
    """They neither write nor show stored texts, unless requests are logged. Any other path needs the token."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            unread = [{"type": "http.request", "body": await self._admit(Request(scope, receive))}]
        except HTTPException as error:
            await refusal(error)(scope, receive, send)
            return
        except ClientDisconnect:
            return

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await self.app(scope, replay, send)

    async def _admit(self, request: Request) -> bytes:
        path, headers = request.scope["path"], dict(request.headers.items())
        host, origin = headers.get("host", ""), headers.get("origin")
        foreign = origin is not None and origin not in (f"http://{host}", f"https://{host}")
        if foreign or headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            raise HTTPException(403, "a web page from another origin may not use this server; type its address in")
        try:
            self.access.refresh()
        except (BadInput, sqlite3.Error, OSError):  # Whoever asks has shown no token yet, so no path is named.
            raise HTTPException(503, "the workspace is gone or cannot be opened; the server's log says why") from None
        need = self._why_a_token_is_needed(path, host, proxied=not _PROXY_HEADERS.isdisjoint(headers))
        if need is None or self._carries_token(request):
            return await _body(request)
        if path == rasa.PATH:
            with suppress(ValidationError):
                body = await _body(request)
                if self._is_token(rasa.Parse.model_validate_json(body).token):
                    return body
        raise HTTPException(
            401,
            f"the token is missing or wrong, and {need}; it is the server's {TOKEN_VARIABLE} or else in "
            f"the workspace's file `{TOKEN_FILE}`: send it as `Authorization: Bearer TOKEN` or ?token=TOKEN",
            {"WWW-Authenticate": "Bearer"},
        )

    def _why_a_token_is_needed(self, path: str, host: str, *, proxied: bool) -> str | None:
        if not self.on_loopback:
            return None if path == "/health" else "this server is not on loopback"
        if not _LOOPBACK_NAME.fullmatch(host):
            # A page whose own name was pointed at loopback (DNS rebinding) counts as the same origin.
            return "the Host header does not name loopback"
        if proxied:
            return "the request came through a proxy"
        if path in self.routing_paths:
            return "routed requests are stored (log_requests in godel.toml)" if self.access.logs_requests else None
        return None if path in ("/health", "/openapi.json") else "only routing is open without it"

    def _carries_token(self, request: Request) -> bool:
        scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
        bearer = credentials.strip() if scheme.lower() == "bearer" else None
        return self._is_token(bearer) or self._is_token(request.query_params.get("token"))

    def _is_token(self, given: str | None) -> bool:
        return given is not None and secrets.compare_digest(given.encode(), self.access.token.encode())


async def _body(request: Request) -> bytes:
    body = bytearray()
    if int(request.headers.get("content-length", 0)) <= MAX_BODY_BYTES:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                break
        else:
            return bytes(body)
    raise HTTPException(413, f"the body is over the limit of {MAX_BODY_BYTES:,} bytes; send it in parts")
