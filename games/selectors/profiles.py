"""The figures on a player's profile."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import (
    BooleanField,
    Count,
    ExpressionWrapper,
    FloatField,
    Max,
    Min,
    Q,
    QuerySet,
    Value,
)
from django.db.models.functions import Cast, NullIf
from django.utils.translation import gettext as _

from games import access
from games.days import site_today
from games.engine.figures import percentage
from games.engine.sizes import CLASSIC_PRESETS, PRESETS
from games.models import (
    ALL_SIZES,
    BestTime,
    BoardKind,
    CleanRecord,
    Game,
    GameQuerySet,
    PlayerStats,
    Size,
    Span,
)
from games.modes import games_whose_mode
from games.players import Player
from games.selectors.tables import Leaderboard, Periods, best_times_in, current_periods
from minesweeper_site.accounts.likeness import fold_name
from minesweeper_site.accounts.models import User
from minesweeper_site.common.compiled import compiled
from minesweeper_site.common.refusals import NotFoundError

ACTIVITY_DAYS = 30
CHARTED_WINS = 50
RECENT_GAMES = 7

# What the chart reads of a win, and what its mode needs to tell whether it is sealed.
_CHARTED_FIELDS = (
    *(
        "status",
        "counted_on",
        "elapsed_ms",
        "bbbv",
        "solved_bbbv",
        "clicks",
        "ranked",
        "moderation",
    ),
    *("origin", "ended_at", "due_at", "board__day"),
)


@dataclass(frozen=True, slots=True)
class Bests:
    """A player's best figures among their ranked wins for one leaderboard."""

    time: BestTime
    bbbv_per_second: float | None


class Performance(NamedTuple):
    elapsed_ms: int
    bbbv_per_second: float
    efficiency: int


@dataclass(frozen=True, slots=True)
class SizeBest:
    """The best time at a size, on any kind of board, and its place on that leaderboard."""

    size: Size
    time: BestTime | None
    rank: int | None


def find_profile(name: str, viewer: Player) -> User:
    user = _accounts_named(fold_name(name)).first()
    if user is None or not access.may_see_profile(viewer, user):
        raise NotFoundError(_("There is no such player, or their profile is hidden."))
    return user


@compiled
def _accounts_named(folded_name: str) -> QuerySet[User]:
    return User.objects.filter(folded_name=folded_name).order_by("pk")


@compiled
def _stats_of(user_id: int) -> QuerySet[PlayerStats]:
    return PlayerStats.objects.filter(user_id=user_id)


def record_of(user: User) -> tuple[PlayerStats, list[PlayerStats]]:
    """The totals, and a line for each classic preset and each other size that was tried."""
    stats = {row.size: row for row in _stats_of(user.pk)}
    sizes = [size for size in Size.values if size in CLASSIC_PRESETS or size in stats]
    by_size = [stats.get(size) or PlayerStats(size=size) for size in sizes]
    return stats.get(ALL_SIZES) or PlayerStats(size=ALL_SIZES), by_size


def most_won_size(by_size: list[PlayerStats]) -> str:
    return max((row for row in by_size if row.size in PRESETS), key=lambda row: row.wins).size


def _per(divisor: str, scale: int = 1) -> Max:
    """Aggregate the highest ratio of 3BV to the field named `divisor`."""
    return Max(scale * Cast("bbbv", FloatField()) / NullIf(divisor, 0), output_field=FloatField())


def _games_of(user_id: int) -> GameQuerySet:
    return Game.objects.filter(user_id=user_id)


class WinGroup(NamedTuple):
    """The best of each figure among some of a player's ranked wins."""

    size: str
    board_kind: str
    ever_marked: bool
    is_before_chart: bool
    elapsed_ms: int
    bbbv_per_second: float | None
    efficiency: float


def win_groups(user: User, charted: list[Game]) -> list[WinGroup]:
    """All that the profile needs of a player's ranked wins, from one pass over them."""
    chart_start = charted[0].ended_at if len(charted) == CHARTED_WINS else None
    return list(map(WinGroup._make, _win_groups(user.pk, chart_start)))


@compiled
def _win_groups(user_id: int, chart_start: datetime | None) -> QuerySet[Game, Any]:
    # Every ranked win is counted. Saying so lets an index pick them out.
    wins = _games_of(user_id).counted().ranked_wins()
    is_before = Q(ended_at__lt=chart_start) if chart_start else Value(False)
    groups = wins.values_list(
        "size", "board_kind", "ever_marked", ExpressionWrapper(is_before, BooleanField())
    )
    return groups.annotate(
        time=Min("elapsed_ms"), pace=_per("elapsed_ms", 1000), efficiency=_per("clicks")
    )


