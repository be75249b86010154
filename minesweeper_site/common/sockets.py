"""WebSockets. One begins as an ordinary request, which passes the same middleware as any other."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponse

Receive = Callable[[], Awaitable[Mapping[str, Any]]]
Send = Callable[[Mapping[str, Any]], Awaitable[None]]

MAX_MESSAGE_BYTES = 32 * 1024

_SECONDS_TO_CLOSE = 1


class SocketClosedError(Exception):
    """The client has gone."""


class Socket:
    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send

    async def accept(self) -> None:
        await self._receive()  # the server's notice that the client has connected
        await self._tell({"type": "websocket.accept"})

    async def receive(self) -> str | bytes:
        event = await self._receive()
        if event["type"] == "websocket.disconnect":
            raise SocketClosedError
        message: str | bytes = event.get("text") or event.get("bytes") or ""
        return message

    async def send(self, text: str) -> None:
        """Waits while the client is behind, until it catches up or misses a ping."""
        await self._tell({"type": "websocket.send", "text": text})

    async def close(self, code: int) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_CLOSE):  # the client may not be reading
                await self._tell({"type": "websocket.close", "code": code})

    async def _tell(self, event: Mapping[str, Any]) -> None:
        try:
            await self._send(event)
        # Uvicorn raises the second for a socket that it has closed itself, as for a missed ping.
        except (OSError, RuntimeError):
            raise SocketClosedError from None


class SocketResponse(HttpResponse):
    """A view's consent. The server then runs `converse` on its event loop until the socket ends."""

    status_code = 101

    def __init__(self, converse: Callable[[Socket], Awaitable[None]]) -> None:
        super().__init__()
        self.converse = converse


def asks_for_socket(request: HttpRequest) -> bool:
    return bool(getattr(request, "scope", {}).get("type") == "websocket")
