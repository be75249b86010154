"""Passing bytes between two connections on loopback, late or not at all."""

import socket
import time
from contextlib import suppress
from queue import SimpleQueue
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Event, Thread


class Pipe:
    """Joins two sockets. While `flowing` is clear it goes on reading, and delivers nothing."""

    def __init__(self, one, other, flowing, delay=0):
        self.ends, self.flowing, self.delay = (one, other), flowing, delay

    def run(self):
        one, other = self.ends
        Thread(target=self._carry, args=(one, other), daemon=True).start()
        self._carry(other, one)

    def cut(self):
        for end in self.ends:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def _carry(self, source, target):
        on_its_way = SimpleQueue()

        def deliver():
            with suppress(OSError):
                for due, data in iter(on_its_way.get, None):
                    time.sleep(max(due - time.monotonic(), 0))
                    self.flowing.wait()
                    target.sendall(data)
            self.flowing.wait()
            self.cut()

        (deliverer := Thread(target=deliver, daemon=True)).start()
        with suppress(OSError):
            while data := source.recv(65536):
                on_its_way.put((time.monotonic() + self.delay, data))
        on_its_way.put(None)
        deliverer.join()


class Relay(ThreadingTCPServer):
    """A port that leads to another. With `flowing` clear it is like a suspended server.

    With `round_trip`, in seconds, it is like a distant one, and connecting takes that long too.
    """

    daemon_threads, block_on_close, request_queue_size = True, False, 128

    def __init__(self, host, port, round_trip=0):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.upstream, self.port, self.flowing = (host, port), self.server_address[1], Event()
        self.round_trip = round_trip
        self.flowing.set()
        Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.flowing.set()
        self.shutdown()
        self.server_close()


class _Connection(BaseRequestHandler):
    def handle(self):
        time.sleep(self.server.round_trip)
        with socket.create_connection(self.server.upstream) as upstream:
            for end in (self.request, upstream):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            Pipe(self.request, upstream, self.server.flowing, self.server.round_trip / 2).run()
