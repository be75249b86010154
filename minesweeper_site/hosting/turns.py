"""Lets a worker's quick requests run one after another.

Threads that run at once pass Python's interpreter lock around at every SQLite call, even while
one of them holds the database. A worker has several only so that a slow request stalls nobody.
"""

import threading
import time
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

LONGEST_TURN_SECONDS = 0.02


class TakingTurns:
    def __init__(self, application: WSGIApplication) -> None:
        self._application = application
        self._turn = threading.Lock()
        self._turn_ends = 0.0

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if not self._turn.acquire(timeout=max(self._turn_ends - time.monotonic(), 0)):
            return self._application(environ, start_response)  # beside the slow one
        try:
            self._turn_ends = time.monotonic() + LONGEST_TURN_SECONDS
            return self._application(environ, start_response)
        finally:
            self._turn.release()
