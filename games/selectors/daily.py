"""A player's record on the daily boards."""

from calendar import Calendar
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from games.days import site_today
from games.models import Board, Game, GameQuerySet, Moderation, Status
from games.modes import Daily, games_whose_mode
from games.players import Player
from minesweeper_site.common.compiled import compiled
from minesweeper_site.common.refusals import NotFoundError

ARCHIVE = timedelta(days=365)  # how far back a day that nobody played can still be opened
_DAY = timedelta(days=1)
_OUTCOMES = ("tried", "voided", "won")  # a day shows the last of these that any attempt had


@dataclass(frozen=True, slots=True)
class CalendarDay:
    day: date
    playable: bool
    outcome: str  # one of _OUTCOMES, or "" if nothing was played


def require_playable_day(day: date, today: date) -> None:
    if day > today or (day < today - ARCHIVE and not Board.objects.filter(day=day).exists()):
        raise NotFoundError(_("There is no daily board for that day."))


def _attempts(player: Player) -> GameQuerySet:
    """A player's attempts at any board. Starting over counts as one; practice does not."""
    counts = games_whose_mode(lambda mode: mode.counts_in_record)
    return Game.objects.filter(player.games, counts).select_related("board", "user")


def first_attempt_on(day: date, player: Player) -> Game | None:
    return _attempts_on(day, player).first()


@compiled
def _attempts_on(day: date, player: Player) -> GameQuerySet:
    return _attempts(player).filter(board__day=day).order_by("-first_attempt", "pk")


def unfinished_attempt_on(day: date, player: Player) -> Game | None:
    """Return the attempt to resume, even one begun from a challenge on the same board."""
    attempts = _attempts(player).filter(Daily.games() | Q(first_attempt=True), board__day=day)
    return attempts.unfinished().order_by("-first_attempt", "pk").first()


def best_attempt_on(day: date, player: Player) -> Game | None:
    """Return the player's entry on that day's table, or else their best result on the board."""
    results = _attempts(player).filter(board__day=day).ended()
    return (
        results.alias(counts=Q(counted_on__isnull=False), won=Q(status=Status.WON))
        .order_by("-daily_entry", "-counts", "-won", "-revealed", "hits", "elapsed_ms", "pk")
        .first()
    )


def streak_of(player: Player) -> int:
    """Count the consecutive days won at the first attempt, up to today or yesterday."""
    won = set(_days_won(player))
    today = site_today()
    day, streak = today if today in won else today - _DAY, 0
    while day in won:
        day, streak = day - _DAY, streak + 1
    return streak


@compiled
def _days_won(player: Player) -> QuerySet[Game, Any]:
    first_attempts = Game.objects.filter(player.games, Daily.games(), first_attempt=True)
    wins = first_attempts.counted_wins().filter(counted_on=F("board__day"))
    return wins.values_list("counted_on", flat=True)


def streak_made_by(game: Game, player: Player) -> int:
    """The player's streak, if this game is the win that added today to it."""
    is_todays = game.counted_on == game.board.day == site_today()
    return (
        streak_of(player) if is_todays and game.first_attempt and game.status == Status.WON else 0
    )


def month_of(shown: date, player: Player) -> list[list[CalendarDay | None]]:
    """The weeks of the month that holds `shown`, with None for other months' days."""
    weeks = Calendar().monthdatescalendar(shown.year, shown.month)
    days = (weeks[0][0], weeks[-1][-1])
    found = [(day, _outcome(*result)) for day, *result in _results_within(days, player)]
    outcomes = dict(sorted(found, key=lambda pair: _OUTCOMES.index(pair[1])))
    laid = set(_days_laid_within(days))
    today = site_today()
    return [
        [
            CalendarDay(day, day in laid or today - ARCHIVE <= day <= today, outcomes.get(day, ""))
            if day.month == shown.month
            else None
            for day in week
        ]
        for week in weeks
    ]


@compiled
def _results_within(days: tuple[date, date], player: Player) -> QuerySet[Game, Any]:
    played = _attempts(player).filter(board__day__range=days)
    return played.values_list("board__day", "status", "moderation")


@compiled
def _days_laid_within(days: tuple[date, date]) -> QuerySet[Board, Any]:
    return Board.objects.filter(day__range=days).values_list("day", flat=True)


def _outcome(status: str, moderation: str) -> str:
    if moderation == Moderation.VOID:
        return "voided"
    return "won" if status == Status.WON else "tried"
