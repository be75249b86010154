"""Who has a page of the site open."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from games.models import Presence
from games.players import Player

HERE_FOR = timedelta(seconds=25)  # an open page is noted again well within this


def last_seen(players: Iterable[Player]) -> dict[str, datetime]:
    """By `Player.key`. Those who were never noted are left out."""
    rows = Presence.objects.filter(owner__in={player.key for player in players})
    return dict(rows.values_list("owner", "seen_at"))
