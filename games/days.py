"""The site's day, for the daily board, the tables and the statistics.

It is the date in the site's time zone, except that it never goes back. Otherwise a move to a zone
further west would reopen a daily board whose mines have been shown, and hide the latest results.
"""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from django.utils import timezone

from games.models import ZoneChange

BEGINNING = datetime(1970, 1, 1, tzinfo=UTC)


class ZoneHistory:
    """The site's past time zones, cached per process: the zone changes only with a restart."""

    changes: list[ZoneChange] | None = None

    @classmethod
    def read(cls) -> list[ZoneChange]:
        first = ZoneChange(at=BEGINNING, zone="UTC", earliest_day=date.min)
        cls.changes = [first, *ZoneChange.objects.all()]
        return cls.changes


def day_of(moment: datetime) -> date:
    first, *later = ZoneHistory.changes or ZoneHistory.read()
    change = next((each for each in reversed(later) if each.at <= moment), first)
    return max(moment.astimezone(ZoneInfo(change.zone)).date(), change.earliest_day)


def site_today() -> date:
    return day_of(timezone.now())
