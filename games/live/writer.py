"""Stores the moves of all this worker's sockets, many with each commit.

A commit waits for the disk, and costs about as much for fifty moves as for one. So moves queue
while one is under way, and the next takes them all. No move is answered before it is committed.
"""

import asyncio
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from games.live.subscriptions import run_in_thread
from games.services.play import MoveRequest, MoveResult, Outcome, make_together
from minesweeper_site.common.failures import outage, refusal_behind
from minesweeper_site.common.threads import Threads

# While several players are moving, the next commit waits this long, or until it has enough to do.
_SECONDS_BETWEEN_COMMITS = 0.01
_ENOUGH_REQUESTS = 24
_MOST_CHARACTERS_IN_A_COMMIT = 16_000  # about 2,000 moves


class _Queued(NamedTuple):
    request: MoveRequest
    outcome: asyncio.Future[Outcome | None]  # None if the database is unavailable


class Writer:
    def __init__(self) -> None:
        self._thread = Threads("writer", keep_connection=True)
        self._queue: deque[_Queued] = deque()
        self._has_enough = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    async def make_moves(self, request: MoveRequest) -> MoveResult:
        """As `services.play.make_moves` does, but without holding a thread while it waits."""
        while callable(outcome := await self._enqueue(request)):
            request = await run_in_thread(request.player, outcome)
        if isinstance(outcome, MoveResult):
            return outcome
        raise outcome or outage()

    def _enqueue(self, request: MoveRequest) -> asyncio.Future[Outcome | None]:
        outcome: asyncio.Future[Outcome | None] = asyncio.Future()
        self._queue.append(_Queued(request, outcome))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._write_until_empty())
        elif len(self._queue) == _ENOUGH_REQUESTS:
            self._has_enough.set()
        return outcome

    async def _write_until_empty(self) -> None:
        while self._queue:
            next_commit_at = asyncio.get_running_loop().time() + _SECONDS_BETWEEN_COMMITS
            taken = self._take()
            await self._commit(taken)
            if len(taken) > 1 and len(self._queue) < _ENOUGH_REQUESTS:
                self._has_enough.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(next_commit_at):
                        await self._has_enough.wait()

    def _take(self) -> list[_Queued]:
        taken, characters = [], 0
        while self._queue and characters < _MOST_CHARACTERS_IN_A_COMMIT:
            taken.append(self._queue.popleft())
            characters += len(taken[-1].request.batch.text)
        return taken

    async def _commit(self, taken: list[_Queued]) -> None:
        outcomes: Sequence[Outcome | None]
        try:
            outcomes = await self._thread.run(make_together, [each.request for each in taken])
        except Exception as error:
            # Moves that came while the database did not answer have waited long enough too.
            taken = [*taken, *self._queue]
            self._queue.clear()
            outcomes = [None if refusal_behind(error) else error] * len(taken)
        for queued, outcome in zip(taken, outcomes, strict=True):
            if not queued.outcome.cancelled():
                queued.outcome.set_result(outcome)


WRITER = Writer()
