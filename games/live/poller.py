"""Calls `poll` at an interval, for as long as anything has been added to its `subscribers`."""

import asyncio
import logging
from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from minesweeper_site.common.failures import refusal_behind
from minesweeper_site.common.threads import Threads

T = TypeVar("T")

_SECONDS_AFTER_A_FAILURE = 1

logger = logging.getLogger(__name__)


class Poller(ABC, Generic[T]):
    def __init__(self, name: str, seconds_between: float, *, keep_connection: bool = True) -> None:
        self.subscribers: set[T] = set()
        self.thread = Threads(name, keep_connection=keep_connection)
        self._seconds_between = seconds_between
        self._task: asyncio.Task[None] | None = None

    @abstractmethod
    async def poll(self) -> None: ...

    def add(self, subscriber: T) -> None:
        self.subscribers.add(subscriber)
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._repeat())

    def discard(self, subscriber: T) -> None:
        self.subscribers.discard(subscriber)

    async def _repeat(self) -> None:
        while self.subscribers:
            await asyncio.sleep(self._seconds_between)
            try:
                await self.poll()
            except Exception as error:
                if not refusal_behind(error):
                    logger.exception("A poll of %s failed", type(self).__name__)
                await asyncio.sleep(_SECONDS_AFTER_A_FAILURE)
