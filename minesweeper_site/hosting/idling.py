"""Ends a connection that is too long without a whole request.

Uvicorn's own timer stops at a request's first byte, so headers could be sent slowly without end.
"""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from uvicorn import Config
from uvicorn.protocols.http.h11_impl import H11Protocol

_KEY = "idle_timer"  # in the state of each of the connection's requests


class _IdleTimer:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._requests = 0  # the next can begin before the last has quite ended
        self._countdown: asyncio.TimerHandle | None = None

    def watch(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._start()

    def stop(self) -> None:
        if self._countdown:
            self._countdown.cancel()
            self._countdown = None

    @contextmanager
    def held(self) -> Iterator[None]:
        self._requests += 1
        self.stop()
        try:
            yield
        finally:
            self._requests -= 1
            self._start()

    def _start(self) -> None:
        if not (self._requests or self._transport.is_closing()):
            loop = asyncio.get_running_loop()
            self._countdown = loop.call_later(self._seconds, self._transport.close)


class TimedConnection(H11Protocol):
    """Uvicorn's HTTP protocol with an idle timer. It overrides only asyncio's own callbacks."""

    def __init__(self, config: Config, app_state: dict[str, Any], **options: Any) -> None:
        self._idle_timer = _IdleTimer(config.timeout_keep_alive)
        super().__init__(config, app_state={**app_state, _KEY: self._idle_timer}, **options)

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._idle_timer.watch(transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self._idle_timer.stop()
        super().connection_lost(exc)


def not_idle(scope: Mapping[str, Any]) -> AbstractContextManager[None]:
    """Pause the connection's idle timer while a request is answered, or a socket is open."""
    timer: _IdleTimer | None = scope.get("state", {}).get(_KEY)
    return timer.held() if timer else nullcontext()
