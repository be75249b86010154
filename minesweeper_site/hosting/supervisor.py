"""The process that starts the workers, replaces those that die or hang, and stops them."""

import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

from django.core.management import CommandError
from uvicorn import Config, Server

from minesweeper_site.hosting.cores import allowed_cores

SECONDS_OF_SILENCE = 20  # a busy machine must not have its workers taken for hung

_SECONDS_BETWEEN_CHECKS = 0.1
_SECONDS_BETWEEN_HEARTBEATS = 1
_KILLED = -9  # the exit code after SIGKILL, which comes from outside
_SPAWN = multiprocessing.get_context("spawn")  # a fork would copy locks and connections


class _Worker:
    def __init__(self, config: Config, listener: socket.socket, core: int | None) -> None:
        self._heartbeats, theirs = _SPAWN.Pipe(duplex=False)
        self.process = _SPAWN.Process(target=_serve, args=(config, listener, theirs))
        self.process.start()
        theirs.close()
        self.core = core
        self.has_served = False
        self._missed_checks = 0  # counted, because a clock would run on while the machine sleeps
        if sys.platform == "linux" and core is not None:
            with suppress(OSError):  # it has just died
                os.sched_setaffinity(self.process.pid or 0, {core})

    def is_healthy(self) -> bool:
        """Whether the worker is alive and has sent a heartbeat lately. Its start has no limit."""
        self._missed_checks += self.has_served
        with suppress(EOFError, OSError):
            while self._heartbeats.poll():
                self._heartbeats.recv_bytes()
                self.has_served, self._missed_checks = True, 0
        is_hung = self._missed_checks * _SECONDS_BETWEEN_CHECKS > SECONDS_OF_SILENCE
        return self.process.is_alive() and not is_hung

    def end(self, seconds: float) -> None:
        """Wait that long for the process to end, and then kill it."""
        self.process.join(seconds)
        self.process.kill()
        self.process.join()
        self._heartbeats.close()


def _serve(config: Config, listener: socket.socket, heartbeats: Connection) -> None:
    """A worker's main function: run Uvicorn, and send heartbeats to the supervisor."""
    config.configure_logging()
    server = Server(config)

    def send_heartbeats() -> None:
        while not server.started:
            time.sleep(_SECONDS_BETWEEN_CHECKS)
        with suppress(OSError):  # the supervisor has gone
            while True:
                heartbeats.send_bytes(b".")
                time.sleep(_SECONDS_BETWEEN_HEARTBEATS)

    threading.Thread(target=send_heartbeats, name="heartbeat", daemon=True).start()
    with suppress(KeyboardInterrupt):  # Uvicorn raises it again once it has stopped
        server.run([listener])


class Supervisor:
    def __init__(self, config: Config, listener: socket.socket) -> None:
        self._config, self._listener = config, listener
        self._workers: list[_Worker] = []
        self._is_ready = self._is_told_to_stop = False

    def run(self, count: int, when_ready: Callable[[], None]) -> None:
        self._listen_for_signals()
        # A worker's threads take turns at one interpreter, which is dear across cores. So each
        # keeps to one, but only where that leaves no core idle.
        cores = allowed_cores()
        try:
            for core in cores if len(cores) == count else [None] * count:
                self._workers.append(_Worker(self._config, self._listener, core))
            while not self._is_told_to_stop:
                self._replace_unhealthy()
                if not self._is_ready and all(each.has_served for each in self._workers):
                    self._is_ready = True
                    when_ready()
                time.sleep(_SECONDS_BETWEEN_CHECKS)
        finally:
            self._stop_all()

    def _listen_for_signals(self) -> None:
        def stop(*_: object) -> None:
            self._is_told_to_stop = True

        for name in ("SIGINT", "SIGTERM", "SIGBREAK", "SIGHUP"):
            if number := getattr(signal, name, None):
                is_under_nohup = name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN
                if not is_under_nohup:
                    signal.signal(number, stop)

    def _replace_unhealthy(self) -> None:
        for place, worker in enumerate(self._workers):
            if worker.is_healthy() or self._is_told_to_stop:
                continue
            worker.end(0)
            gave_up = (worker.process.exitcode or 0) > 0  # a signal makes it negative
            is_site_down = gave_up and not any(each.has_served for each in self._workers)
            crashed_at_start = not self._is_ready and worker.process.exitcode != _KILLED
            if is_site_down or crashed_at_start:  # another try would fail in the same way
                raise CommandError("A worker could not start. The lines above say why.")
            self._workers[place] = _Worker(self._config, self._listener, worker.core)

    def _stop_all(self) -> None:
        self._listener.close()  # or new clients would queue for workers that are stopping
        # On Windows this would kill them at once, and the console has given them Ctrl+C too.
        if sys.platform != "win32":
            for worker in self._workers:
                worker.process.terminate()
        for worker in self._workers:
            worker.end((self._config.timeout_graceful_shutdown or 0) + SECONDS_OF_SILENCE)
