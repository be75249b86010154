"""How the whole site is doing. A game counts on the day of its result, as for its player."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django.db.models import (
    Count,
    DateField,
    Exists,
    Model,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    TextChoices,
    Value,
)
from django.db.models.functions import Cast, TruncDate
from django.utils import timezone

from games.days import site_today
from games.engine.rules import RuleSet
from games.models import ALL_SIZES, Game, Moderation, PlayerStats, Size
from minesweeper_site.accounts.models import User
from minesweeper_site.common.compiled import compiled

Rows = QuerySet[Any, Any]

TOP_PLAYERS = 10

_DAY = timedelta(days=1)
_WINS = Count("winning_seconds")
# The games that each figure of the top players counts.
_COUNTED_GAMES = {
    "wins": Q(winning_seconds__isnull=False),
    "ranked_wins": Q(ranked=True) & ~Q(moderation=Moderation.HELD),
}
_ACCOUNTS = Count("user", distinct=True)
_GUESTS = Count("guest_key", distinct=True)


class Period(TextChoices):
    WEEK = "7", "7 days"
    MONTH = "30", "30 days"
    QUARTER = "90", "90 days"
    YEAR = "365", "365 days"
    EVER = "all", "All time"


class Day(NamedTuple):
    games: int = 0
    wins: int = 0
    accounts: int = 0
    guest_games: int = 0
    guests: int = 0


class TopPlayer(NamedTuple):
    name: str
    wins: int
    ranked_wins: int
    games: int


@dataclass
class Outcomes:
    """The results of one size under one rule set."""

    losses: int = 0
    wins_by_seconds: Counter[int] = field(default_factory=Counter)

    @property
    def wins(self) -> int:
        return self.wins_by_seconds.total()

    @property
    def games(self) -> int:
        return self.wins + self.losses

    def seconds_within(self, share: float) -> int | None:
        """The whole seconds within which this share of the wins came."""
        wanted = share * self.wins
        for seconds, wins in sorted(self.wins_by_seconds.items()):
            wanted -= wins
            if wanted <= 0:
                return seconds
        return None


class Statistics:
    """Each figure is read when first asked for, by a query that walks one index."""

    def __init__(self, period: Period) -> None:
        self.last_day = site_today()
        if period is Period.EVER:
            self.first_day = min(_first_day_ever() or self.last_day, self.last_day)
        else:
            self.first_day = self.last_day - (int(period) - 1) * _DAY

    @cached_property
    def dates(self) -> list[date]:
        return [self.first_day + n * _DAY for n in range((self.last_day - self.first_day).days + 1)]

    @cached_property
    def iso_dates(self) -> list[str]:
        return list(map(date.isoformat, self.dates))

    @cached_property
    def beginning(self) -> datetime:
        return timezone.make_aware(datetime.combine(self.first_day, time()))

    @cached_property
    def days(self) -> list[Day]:
        """One for each of `dates`."""
        guests = {day: counts for day, *counts in _guests_by_day(self.first_day)}
        totals = _totals_by_day(self.first_day)
        found = {day: Day(*counts, *guests.get(day, ())) for day, *counts in totals}
        no_games = Day()
        return [found.get(day, no_games) for day in self.dates]

    def count_by_day(self, model: type[Model], moment: str, **filters: Hashable) -> list[int]:
        """One count for each of `dates`. `moment` names the field that dates a row."""
        zone = timezone.get_current_timezone_name()
        counts = _rows_by_day(self.beginning, model=model, moment=moment, zone=zone, **filters)
        found = dict(counts)
        return [found.get(day, 0) for day in self.dates]

    @cached_property
    def new_accounts(self) -> list[int]:
        return self.count_by_day(User, "date_joined")

    @cached_property
    def guest_count(self) -> int:
        return sum(_guest_count(self.first_day))

    @cached_property
    def account_count(self) -> int:
        return _active_accounts(self.first_day).count()

    @cached_property
    def outcomes(self) -> dict[tuple[str, str], Outcomes]:
        """By size and rules, for those that were played."""
        found: dict[tuple[str, str], Outcomes] = defaultdict(Outcomes)
        for size, rules, seconds, games in _results_by_kind(self.first_day):
            if seconds is None:
                found[size, rules].losses = games
            else:
                found[size, rules].wins_by_seconds[seconds] = games
        in_order = [(size, rules.value) for size in Size.values for rules in RuleSet]
        return {kind: found[kind] for kind in in_order if kind in found}

    def top_players(self, figure: str) -> list[TopPlayer]:
        """Those with the most `wins` or `ranked_wins`. Of equals, whoever got there first leads.

        Nobody has more in a period than in all time. So the all-time leaders' figures for the
        period set a cutoff. Only players whose all-time totals reach it need their games counted.
        """
        leaders = list(_counts_of_leaders(self.first_day, figure=figure))
        counts = list(_counts_of_rivals(self.first_day, _cutoff(leaders, figure), figure=figure))
        cutoff = _cutoff(counts, figure)
        top = {row.pop("user"): row for row in counts if row[figure] >= cutoff}
        reached = _last_counted(tuple(top), figure=figure)
        in_order = sorted(reached, key=lambda row: (-top[row[0]][figure], row[2], row[0]))
        return [TopPlayer(name, **top[user_id]) for user_id, name, _ in in_order[:TOP_PLAYERS]]


def _results(since: date) -> QuerySet[Game]:
    return Game.objects.filter(counted_on__gte=since)


@compiled
def _rows_by_day(
    since: datetime, *, model: type[Model], moment: str, zone: str, **filters: Hashable
) -> Rows:
    rows = model._default_manager.filter(**{f"{moment}__gte": since}, **filters)
    # SQLite works TruncDate out in Python, row by row. A cast is faster, but knows only UTC.
    day = Cast(moment, DateField()) if zone == "UTC" else TruncDate(moment, tzinfo=ZoneInfo(zone))
    counts: Rows = rows.values_list(day).annotate(Count("pk"))
    return counts


@compiled
def _totals_by_day(since: date) -> Rows:
    by_day = _results(since).values_list("counted_on")
    return by_day.annotate(games=Count("*"), wins=_WINS, accounts=_ACCOUNTS)


@compiled
def _guests_by_day(since: date) -> Rows:
    by_day = _results(since).filter(user=None).values_list("counted_on")
    return by_day.annotate(games=Count("*"), guests=_GUESTS)


@compiled
def _guest_count(since: date) -> Rows:
    one_group = _results(since).filter(guest_key__gt="").annotate(group=Value(0)).values("group")
    return one_group.annotate(guests=_GUESTS).values_list("guests", flat=True)


@compiled
def _active_accounts(since: date) -> QuerySet[User]:
    return User.objects.filter(Exists(_results(since).filter(user=OuterRef("pk"))))


@compiled
def _results_by_kind(since: date) -> Rows:
    kinds = _results(since).values_list("size", "rules", "winning_seconds")
    return kinds.annotate(games=Count("*"))


@compiled
def _counts_of_leaders(since: date, *, figure: str) -> Rows:
    """The period's figures of the players who lead in all time."""
    totals = PlayerStats.objects.filter(size=ALL_SIZES).order_by(f"-{figure}", "user")
    return _counts(since, totals.values("user")[:TOP_PLAYERS])


