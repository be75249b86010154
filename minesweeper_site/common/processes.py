"""Child processes, for work that would hold the interpreter while players wait."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, wait
from typing import TypeVar

T = TypeVar("T")


class BusyError(Exception):
    """The work was not done, and may be asked for again in a moment."""


class ChildProcess:
    """Runs functions one at a time. Until it is started, they run in the caller's own thread."""

    def __init__(self, most_waiting: int) -> None:
        self._places = threading.BoundedSemaphore(most_waiting)
        self._replacing = threading.Lock()
        self._executor: ProcessPoolExecutor | None = None

    def start(self) -> None:
        spawn = multiprocessing.get_context("spawn")  # a fork would copy locks and connections
        self._executor = ProcessPoolExecutor(1, spawn, _settle_in)
        wait([self._executor.submit(int)])  # it starts now, rather than while a player waits

    def stop(self) -> None:
        if executor := self._executor:
            self._executor = None
            executor.shutdown(cancel_futures=True)

    def run(self, work: Callable[[], T]) -> T:
        if (executor := self._executor) is None:
            return work()
        if not self._places.acquire(blocking=False):
            raise BusyError
        try:
            return executor.submit(work).result()
        except BrokenExecutor:
            with self._replacing:
                if self._executor is executor:
                    self.start()
            raise BusyError from None
        finally:
            self._places.release()


def _settle_in() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches us too, but the parent ends us
    if sys.platform != "win32":
        os.nice(10)  # moves come first
    when_parent_dies(lambda: os._exit(1))


def when_parent_dies(action: Callable[[], object]) -> None:
    """A process that is killed cannot stop its children, so they watch for it."""
    if parent := multiprocessing.parent_process():

        def watch() -> None:
            parent.join()
            action()

        threading.Thread(target=watch, daemon=True).start()
