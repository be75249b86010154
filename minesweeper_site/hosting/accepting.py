"""The event loop for Windows, which accepts its connections on a thread.

Python's own loop there closes the listener for good when one client resets its connection while it
is being accepted (https://github.com/python/cpython/issues/93821).
"""

import asyncio
import select
import socket
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

if sys.platform == "win32":
    from asyncio import ProactorEventLoop as _SystemLoop  # the other holds only 512 sockets
else:
    from asyncio import SelectorEventLoop as _SystemLoop

_SECONDS_BETWEEN_CHECKS = 0.1  # of whether to stop
_SECONDS_AFTER_FAILURE = 0.01  # so that a lasting one, such as too many open files, does not spin

_ProtocolFactory = Callable[[], asyncio.Protocol]


class Loop(_SystemLoop):
    async def create_server(  # type: ignore[override]
        self, factory: _ProtocolFactory, *, sock: socket.socket, backlog: int, **_: Any
    ) -> "_Acceptor":
        sock.listen(backlog)
        sock.setblocking(False)
        return _Acceptor(self, factory, sock)


class _Acceptor:
    """As much of an `asyncio.Server` as Uvicorn uses."""

    def __init__(self, loop: Loop, factory: _ProtocolFactory, listener: socket.socket) -> None:
        self._loop, self._factory, self._listener = loop, factory, listener
        self._is_closed = False
        self._thread = threading.Thread(target=self._accept_all, name="accepting", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._is_closed = True
        self._thread.join()  # the listener is closed next

    async def wait_closed(self) -> None:
        """Uvicorn has already waited for the connections."""

    def _accept_all(self) -> None:
        while not self._is_closed:
            try:
                if select.select([self._listener], [], [], _SECONDS_BETWEEN_CHECKS)[0]:
                    connection, _ = self._listener.accept()
                    asyncio.run_coroutine_threadsafe(self._take(connection), self._loop)
            except OSError:
                time.sleep(_SECONDS_AFTER_FAILURE)

    async def _take(self, connection: socket.socket) -> None:
        if self._is_closed:
            return connection.close()
        try:
            await self._loop.connect_accepted_socket(self._factory, connection)
        except OSError:  # the client has gone already
            connection.close()
