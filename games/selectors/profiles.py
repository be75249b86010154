"""The figures on a player's profile."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import Count
from django.utils import timezone
from django.utils.translation import gettext as _

from games import access
from games.engine.sizes import PRESETS
from games.models import ALL_SIZES, BestTime, PlayerStats, Size, Span
from games.modes import games_whose_mode
from games.players import Player
from minesweeper_site.accounts.models import User, fold_name
from minesweeper_site.common.refusals import NotFoundError

ACTIVITY_DAYS = 30
CHARTED_WINS = 30


@dataclass(frozen=True, slots=True)
class SizeRecord:
    stats: PlayerStats
    best_times: list[BestTime | None]  # on ordinary boards, then on no-guess ones


class Win(NamedTuple):
    day: date
    elapsed_ms: int


def find_profile(name: str, viewer: Player) -> User:
    user = User.objects.filter(folded_name=fold_name(name)).first()
    if user is None or not access.may_see_profile(viewer, user):
        raise NotFoundError(_("There is no such player, or their profile is hidden."))
    return user


def record_of(user: User) -> tuple[PlayerStats, list[SizeRecord]]:
    """The totals, and a line for each preset and each other size that the player has tried."""
    stats = {row.size: row for row in user.stats.all()}
    times = user.best_times.filter(span=Span.EVER).select_related("game")
    best = {(row.size, row.no_guess): row for row in times}
    by_size = [
        SizeRecord(
            stats.get(size) or PlayerStats(size=size),
            [best.get((size, no_guess)) for no_guess in (False, True)],
        )
        for size in Size.values
        if size in PRESETS or size in stats
    ]
    return stats.get(ALL_SIZES) or PlayerStats(size=ALL_SIZES), by_size


def activity_of(user: User) -> dict[date, tuple[int, int]]:
    """Wins and losses on each recent day."""
    today = timezone.now().date()
    days = [today - timedelta(days=ago) for ago in reversed(range(ACTIVITY_DAYS))]
    counts = (
        user.games.filter(counted_on__gte=days[0])
        .values_list("counted_on")
        .annotate(wins=Count("winning_seconds"), games=Count("*"))
    )
    played = {day: (wins, games - wins) for day, wins, games in counts}
    return {day: played.get(day, (0, 0)) for day in days}


def winning_times(user: User, size: str) -> list[Win]:
    """The latest wins at a first attempt, oldest first."""
    counts = games_whose_mode(lambda mode: mode.counts_in_streaks)
    wins = user.games.counted_wins().filter(counts, size=size, first_attempt=True)
    latest = wins.order_by("-ended_at").values_list("counted_on", "elapsed_ms")[:CHARTED_WINS]
    return list(map(Win._make, latest))[::-1]
