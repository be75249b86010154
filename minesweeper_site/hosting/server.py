"""How Uvicorn, the production server, is set up."""

import os
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

from uvicorn import Config

from minesweeper_site.common.sockets import MAX_MESSAGE_BYTES
from minesweeper_site.hosting.cores import usable_cores
from minesweeper_site.hosting.idling import TimedConnection
from minesweeper_site.hosting.supervisor import Supervisor

DEFAULT_WORKERS = min(usable_cores(), 4)
MOST_WORKERS = 64
SECONDS_TO_FINISH = 10  # for requests in flight, once the server is told to stop
SECONDS_FOR_HEADERS = 30  # which is also how long an idle connection is kept
LONGEST_MESSAGE_BYTES = 8 * MAX_MESSAGE_BYTES  # up to here it is refused; past it, the socket ends

_MOST_OPEN_FILES = 65_536


def run(listener: socket.socket, workers: int, when_ready: Callable[[], None]) -> None:
    """Serve until SIGTERM or Ctrl+C."""
    if not os.access(os.curdir, os.X_OK):  # as after sudo -u; each worker would try to enter it
        os.chdir(os.sep)
    # Or glibc would keep the memory of a password hash for each thread that ever made one.
    os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(1024 * 1024))
    os.environ.setdefault("MALLOC_ARENA_MAX", "2")  # and a heap for each thread
    allow_many_sockets()
    is_windows = sys.platform == "win32"
    config = Config(
        "minesweeper_site.asgi:application",
        workers=1,  # in each process that the supervisor starts, whatever WEB_CONCURRENCY says
        loop="minesweeper_site.hosting.accepting:Loop" if is_windows else "auto",
        http=TimedConnection,
        ws="websockets-sansio",
        ws_max_size=LONGEST_MESSAGE_BYTES,
        ws_per_message_deflate=False,  # it costs each socket memory, and most replies are 200 B
        lifespan="on",
        proxy_headers=False,  # our middleware reads them, because WSGI servers need it to
        server_header=False,
        access_log=False,
        log_config=None,  # Uvicorn then logs through the site's handlers
        log_level="error",
        timeout_keep_alive=SECONDS_FOR_HEADERS,
        timeout_graceful_shutdown=SECONDS_TO_FINISH,
    )
    Supervisor(config, listener).run(1 if is_windows else workers, when_ready)


def allow_many_sockets() -> None:
    """Raise the limit on open files, which many systems set to 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (_MOST_OPEN_FILES, most, 10_240):  # the last is the most that macOS gives
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, wanted), most))
                break
