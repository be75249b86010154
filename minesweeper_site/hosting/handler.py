"""Django on an ASGI server.

The event loop does all the waiting, for clients and for a turn in a lane (`common/lanes.py`), so
waiting never holds a thread. A request then runs through the middleware and its view on one thread.
Django's own ASGI handler changes threads at each middleware, which costs more than a move itself.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, ExitStack, closing, contextmanager, nullcontext, suppress
from functools import partial
from io import BytesIO
from typing import Any

from django.conf import settings
from django.core import signals
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.urls import Resolver404, ResolverMatch, resolve
from django.utils import translation

from minesweeper_site.common.lanes import HEAVY_LANE, HEAVY_RESPONSES, Client, lane_for
from minesweeper_site.common.refusals import RefusedError
from minesweeper_site.common.responses import refusal_response
from minesweeper_site.common.sockets import Receive, Send, Socket, SocketClosedError, SocketResponse
from minesweeper_site.hosting import bodies
from minesweeper_site.hosting.proxies import apply_proxy_headers

_PIECE_BYTES = 64 * 1024
_HTTP_SCHEMES = {"ws": "http", "wss": "https"}

_Run = Callable[..., Awaitable[Any]]  # calls a function on a thread, in the client's turn


class Handler(BaseHandler):
    def __init__(self) -> None:
        super().__init__()
        self.load_middleware()

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        with suppress(SocketClosedError):
            if converse := await self._answer(scope, receive, send):
                await converse(Socket(receive, send))

    async def _answer(
        self, scope: dict[str, Any], receive: Receive, send: Send
    ) -> Callable[[Socket], Awaitable[None]] | None:
        """For a socket that is accepted, returns what runs it, and keeps nothing else alive."""
        request = _request_for(scope)
        client, lane = Client.of(request), lane_for(request.method, request.resolver_match)
        run, is_http = partial(lane.run, client), scope["type"] == "http"
        async with AsyncExitStack() as cleanup:
            try:
                if is_http:
                    await bodies.receive_from_asgi(
                        request, receive, cleanup.enter_context(ExitStack())
                    )
                cleanup.enter_context(lane.requests.hold(client.address))
                if lane is HEAVY_LANE:
                    await cleanup.enter_async_context(HEAVY_RESPONSES.take(client))
                # A heavy page that nobody waits for any more is not worth making.
                is_droppable = is_http and lane is HEAVY_LANE and request.method == "GET"
                with _until_hang_up(run, receive) if is_droppable else nullcontext(run) as run_view:
                    response = await run_view(self._respond, request)
            except RefusedError as refusal:
                response = refusal_response(request, refusal)
                response["Connection"] = "close"
            if isinstance(response, SocketResponse):
                return response.converse
            event = "http.response" if is_http else "websocket.http.response"
            await send({"type": f"{event}.start", **_head(response)})
            if isinstance(response, StreamingHttpResponse):
                with closing(response), _until_hang_up(run, receive) as run_piece:
                    await _stream(response, event, run_piece, send)
            else:
                assert isinstance(response, HttpResponse)
                await send({"type": f"{event}.body", "body": response.content})
        return None

    def _respond(self, request: ASGIRequest) -> HttpResponseBase:
        signals.request_started.send(sender=type(self), scope=request.scope)
        response = self.get_response(request)
        if not response.streaming:
            response.close()
        return response

    def resolve_request(self, request: HttpRequest) -> ResolverMatch:
        """Django's, but the route has usually been found already, to choose the lane."""
        return request.resolver_match or super().resolve_request(request)


def _request_for(scope: dict[str, Any]) -> ASGIRequest:
    scheme = _HTTP_SCHEMES.get(scope["scheme"], scope["scheme"])
    request = ASGIRequest({"method": "GET", **scope, "scheme": scheme}, BytesIO())
    if settings.TRUSTED_PROXIES:
        apply_proxy_headers(request)
    if not request.path.startswith(settings.STATIC_URL):
        with suppress(Resolver404):
            request.resolver_match = resolve(request.path_info)
            request.resolver_match.tried = None  # 4 kB for debugging, which a socket would keep
    # For a refusal that is made on the event loop. The middleware looks up the account's language.
    translation.activate(translation.get_language_from_request(request))
    return request


@contextmanager
def _until_hang_up(run: _Run, receive: Receive) -> Iterator[_Run]:
    """Like `run`, but work is skipped if its client has gone by the time that its turn comes."""
    hung_up = asyncio.ensure_future(receive())

    def if_wanted(work: Callable[..., Any], *arguments: Any) -> Any:
        if hung_up.done():
            raise SocketClosedError
        return work(*arguments)

    try:
        yield partial(run, if_wanted)
    finally:
        hung_up.cancel()


def _head(response: HttpResponseBase) -> dict[str, Any]:
    cookies = [("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values()]
    headers = [
        (name.lower().encode(), value.encode("latin-1"))
        for name, value in [*response.items(), *cookies]
    ]
    return {"status": response.status_code, "headers": headers}


async def _stream(response: StreamingHttpResponse, event: str, run: _Run, send: Send) -> None:
    """Each piece takes a turn of its own, and only once the client has taken the one before."""
    parts, is_last = iter(response), False
    while not is_last:
        piece, is_last = await run(_next_piece, parts)
        await send({"type": f"{event}.body", "body": piece, "more_body": not is_last})


def _next_piece(parts: Iterator[bytes]) -> tuple[bytes, bool]:
    piece = b""
    for part in parts:
        piece += part
        if len(piece) >= _PIECE_BYTES:
            return piece, False
    return piece, True
