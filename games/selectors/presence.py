"""Who has a page of the site open."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from django.db.models import QuerySet

from games.models import Presence
from games.players import Player
from minesweeper_site.common.compiled import compiled
from minesweeper_site.common.prepared import JsonStrings, as_json

PRESENT_FOR = timedelta(seconds=25)  # an open page is noted again well within this


@compiled
def _times(keys: str) -> QuerySet[Presence, tuple[str, datetime]]:
    return Presence.objects.filter(owner__in=JsonStrings(keys)).values_list("owner", "seen_at")


def last_seen(players: Iterable[Player]) -> dict[str, datetime]:
    """By `Player.key`. Those who were never noted are left out."""
    keys = [player.key for player in players]
    return dict(_times(as_json(keys))) if keys else {}


@compiled
def _owners_since(keys: str, since: datetime) -> QuerySet[Presence, str]:
    rows = Presence.objects.filter(owner__in=JsonStrings(keys), seen_at__gte=since)
    return rows.values_list("owner", flat=True)


def seen_since(keys: Collection[str], since: datetime) -> set[str]:
    """Those of these `Player.key`s that have been noted since then."""
    return set(_owners_since(as_json(list(keys)), since)) if keys else set()
