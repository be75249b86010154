"""One serving process, from its start to its end."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from pathlib import Path
from typing import Any

from django.template import engines
from django.template.loader import get_template
from django.urls import reverse

from games.formats.replays.reading import READER
from games.modes import MODES
from games.services.solver_calls import start_solvers, stop_solvers
from minesweeper_site.common.sockets import Receive, Send
from minesweeper_site.hosting import locks
from minesweeper_site.hosting.handler import Handler
from minesweeper_site.hosting.idling import not_idle
from minesweeper_site.hosting.server import SECONDS_TO_FINISH

# A thread needs the interpreter back after each statement, often while it holds the database's
# write lock. By default it would wait 5 ms each time for a busy one.
_SECONDS_BETWEEN_THREAD_SWITCHES = 0.001
# With Python's defaults, the collector would walk a thousand sockets' objects again and again.
_COLLECTION_THRESHOLDS = (20_000, 10, 20)


class Worker:
    def __init__(self) -> None:
        self._handler = Handler()

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            with not_idle(scope):
                return await self._handler(scope, receive, send)
        await receive()
        with locks.serving():  # a worker outlives a killed parent by its last requests
            _start()
            await send({"type": "lifespan.startup.complete"})
            await receive()
        stop_solvers()
        READER.stop()
        return await send({"type": "lifespan.shutdown.complete"})


def _start() -> None:
    threading.Thread(target=_stop_with_parent, name="parent", daemon=True).start()
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # the parent decides what a hang-up means
    start_solvers()
    # Import every view and compile the game's templates now, not while players wait.
    reverse("home")
    (folder,) = engines["django"].dirs
    for part in {mode.templates for mode in MODES.values()}:
        for template in Path(folder, part).rglob("*.html"):
            get_template(template.relative_to(folder).as_posix())
    gc.freeze()  # collecting all that is loaded so far would now and then stop every player
    gc.set_threshold(*_COLLECTION_THRESHOLDS)
    sys.setswitchinterval(_SECONDS_BETWEEN_THREAD_SWITCHES)


def _stop_with_parent() -> None:
    """The workers of a killed server would otherwise keep its port for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(SECONDS_TO_FINISH)
        os._exit(1)
