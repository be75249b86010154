from datetime import date

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from games import days
from games.models import Board, Game, ZoneChange


def adopt_time_zone() -> None:
    """Count the site's days in the zone of the settings from now on."""
    if days.ZoneHistory.read()[-1].zone == settings.TIME_ZONE:
        return
    now = timezone.now()
    new_day = timezone.localdate(now)
    would_undo_something = (
        Board.objects.filter(day__gte=new_day).exists()
        or Game.objects.filter(counted_on__gt=new_day).exists()
    )
    with transaction.atomic():
        ZoneChange.objects.create(
            at=now if Board.objects.exists() else days.BEGINNING,
            zone=settings.TIME_ZONE,
            earliest_day=days.day_of(now) if would_undo_something else date.min,
        )
    days.ZoneHistory.read()
