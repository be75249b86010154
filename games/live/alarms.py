"""Work that falls due at a stored time, done on time for the sockets that wait to hear of it.

Nothing depends on this: a request that finds the work undone does it first.
"""

import asyncio
import logging
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from django.utils import timezone

from minesweeper_site.common.failures import refusal_behind
from minesweeper_site.common.threads import Threads

_MOST_TRIES = 30
_SECONDS_AFTER_A_FAILURE = 1

logger = logging.getLogger(__name__)


class Alarm(NamedTuple):
    board_id: int  # all games on one board share their times
    at: datetime


# Two threads, so that ending many games does not hold up the opening of others.
_threads = Threads("alarms", 2)
_tasks: dict[Alarm, asyncio.Task[None]] = {}


def set_alarm(alarm: Alarm, work: Callable[[], None]) -> None:
    """Setting the same alarm again changes nothing."""
    if alarm not in _tasks:
        _tasks[alarm] = asyncio.create_task(_run_when_due(alarm, work))
        _tasks[alarm].add_done_callback(lambda _task: _tasks.pop(alarm))


async def _run_when_due(alarm: Alarm, work: Callable[[], None]) -> None:
    # The loop sleeps by a monotonic clock, so it can wake before the stored time has come.
    while (seconds := (alarm.at - timezone.now()).total_seconds()) > 0:
        await asyncio.sleep(seconds)
    for _try in range(_MOST_TRIES):
        try:
            await _threads.run(work)
            break
        except Exception as error:
            if not refusal_behind(error):
                logger.exception("An alarm failed")
            await asyncio.sleep(_SECONDS_AFTER_A_FAILURE)
