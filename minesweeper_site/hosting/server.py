"""Granian, the production server, and the numbers that decide how it performs."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from django.core.servers.basehttp import get_internal_wsgi_application
from django.db import connection
from django.template import engines
from django.template.loader import get_template
from django.urls import reverse
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from minesweeper_site.hosting.turns import TakingTurns

# Tuning
DEFAULT_WORKERS = min((os.cpu_count() or 1) + 1, 4)  # one is often waiting its turn to write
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
    if not os.access(os.curdir, os.X_OK):  # as after sudo -u; each worker would try to enter it
        os.chdir(os.sep)
    # Or glibc would keep the memory of a password hash for each thread that ever made one.
    os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(1024 * 1024))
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
    if parent := multiprocessing.parent_process():  # without the GIL, workers are threads
        _stop_on_first_signal()
        threading.Thread(target=_stop_with, args=[parent], daemon=True).start()
    application = get_internal_wsgi_application()
    _warm_up()
    gc.freeze()  # collecting all that is loaded so far would now and then stop every player
    # On PostgreSQL, threads that overlap put the waits for the database to use.
    return TakingTurns(application) if connection.vendor == "sqlite" else application


def _warm_up() -> None:
    """Import every view and compile the game's templates now, not while players wait."""
    reverse("home")
    (folder,) = engines["django"].dirs
    for template in Path(folder, "games").rglob("*.html"):
        get_template(template.relative_to(folder).as_posix())


def _stop_on_first_signal() -> None:
    """Ctrl+C signals a worker twice, from the terminal and from its parent, and so does systemd.

    Left to itself, Granian then often misses both, or hangs with requests in flight. So no thread
    takes these signals, save one that calls Granian's handler once.
    """
    if sys.platform == "win32":
        return
    signals = {signal.SIGINT, signal.SIGTERM}
    signal.pthread_sigmask(signal.SIG_BLOCK, signals)  # threads started later inherit this

    def relay() -> None:
        signal.sigwait(signals)
        handler = signal.getsignal(signal.SIGTERM)
        if not callable(handler):  # still loading, so there is nothing to finish
            os._exit(0)
        handler(signal.SIGTERM, None)

    threading.Thread(target=relay, daemon=True).start()


def _stop_with(parent: BaseProcess) -> None:
    """The workers of a killed server would otherwise keep its port for ever."""
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(SECONDS_TO_FINISH)
    os._exit(1)
