"""What the front page says is going on. It names only players who are on a public table."""

from typing import NamedTuple, cast

from django.core.cache import cache

from games.days import site_today
from games.models import BestTime, Game
from games.players import Player
from games.selectors.audience import lately_played
from games.selectors.tables import listed_best_times

RECENT_WINS = 5
_COUNTS_LAST_SECONDS = 20


class Activity(NamedTuple):
    players_now: int
    games_today: int


def activity() -> Activity:
    """Each worker counts afresh now and then, because that reads every recent game."""
    return cast(Activity, cache.get_or_set("activity", _count, _COUNTS_LAST_SECONDS))


def _count() -> Activity:
    owners = lately_played().values_list("user", "guest_key", "crew")
    players = {key for user, guest, crew in owners for key in crew or [Player(user, guest).key]}
    return Activity(len(players), Game.objects.filter(counted_on=site_today()).count())


def recent_wins() -> list[BestTime]:
    """The newest wins on the leaderboards, one for each player. Anyone may watch these."""
    rows = listed_best_times().filter(no_flag=False, game__is_deleted=False)
    # One win can be on a table for each period, and one player on those of several sizes.
    newest = rows.order_by("-game_id").values_list("game__ended_at", "game", "user", "pk")
    by_player: dict[int, int] = {}
    for *_when, user, row in sorted(newest[: 12 * RECENT_WINS], reverse=True):
        by_player.setdefault(user, row)
    chosen = BestTime.objects.filter(pk__in=list(by_player.values())[:RECENT_WINS])
    shown = chosen.select_related("user", "game").only(
        "size", "elapsed_ms", "user__username", "game__public_id"
    )
    return list(shown.order_by("-game__ended_at", "-game_id"))
