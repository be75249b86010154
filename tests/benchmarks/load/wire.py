"""Bare HTTP and WebSocket clients. Libraries would take too much of the cores that we share."""

import asyncio
import re
from collections import deque
from urllib.parse import urlencode

_ZERO_MASK = bytes(4)  # it leaves the text as it is, and the server unmasks it all the same


class Browser:
    """Cookies, and one kept-alive connection."""

    def __init__(self, server, address="127.0.0.1"):
        self.server, self.address = server, address
        self.cookies, self.reader = {}, None

    def _head(self, method, path, more, server):
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        return (
            f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1:{server.port}\r\nCookie: {cookies}\r\n"
            f"X-Forwarded-For: {self.address}\r\nAccept-Encoding: gzip\r\n{more}\r\n"
        )

    async def request(self, method, path, fields=None, header=""):
        """The reply's head. Anything but a success or a redirect is an error."""
        loop = asyncio.get_running_loop()
        if self.reader is None or loop.time() - self.used_at > 20:  # before the server hangs up
            self.hang_up()
            self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.server.port)
        body, self.used_at = urlencode(fields or {}), loop.time()
        more = (
            f"X-CSRFToken: {self.cookies.get('csrftoken', '')}\r\n{header}"
            f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body)}\r\n"
        )
        self.writer.write((self._head(method, path, more, self.server) + body).encode())
        head = (await self.reader.readuntil(b"\r\n\r\n")).decode()
        content = await self.reader.readexactly(int(re.search(r"content-length: (\d+)", head)[1]))
        self.cookies.update(re.findall(r"set-cookie: *(\w+)=([^;]*)", head))
        if head[9:12] not in ("200", "302"):
            raise ConnectionError(f"{path}: {head[9:12]} {content[:200]}")
        return head

    def hang_up(self):
        if self.reader:
            self.reader = None
            self.writer.close()

    async def open_socket(self, server=None, path="/live/"):
        server = server or self.server
        more = (
            f"Origin: {server.url}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
        )
        loop = asyncio.get_running_loop()
        transport, socket = await loop.create_connection(Socket, "127.0.0.1", server.port)
        transport.write(self._head("GET", path, more, server).encode())
        if not (head := await socket.receive()).startswith(b"HTTP/1.1 101"):
            raise ConnectionError(f"/live/: {head[:200]}")
        return socket


class Socket(asyncio.Protocol):
    def __init__(self):
        self.buffer, self.is_open, self.is_lost = b"", False, False
        self.arrived, self.waiter = deque(), None
        self.set_aside = lambda _message: False  # true for those that nobody will wait for

    def connection_made(self, transport):
        self.transport = transport

    def connection_lost(self, _error):
        self.is_lost = True
        self._wake()

    def data_received(self, data):
        self.buffer += data
        if not self.is_open and b"\r\n\r\n" in self.buffer:
            head, _, self.buffer = self.buffer.partition(b"\r\n\r\n")
            self.is_open = True
            self.arrived.append(head)
        while self.is_open and self._take_frame():
            pass
        self._wake()

    def _take_frame(self):
        buffer = self.buffer
        if len(buffer) < 2:
            return False
        start = {126: 4, 127: 10}.get(buffer[1], 2)
        end = start + (int.from_bytes(buffer[2:start]) if start > 2 else buffer[1])
        if len(buffer) < end:
            return False
        self.buffer = buffer[end:]
        if buffer[0] == 0x81 and not self.set_aside(buffer[start:end]):
            self.arrived.append(buffer[start:end])
        elif buffer[0] == 0x89:  # a ping
            self._send_frame(0x8A, buffer[start:end])
        return True

    def _wake(self):
        if self.waiter and not self.waiter.done() and (self.arrived or self.is_lost):
            self.waiter.set_result(None)

    def _send_frame(self, kind, data):
        size = len(data)
        length = bytes([0x80 | size]) if size < 126 else b"\xfe" + size.to_bytes(2)
        if not self.transport.is_closing():
            self.transport.write(bytes([kind]) + length + _ZERO_MASK + data)

    def send(self, text):
        self._send_frame(0x81, text.encode())

    async def receive(self):
        if not (self.arrived or self.is_lost):
            self.waiter = asyncio.get_running_loop().create_future()
            await self.waiter
        if not self.arrived:
            raise ConnectionError("The socket closed.")
        if (message := self.arrived.popleft()).startswith(b"<p data-refused"):
            raise ConnectionError(message)
        return message

    def close(self):
        self._send_frame(0x88, (1001).to_bytes(2))
        self.transport.close()