@compiled
def _counts_of_rivals(since: date, least: int, *, figure: str) -> Rows:
    """The period's figures of the players who have at least so many in that period."""
    totals = PlayerStats.objects.filter(size=ALL_SIZES, **{f"{figure}__gte": least})
    return _counts(since, totals.values("user")).filter(**{f"{figure}__gte": least})


@compiled
def _last_counted(user_ids: tuple[int, ...], *, figure: str) -> Rows:
    """Each player's key and name, and when the latest game that counts in `figure` ended."""
    games = Game.objects.counted().filter(_COUNTED_GAMES[figure], user=OuterRef("pk"))
    latest = Subquery(games.order_by("-ended_at").values("ended_at")[:1])
    users = User.objects.filter(pk__in=user_ids).values_list("pk", "username")
    return users.annotate(at=latest).filter(at__isnull=False)


def _counts(since: date, user_ids: Rows) -> Rows:
    ranked_wins = Count("user", filter=_COUNTED_GAMES["ranked_wins"])
    by_player = _results(since).filter(user__in=user_ids).values("user")
    return by_player.annotate(wins=_WINS, ranked_wins=ranked_wins, games=Count("*"))


def _cutoff(counts: list[dict[str, Any]], figure: str) -> int:
    """The lowest figure that still earns a place among the top players."""
    best = sorted((row[figure] for row in counts), reverse=True)
    return max(best[TOP_PLAYERS - 1], 1) if len(best) >= TOP_PLAYERS else 1


def _first_day_ever() -> date | None:
    joined = _joining_times().first()
    firsts = (_result_days().first(), timezone.localdate(joined) if joined else None)
    return min(filter(None, firsts), default=None)


@compiled
def _joining_times() -> QuerySet[User, datetime]:
    return User.objects.order_by("date_joined").values_list("date_joined", flat=True)


@compiled
def _result_days() -> Rows:
    return Game.objects.counted().order_by("counted_on").values_list("counted_on", flat=True)


def held_count() -> int:
    return Game.objects.held().count()
