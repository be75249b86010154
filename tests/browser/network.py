"""A proxy in front of the test server that delays and breaks the requests that carry moves."""

import time
from collections import Counter
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

DROP_REQUEST, DROP_REPLY = "request dropped", "reply dropped"
BROKEN_REQUESTS = ["net::", "500", "503", "htmx:"]  # how the console reports them


class BadNetwork(ThreadingHTTPServer):
    """`faults` yields the fate of each batch of moves: None, a drop, or a status to answer."""

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.upstream, self.folder = server.port, server.folder
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.latency = 0
        self.faults = iter(())
        self.dealt = Counter()

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A browser that leaves a page hangs up on its requests."""


class _Relay(BaseHTTPRequestHandler):
    def do_GET(self):
        network = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        has_moves = self.path.endswith("/moves/") and "HX-Request" in self.headers
        fault = next(network.faults, None) if has_moves else None
        delay = network.latency / 2 if has_moves else 0
        network.dealt[fault] += has_moves
        time.sleep(delay)
        if isinstance(fault, int):
            self.send_error(fault)
        elif fault != DROP_REQUEST:
            upstream = HTTPConnection("127.0.0.1", network.upstream, timeout=30)
            upstream.request(self.command, self.path, body, dict(self.headers))
            reply = upstream.getresponse()
            content = reply.read()
            upstream.close()
            time.sleep(delay)
            if fault != DROP_REPLY:
                self._pass_on(reply, content)

    do_POST = do_GET

    def _pass_on(self, reply, content):
        self.send_response_only(reply.status)
        for name, value in reply.getheaders():
            if name.lower() not in ("connection", "transfer-encoding"):
                self.send_header(name, value)
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
