"""Granian, the production server, and the numbers that decide how it performs."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from typing import Any

from django.urls import reverse
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

# Tuning
DEFAULT_WORKERS = min(os.cpu_count() or 1, 4)
THREADS_IN_A_WORKER = 4  # each keeps a database connection open
CONNECTIONS_TO_A_WORKER = 1024  # Granian's backpressure; an idle browser's connection counts too
CONNECTIONS_WAITING = 1024  # the listen backlog

MOST_WORKERS = 64
SECONDS_TO_FINISH = 10  # for requests in flight, once the server is told to stop

# With no handlers of its own, Granian logs through the site's.
_GRANIAN_LOGGING: dict[str, Any] = {"handlers": {}, "loggers": {}}


def run(ip: str, port: int, workers: int) -> None:
    """Serve until SIGTERM or Ctrl+C."""
    # A forked worker would inherit this process's settings, locks and database connections.
    multiprocessing.set_start_method("spawn", force=True)
    Granian(
        "minesweeper_site.wsgi:application",
        address=ip,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        workers=workers,
        blocking_threads=THREADS_IN_A_WORKER,
        backpressure=CONNECTIONS_TO_A_WORKER,
        backlog=CONNECTIONS_WAITING,
        respawn_failed_workers=True,
        workers_kill_timeout=SECONDS_TO_FINISH,
        log_level=LogLevels.error,
        log_dictconfig=_GRANIAN_LOGGING,
    ).serve(target_loader=_start_worker, wrap_loader=False)


def _start_worker() -> Callable[..., Any]:
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    from minesweeper_site.wsgi import application

    reverse("home")  # imports every view now, rather than during someone's first request
    return application


def _stop_with_parent() -> None:
    """The workers of a killed server would otherwise keep its port for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(SECONDS_TO_FINISH)
        os._exit(1)
