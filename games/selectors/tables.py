"""Leaderboards, and the tables of the daily board and of challenges."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet
from django.utils import timezone

from games.models import (
    ALL_SIZES,
    BestTime,
    Challenge,
    Game,
    Moderation,
    PlayerStats,
    Span,
    Status,
)
from games.players import Player
from minesweeper_site.common.refusals import NotFoundError

ROWS_ON_A_PAGE = 25

_VISIBLE = Q(user__is_active=True, user__is_hidden=False)


@dataclass(frozen=True)
class Table:
    page: "Page[Any]"
    rows: list[tuple[int, Any]]  # rank and row
    own: tuple[int, Any] | None  # the player's, when it is on another page


def _table(rows: QuerySet[Any], score: str, tie: str, player: Player, page_number: str) -> Table:
    """A page of `rows` in order of `score` (as for `order_by`), the lower `tie` first."""
    page = Paginator(rows.order_by(score, tie), ROWS_ON_A_PAGE).get_page(page_number)
    ranked = list(enumerate(page, page.start_index()))
    is_elsewhere = player.user_id and all(row.user_id != player.user_id for row in page)
    own = rows.filter(user_id=player.user_id).first() if is_elsewhere else None
    if own is None:
        return Table(page, ranked, None)
    field = score.removeprefix("-")
    better = Q(**{f"{field}__{'lt' if field == score else 'gt'}": getattr(own, field)})
    tied_ahead = Q(**{field: getattr(own, field), f"{tie}__lt": getattr(own, tie)})
    rank = rows.filter(better | tied_ahead).count() + 1
    return Table(page, ranked, (rank, own))


def best_times(size: str, no_guess: bool, span: Span, player: Player, page_number: str) -> Table:
    since = span.first_day(timezone.now().date())
    rows = BestTime.objects.filter(_VISIBLE, size=size, no_guess=no_guess, span=span, since=since)
    # Players are fetched apart: joined, a late page would sort all their columns on the way.
    rows = rows.prefetch_related("user", "game__board")
    return _table(rows, "elapsed_ms", "game_id", player, page_number)


def most_ranked_wins(player: Player, page_number: str) -> Table:
    rows = PlayerStats.objects.filter(_VISIBLE, size=ALL_SIZES, ranked_wins__gt=0)
    return _table(rows.prefetch_related("user"), "-ranked_wins", "user_id", player, page_number)


def daily_times(day: date, player: Player, page_number: str) -> Table:
    rows = Game.objects.filter(_VISIBLE, board__day=day, daily_entry=True, status=Status.WON)
    rows = rows.exclude(moderation=Moderation.HELD).select_related("user")
    return _table(rows, "elapsed_ms", "pk", player, page_number)


def find_challenge(public_id: str) -> Challenge:
    challenges = Challenge.objects.select_related("source__board", "source__user")
    challenge = challenges.filter(public_id=public_id).first()
    if challenge is None:
        raise NotFoundError("There is no such challenge. Its game may have been deleted.")
    return challenge


def first_attempts(challenge: Challenge) -> QuerySet[Game]:
    """Wins before losses. Wins rank by mines hit, then hints, then time; losses by progress."""
    source = challenge.source
    challenger = Player(source.user_id, source.guest_key)
    return (
        source.board.games.filter(Q(challenge=challenge) | challenger.games)
        .filter(first_attempt=True, counted_on__isnull=False)
        .exclude(user__is_active=False)
        .select_related("user", "board")
        .alias(won=Q(status=Status.WON))
        .order_by("-won", "-revealed", "hits", "hinted", "elapsed_ms", "pk")
    )
