"""Work that falls due at a stored time, done on time for the sockets that wait to hear of it.

Nothing depends on this: a request that finds the work undone does it first.
"""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from django.utils import timezone

from games.live.rounds import Rounds

SECONDS_BETWEEN_LOOKS = 0.02


class Alarm(NamedTuple):
    board_id: int  # all games on one board share their times
    at: datetime


class _Alarms(Rounds[Alarm]):
    def __init__(self) -> None:
        super().__init__("alarms", SECONDS_BETWEEN_LOOKS, keep_connection=False)
        self._work: dict[Alarm, Callable[[], None]] = {}

    def set(self, alarm: Alarm, work: Callable[[], None]) -> None:
        self._work[alarm] = work
        self.add(alarm)

    async def go_round(self) -> None:
        now = timezone.now()
        for alarm in [each for each in self.members if each.at <= now]:
            await self.thread.run(self._work[alarm])  # after a failure it is tried again
            self.discard(alarm)
            del self._work[alarm]


ALARMS = _Alarms()
