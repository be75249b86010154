"""A socket that has closed holds no memory, even before any garbage is collected."""

import asyncio
import gc
from weakref import WeakSet

from django.contrib.messages.middleware import MessageMiddleware

from minesweeper_site.hosting.handler import Handler
from tests.hosting.playing import eventually

SCOPE = {
    "type": "websocket",
    "scheme": "ws",
    "path": "/live/",
    "client": ("127.0.0.1", 1),
    "headers": [(b"host", b"testserver"), (b"origin", b"http://testserver")],
}


def test_a_closed_sockets_request_is_freed_at_once(monkeypatch):
    requests, held_while_open = WeakSet(), []
    events = [{"type": "websocket.disconnect"}, {"type": "websocket.connect"}]
    add_messages = MessageMiddleware.process_request
    monkeypatch.setattr(
        MessageMiddleware,
        "process_request",
        lambda self, request: requests.add(request) or add_messages(self, request),
    )

    async def receive():
        return events.pop()

    async def send(event):
        held_while_open.append((event["type"], len(requests)))

    gc.disable()
    try:
        asyncio.run(Handler()(SCOPE, receive, send))
        assert held_while_open == [("websocket.accept", 1)]
        eventually(lambda: not requests)  # the thread that made the response lets go of it too
    finally:
        gc.enable()
