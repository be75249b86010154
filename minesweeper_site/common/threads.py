"""Threads for the event loop's blocking work: Django's views, and any use of the database."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from typing import Any, TypeVar

from django.db import close_old_connections, connection
from django.utils import translation

from minesweeper_site.common.failures import Outages, outage

T = TypeVar("T")

THREADS_FOR_REQUESTS = 16
THREADS_FOR_HEAVY_WORK = 4

_this_thread = threading.local()


class Threads:
    def __init__(
        self, name: str, count: int = 1, *, keep_connection: bool = False, heavy: bool = False
    ) -> None:
        """`keep_connection` is for work that must never wait for one from PostgreSQL's pool."""
        self._executor = ThreadPoolExecutor(count, name, _become_heavy if heavy else None)
        self._keep_connection = keep_connection

    def run(self, work: Callable[..., T], *arguments: Any) -> asyncio.Future[T]:
        """In the caller's language. Work that queued through an outage is refused untried."""
        # Django keeps the language apart for each thread, even within a copied context.
        outages, language = Outages.count, translation.get_language()

        def job() -> T:
            translation.activate(language)
            if Outages.count != outages:
                raise outage()
            try:
                result = work(*arguments)
            except BaseException:
                close_old_connections()
                raise
            if not self._keep_connection:
                close_old_connections()
            return result

        return asyncio.get_running_loop().run_in_executor(self._executor, copy_context().run, job)


def _become_heavy() -> None:
    """Keep this thread from interrupting the others, where the system can.

    They let go of the interpreter lock for each query and each write to a socket. That wakes a
    thread that computes, which would take the core and keep the lock for a whole switch interval.
    A batch thread has the same share of the core, but does not take it on waking.
    """
    _this_thread.is_heavy = True
    if sys.platform == "linux":
        with suppress(OSError):  # a sandbox may forbid it
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def is_heavy_thread() -> bool:
    return hasattr(_this_thread, "is_heavy")


def release_connection() -> None:
    """Before waiting for a child process, so that others can use a pooled connection meanwhile."""
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()


REQUEST_THREADS = Threads("request", THREADS_FOR_REQUESTS)
HEAVY_THREADS = Threads("heavy", THREADS_FOR_HEAVY_WORK, heavy=True)
