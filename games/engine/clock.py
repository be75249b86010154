"""The game's clock. It runs on the server's time alone, never the browser's."""

from datetime import datetime, timedelta
from typing import NamedTuple

LONGEST_GAP_MS = 10 * 60 * 1000

_MILLISECOND = timedelta(milliseconds=1)


class Clock(NamedTuple):
    elapsed_ms: int = 0
    running_since: datetime | None = None  # when `elapsed_ms` was read; None while stopped
    interrupted: bool = False  # paused, or left alone for longer than the longest gap

    def at(self, now: datetime) -> "Clock":
        """The clock as it reads now."""
        if self.running_since is None:
            return self
        gap = max((now - self.running_since) // _MILLISECOND, 0)
        return Clock(
            self.elapsed_ms + min(gap, LONGEST_GAP_MS),
            # Not `now`, so that the leftover fraction of a millisecond counts in the next reading.
            self.running_since + gap * _MILLISECOND,
            self.interrupted or gap > LONGEST_GAP_MS,
        )

    def started(self, now: datetime) -> "Clock":
        return Clock(self.elapsed_ms, self.running_since or now, self.interrupted)

    def stopped(self) -> "Clock":
        return Clock(self.elapsed_ms, None, self.interrupted)

    def paused(self, now: datetime) -> "Clock":
        """Pausing a clock that has not started does not count as an interruption."""
        if self.running_since is None:
            return self
        return Clock(self.at(now).elapsed_ms, None, interrupted=True)
