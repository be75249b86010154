"""Reading when a game was played. An invalid or ambiguous date gives None."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ARBITER_DATE = re.compile(r"(\d{1,2})\.(\d{1,2})\.(\d{4})[. ](\d{1,2}):(\d{1,2}):(\d{1,2})")
_EPOCH_TIME = re.compile(r"([0-9]{9,10})((?:[0-9]{3}){0,2})")


def since_epoch(microseconds: int) -> datetime | None:
    try:
        return _EPOCH + timedelta(microseconds=microseconds)
    except OverflowError:
        return None


def moment(year: int, month: int, day: int, hour: int, minute: int, second: int) -> datetime | None:
    """A time from the player's clock. No format names its zone, so it is taken as UTC."""
    try:
        return datetime(year, month, day, hour, minute, second, tzinfo=UTC)
    except ValueError:
        return None


def date_in(text: str) -> datetime | None:
    """Unix time, Arbiter's form or ISO 8601."""
    if found := _EPOCH_TIME.fullmatch(text):
        return since_epoch(int(found[1] + found[2].ljust(6, "0")))
    if found := _ARBITER_DATE.match(text):
        day, month, year, *clock = map(int, found.groups())
        return moment(year, month, day, *clock)
    with suppress(ValueError, OverflowError):
        date = datetime.fromisoformat(text.upper())
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    return None
