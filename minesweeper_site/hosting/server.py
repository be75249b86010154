"""Uvicorn, the production server: one process that keeps the workers going."""

import asyncio
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

from django.core.management import CommandError
from uvicorn import Config
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.supervisors import Multiprocess

from minesweeper_site.common.sockets import MAX_MESSAGE_BYTES

DEFAULT_WORKERS = min(os.cpu_count() or 1, 4)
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
    config = Config(
        "minesweeper_site.asgi:application",
        # With more, Windows would need an event loop that holds only 512 sockets.
        workers=1 if sys.platform == "win32" else workers,
        http=_Connection,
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
        timeout_worker_healthcheck=20,  # a busy machine must not have its workers taken for hung
    )
    _Supervisor(config, listener, when_ready).run()


def allow_many_sockets() -> None:
    """Many systems begin a process with room for 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (_MOST_OPEN_FILES, most, 10_240):  # the last is the most that macOS gives
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, wanted), most))
                break


class _Connection(H11Protocol):
    """Uvicorn's idle timer stops at the first byte. This keeps it on until the headers are in."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.timeout_keep_alive_task = self.loop.call_later(
            self.timeout_keep_alive, self.timeout_keep_alive_handler
        )

    def data_received(self, data: bytes) -> None:
        self.conn.receive_data(data)
        self.handle_events()

    def timeout_keep_alive_handler(self) -> None:
        self.transport.close()


class _Supervisor(Multiprocess):
    def __init__(
        self, config: Config, listener: socket.socket, when_ready: Callable[[], None]
    ) -> None:
        hang_up = getattr(signal, "SIGHUP", None)
        is_under_nohup = hang_up and signal.getsignal(hang_up) == signal.SIG_IGN
        super().__init__(config, [listener])
        if hang_up and is_under_nohup:
            signal.signal(hang_up, signal.SIG_IGN)  # the workers inherit this
        self._when_ready = when_ready
        self._is_told_to_stop = False

    def run(self) -> None:
        super().run()
        if not self._is_told_to_stop:
            raise CommandError("A worker could not start. The lines above say why.")

    def init_processes(self) -> None:
        super().init_processes()
        self._settle_workers()
        while not all(worker.is_ready(timeout=0.5) for worker in self.processes):
            self.handle_signals()
            if not all(worker.process.is_alive() for worker in self.processes):
                self.should_exit.set()  # its replacement would only fail in the same way
            if self.should_exit.wait(0.05):
                return
        self._when_ready()

    def keep_subprocess_alive(self) -> None:
        before = list(self.processes)
        super().keep_subprocess_alive()
        if self.processes != before:
            self._settle_workers()

    def _settle_workers(self) -> None:
        for worker in self.processes:
            # With our copy of its end open, a ping to a worker that dies would wait to time out.
            worker.child_conn.close()
        self._give_each_a_core()

    def _give_each_a_core(self) -> None:
        """A worker's threads take turns at one interpreter, which is dear across cores.

        Only where every core has a worker, so that none is left idle.
        """
        if sys.platform == "linux" and len(cores := os.sched_getaffinity(0)) == len(self.processes):
            for core, worker in zip(sorted(cores), self.processes, strict=True):
                with suppress(OSError):  # it has just died
                    os.sched_setaffinity(worker.pid or 0, {core})

    def terminate_all(self) -> None:
        self.sockets[0].close()  # or new clients would queue for workers that are stopping
        if sys.platform == "win32":
            # The console gave them Ctrl+C too. Uvicorn's own signal to them can fail there.
            for worker in self.processes:
                worker.process.join(SECONDS_TO_FINISH)
                worker.process.terminate()
        else:
            super().terminate_all()

    def handle_term(self) -> None:
        self._is_told_to_stop = True
        self.should_exit.set()

    handle_int = handle_break = handle_hup = handle_term