@compiled
def _best_times_ever(user_id: int) -> QuerySet[BestTime]:
    times = BestTime.objects.filter(user_id=user_id, span=Span.EVER)
    of_row = ("size", "board_kind", "no_flag", "elapsed_ms", "efficiency")
    games = ("game", "efficient_game")
    of_games = (f"{game}__{name}" for game in games for name in ("public_id", "is_deleted"))
    return times.select_related(*games).only(*of_row, *of_games).order_by("no_flag")


def _table_order(row: BestTime | CleanRecord) -> tuple[int, int]:
    return list(PRESETS).index(row.size), BoardKind.values.index(row.board_kind)


def clean_records_of(user: User) -> list[tuple[CleanRecord, Leaderboard]]:
    """Those with a clean win, each with its leaderboard."""
    records = sorted(_clean_records(user.pk), key=_table_order)
    return [(row, Leaderboard(row.size, row.board_kind)) for row in records]


@compiled
def _clean_records(user_id: int) -> QuerySet[CleanRecord]:
    return CleanRecord.objects.filter(user_id=user_id, mastery__gt=0)


def _best_of(groups: list[WinGroup]) -> Performance:
    return Performance(
        min((group.elapsed_ms for group in groups), default=0),
        max((group.bbbv_per_second or 0 for group in groups), default=0),
        int(percentage(max((group.efficiency for group in groups), default=0))),
    )


def bests_before_chart(groups: list[WinGroup], size: str) -> Performance | None:
    earlier = [group for group in groups if group.is_before_chart and group.size == size]
    return _best_of(earlier) if earlier else None


def bests_of(user: User, groups: list[WinGroup]) -> list[Bests]:
    bests = []
    for time in sorted(_best_times_ever(user.pk), key=_table_order):
        table = time.size, time.board_kind
        same = [each for each in groups if (each.size, each.board_kind) == table]
        best = _best_of([each for each in same if not (each.ever_marked and time.no_flag)])
        bests.append(Bests(time, best.bbbv_per_second or None))
    return bests


def best_at_each_size(user: User, bests: list[Bests], sizes: Collection[str]) -> list[SizeBest]:
    """One for each preset that is among `sizes`."""
    found = []
    for size in (Size(size) for size in PRESETS if size in sizes):
        times = [best.time for best in bests if best.time.size == size]
        time, rank = min(times, key=lambda time: time.elapsed_ms, default=None), None
        if time and user.is_public:
            rank = Leaderboard(size, time.board_kind).rank_of(time.elapsed_ms, time.game_id)
        found.append(SizeBest(size, time, rank))
    return found


def recent_games(user: User, viewer: Player) -> list[Game]:
    """The latest results. Others get only those whose replays are open to everyone."""
    periods = None if viewer.user_id == user.pk else current_periods()
    return _latest_results(user.pk, periods)[:RECENT_GAMES]


@compiled
def _latest_results(user_id: int, periods: Periods | None) -> GameQuerySet:
    """With `periods`, only what `access.may_watch` allows a stranger: published, or on a table."""
    games = _games_of(user_id).kept().counted().select_related("board")
    if periods:
        bests = best_times_in(periods).filter(user_id=user_id)
        on_tables = Q(pk__in=bests.values("game")) | Q(pk__in=bests.values("efficient_game"))
        games = games.filter(Q(is_public=True) | on_tables)
    return games.order_by("-ended_at", "-pk")


def activity_of(user: User) -> dict[date, tuple[int, int]]:
    """Wins and losses on each recent day."""
    today = site_today()
    days = [today - timedelta(days=ago) for ago in reversed(range(ACTIVITY_DAYS))]
    played = {day: (wins, games - wins) for day, wins, games in _counts_by_day(user.pk, days[0])}
    return {day: played.get(day, (0, 0)) for day in days}


@compiled
def _counts_by_day(user_id: int, since: date) -> QuerySet[Game, Any]:
    days = _games_of(user_id).filter(counted_on__gte=since).values_list("counted_on")
    return days.annotate(wins=Count("winning_seconds"), games=Count("*"))


def latest_wins(user: User, size: str) -> list[Game]:
    """Return the wins to chart: the latest first attempts at this size, oldest first."""
    return _first_wins(user.pk, size)[:CHARTED_WINS][::-1]


@compiled
def _first_wins(user_id: int, size: str) -> GameQuerySet:
    counts = games_whose_mode(lambda mode: mode.counts_in_streaks)
    wins = _games_of(user_id).counted_wins().filter(counts, size=size, first_attempt=True)
    return wins.select_related("board").only(*_CHARTED_FIELDS).order_by("-ended_at")
