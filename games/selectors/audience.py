"""Who is playing just now, and whether new players come back."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Exists, F, Max, Min, OuterRef, QuerySet, Subquery
from django.db.models.lookups import In
from django.utils import timezone

from games.models import Board, Game, StoredMove
from games.modes import MODES, played_here
from games.players import Player
from games.selectors.statistics import Period, Rows, Statistics
from minesweeper_site.accounts.models import User
from minesweeper_site.common.compiled import compiled

JUST_NOW = timedelta(minutes=5)
# The days after a player's first on which they count as having come back.
RETURNS = {"the next day": range(1, 2), "within a week": range(1, 8), "the next week": range(7, 14)}

_LATEST_MOVES = 100_000
_SAMPLE_DISTANCES = (0, *(_LATEST_MOVES >> halvings for halvings in range(1, 11)))
_PLAYERS_AT_A_TIME = 500


class Playing(NamedTuple):
    name: str  # empty for a guest
    kind: str
    title: str
    idle: timedelta


class Returns(NamedTuple):
    who: str
    when: str
    new: int
    back: int


def lately_played() -> QuerySet[Game]:
    """Games with a move just now, as far as the newest `_LATEST_MOVES` tell."""
    return _played_after(*_just_now())


def _just_now() -> tuple[int, datetime]:
    """The key of a move and a time, after both of which every move of just now was made.

    Games are found by their moves, because an index on `updated_at` would slow every move. A move
    has no time, but if its game is idle then it is old, and so is every move before it. So a few
    samples show how far back to read.
    """
    since, newest = timezone.now() - JUST_NOW, _newest_move().first() or 0
    samples = tuple(newest - distance for distance in _SAMPLE_DISTANCES if distance < newest)
    return max(_of_idle_games(samples, since), default=newest - _LATEST_MOVES), since


def _played_after(move_id: int, since: datetime) -> QuerySet[Game]:
    moved_in = StoredMove.objects.filter(pk__gt=move_id).values("game")
    return Game.objects.filter(played_here(), pk__in=moved_in, updated_at__gte=since)


@compiled
def _latest_games(move_id: int, since: datetime) -> Rows:
    fields = "user", "guest_key", "crew", "updated_at", "origin", "size", "board_kind", "board__day"
    return _played_after(move_id, since).order_by("-updated_at").values_list(*fields)


@compiled
def _newest_move() -> QuerySet[StoredMove, int]:
    return StoredMove.objects.order_by("-pk").values_list("pk", flat=True)


@compiled
def _of_idle_games(move_ids: tuple[int, ...], since: datetime) -> QuerySet[StoredMove, int]:
    """Uploads are left out, since their moves are stored long after their games' times."""
    idle = Game.objects.filter(played_here(), pk=OuterRef("game"), updated_at__lt=since)
    moves = StoredMove.objects.filter(Exists(idle), pk__in=move_ids)
    return moves.order_by().values_list("pk", flat=True)


def playing_now() -> list[Playing]:
    """Each player with their latest game, the most recent first. All in a shared game count."""
    latest: dict[str, list[Any]] = {}
    for user_id, guest_key, crew, *game in _latest_games(*_just_now()):
        for key in crew or [Player(user_id, guest_key).key]:
            latest.setdefault(key, game)
    users = User.objects.filter(pk__in=list(filter(None, map(Player.user_id_in, latest))))
    names = {Player(pk).key: name for pk, name in users.values_list("pk", "username")}
    now, title = timezone.now(), cache(_title)
    kind = cache(lambda origin: str(MODES[origin].label))
    return [
        Playing(names.get(key, ""), kind(origin), title(*board), now - played_at)
        for key, (played_at, origin, *board) in latest.items()
    ]


def _title(size: str, board_kind: str, day: date | None) -> str:
    return Game(size=size, board_kind=board_kind, board=Board(day=day)).title


def newcomers_since(site: Statistics) -> date:
    """At most 90 days back, because a whole year would double the page's time."""
    return max(site.first_day, site.last_day - timedelta(days=int(Period.QUARTER) - 1))


def returns(site: Statistics) -> Iterator[Returns]:
    """How many new players came back in each of `RETURNS`, of those for whom it has begun."""
    kinds = [("Accounts", _new_accounts, "user"), ("Guests", _new_guests, "guest_key")]
    for who, newcomers, owner in kinds:
        new = list(newcomers(newcomers_since(site)))
        arrivals = Counter(first for _, first, _ in new)
        later = _later_days(owner, {key: first for key, first, last in new if last > first})
        for when, window in RETURNS.items():
            latest = site.last_day - timedelta(days=window.start)
            due = sum(count for first, count in arrivals.items() if first <= latest)
            yield Returns(who, when, due, sum(not days.isdisjoint(window) for days in later))


@compiled
def _new_accounts(since: date) -> Rows:
    """Each one's key, and the days of its first and last results, which an index finds at once."""
    days = Game.objects.counted().filter(user=OuterRef("pk")).values("counted_on")
    accounts = User.objects.values_list("pk").annotate(
        first=Subquery(days.order_by("counted_on")[:1]),
        last=Subquery(days.order_by("-counted_on")[:1]),
    )
    return accounts.filter(first__gte=since)


@compiled
def _new_guests(since: date) -> Rows:
    """The same for guests, who have no table of their own but only a few results each."""
    guests = Game.objects.counted().filter(guest_key__gt="").values_list("guest_key")
    return guests.annotate(first=Min("counted_on"), last=Max("counted_on")).filter(first__gte=since)


def _later_days(owner: str, firsts: dict[Any, date]) -> list[set[int]]:
    """For each player, the days after their first on which they played, as far as `RETURNS` looks.

    Players who began at about the same time are asked for together, so that few days are read.
    """
    found: dict[Any, set[int]] = defaultdict(set)
    reach = timedelta(days=max(window[-1] for window in RETURNS.values()))
    in_order = sorted(firsts, key=firsts.__getitem__)
    for start in range(0, len(in_order), _PLAYERS_AT_A_TIME):
        some = tuple(in_order[start : start + _PLAYERS_AT_A_TIME])
        days = (firsts[some[0]], firsts[some[-1]] + reach)
        for player, day in _days_played(some, days, owner=owner):
            found[player].add((day - firsts[player]).days)
    return list(found.values())


@compiled
def _days_played(keys: tuple[int | str, ...], days: tuple[date, date], *, owner: str) -> Rows:
    results = Game.objects.counted().filter(In(F(owner), keys), counted_on__range=days)
    if owner == "guest_key":
        results = results.filter(guest_key__gt="")  # the condition of the guests' index
    return results.values_list(owner, "counted_on").distinct()
