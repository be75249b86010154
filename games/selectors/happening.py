"""What the front page says is going on. It names only players who are on a public table."""

from typing import Any, NamedTuple, cast

from django.core.cache import cache
from django.db.models import QuerySet

from games.days import site_today
from games.models import BestTime, Game
from games.players import Player
from games.selectors.audience import lately_played
from games.selectors.tables import Periods, current_periods, listed_best_times
from minesweeper_site.common.compiled import compiled

RECENT_WINS = 5
_COUNTS_LAST_SECONDS = 20


class Activity(NamedTuple):
    players_now: int
    games_today: int


def activity() -> Activity:
    """Cached for a few seconds in each worker, because counting reads every recent game."""
    return cast(Activity, cache.get_or_set("activity", _count, _COUNTS_LAST_SECONDS))


def _count() -> Activity:
    owners = lately_played().values_list("user", "guest_key", "crew")
    players = {key for user, guest, crew in owners for key in crew or [Player(user, guest).key]}
    return Activity(len(players), Game.objects.filter(counted_on=site_today()).count())


def recent_wins() -> list[BestTime]:
    """The newest wins on the leaderboards, one for each player. Anyone may watch these."""
    # One win can be on a table for each period, and one player on those of several sizes.
    newest = _newest_best_times(current_periods())[: 12 * RECENT_WINS]
    by_player: dict[int, int] = {}
    for *_when, user, row in sorted(newest, reverse=True):
        by_player.setdefault(user, row)
    return list(_shown_wins(tuple(by_player.values())[:RECENT_WINS]))


@compiled
def _newest_best_times(periods: Periods) -> QuerySet[BestTime, Any]:
    rows = listed_best_times(periods).filter(no_flag=False, game__is_deleted=False)
    return rows.order_by("-game_id").values_list("game__ended_at", "game", "user", "pk")


@compiled
def _shown_wins(ids: tuple[int, ...]) -> QuerySet[BestTime]:
    chosen = BestTime.objects.filter(pk__in=ids).select_related("user", "game")
    shown = chosen.only("size", "elapsed_ms", "user__username", "game__public_id")
    return shown.order_by("-game__ended_at", "-game_id")
