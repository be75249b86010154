"""A player's record on the daily boards."""

from calendar import Calendar
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import F, QuerySet
from django.utils import timezone

from games.models import Board, Game, Origin, Status
from games.players import Player
from minesweeper_site.common.refusals import NotFoundError

ARCHIVE = timedelta(days=365)  # how far back a day that nobody played can still be opened
_DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class CalendarDay:
    day: date
    playable: bool
    outcome: str  # "won", "tried" or ""


def require_playable_day(day: date) -> None:
    today = timezone.now().date()
    if day > today or (day < today - ARCHIVE and not Board.objects.filter(day=day).exists()):
        raise NotFoundError("There is no daily board for that day.")


def _attempts(player: Player) -> QuerySet[Game]:
    return Game.objects.filter(player.games, origin=Origin.DAILY)


def attempt_on(day: date, player: Player) -> Game | None:
    return _attempts(player).filter(board__day=day).select_related("board").order_by("pk").first()


def streak_of(player: Player) -> int:
    """Days in a row won at once, on the day itself. Today, not yet won, breaks no run."""
    first_attempts = _attempts(player).filter(first_attempt=True)
    wins = first_attempts.filter(status=Status.WON, counted_on=F("board__day"))
    won = set(wins.values_list("counted_on", flat=True))
    today = timezone.now().date()
    day, streak = today if today in won else today - _DAY, 0
    while day in won:
        day, streak = day - _DAY, streak + 1
    return streak


def month_of(shown: date, player: Player) -> list[list[CalendarDay | None]]:
    """The weeks of the month that holds `shown`, with None for other months' days."""
    weeks = Calendar().monthdatescalendar(shown.year, shown.month)
    days = (weeks[0][0], weeks[-1][-1])
    played = _attempts(player).filter(board__day__range=days).values_list("board__day", "status")
    outcomes = {day: "tried" for day, _ in played}
    outcomes |= {day: "won" for day, status in played if status == Status.WON}
    laid = set(Board.objects.filter(day__range=days).values_list("day", flat=True))
    today = timezone.now().date()
    return [
        [
            CalendarDay(day, day in laid or today - ARCHIVE <= day <= today, outcomes.get(day, ""))
            if day.month == shown.month
            else None
            for day in week
        ]
        for week in weeks
    ]
