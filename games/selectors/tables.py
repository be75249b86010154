"""Leaderboards, and the tables of the daily board and of challenges."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from games.days import site_today
from games.models import (
    ALL_SIZES,
    BestTime,
    Board,
    Challenge,
    Game,
    PlayerStats,
    Span,
    Status,
)
from games.players import Player
from minesweeper_site.common.refusals import NotFoundError

ROWS_ON_A_PAGE = 25

_VISIBLE = Q(user__is_active=True, user__is_hidden=False)
_FASTEST_FIRST = ("elapsed_ms", "game_id")
_DAILY_ORDER = ("elapsed_ms", "pk")


class Line(NamedTuple):
    rank: int
    row: Any

    @property
    def page_number(self) -> int:
        return (self.rank - 1) // ROWS_ON_A_PAGE + 1


@dataclass(frozen=True)
class Table:
    page: "Page[Any]"
    rows: list[Line]
    own: Line | None  # the player's, on whichever page it is


def _page_of(rows: QuerySet[Any], page_number: str) -> "tuple[Page[Any], list[Line]]":
    page = Paginator(rows, ROWS_ON_A_PAGE).get_page(page_number)
    return page, [Line(rank, row) for rank, row in enumerate(page, page.start_index())]


def _table(rows: QuerySet[Any], order: Sequence[str], player: Player, page_number: str) -> Table:
    """A page of `rows`. `order` is as for `order_by`, and must leave no two rows equal."""
    page, lines = _page_of(rows.order_by(*order), page_number)
    own = next((line for line in lines if line.row.user_id == player.user_id), None)
    if not own and player.user_id and (row := rows.filter(user_id=player.user_id).first()):
        own = Line(rows.filter(_ahead_of(row, order)).count() + 1, row)
    return Table(page, lines, own)


def _ahead_of(row: Any, order: Sequence[str]) -> Q:
    ahead, tied = Q(), Q()
    for key in order:
        field = key.removeprefix("-")
        comparison = "lt" if field == key else "gt"
        ahead |= tied & Q(**{f"{field}__{comparison}": getattr(row, field)})
        tied &= Q(**{field: getattr(row, field)})
    return ahead


class Leaderboard(NamedTuple):
    size: str
    no_guess: bool
    no_flag: bool = False
    span: Span = Span.EVER

    @property
    def rows(self) -> QuerySet[BestTime]:
        since = self.span.first_day(site_today())
        return BestTime.objects.filter(_VISIBLE, since=since, **self._asdict())

    def rank_of(self, elapsed_ms: int, game_id: int) -> int:
        """The place that such a win has, or would have."""
        win = BestTime(elapsed_ms=elapsed_ms, game_id=game_id)
        return self.rows.filter(_ahead_of(win, _FASTEST_FIRST)).count() + 1


def current_best_times() -> QuerySet[BestTime]:
    """Those of each period that is running, whether or not their players are listed."""
    today, current = site_today(), Q()
    for span in Span:
        current |= Q(span=span, since=span.first_day(today))
    return BestTime.objects.filter(current)


def listed_best_times() -> QuerySet[BestTime]:
    return current_best_times().filter(_VISIBLE)


def best_times(board: Leaderboard, player: Player, page_number: str) -> Table:
    # Players are fetched apart: joined, a late page would sort all their columns on the way.
    rows = board.rows.prefetch_related("user", "game__board")
    return _table(rows, _FASTEST_FIRST, player, page_number)


def most_ranked_wins(player: Player, page_number: str) -> Table:
    rows = PlayerStats.objects.filter(_VISIBLE, size=ALL_SIZES, ranked_wins__gt=0)
    order = ["-ranked_wins", "last_ranked_win_at", "user_id"]
    return _table(rows.prefetch_related("user"), order, player, page_number)


def _daily_rows(day: date | None) -> QuerySet[Game]:
    rows = Game.objects.filter(_VISIBLE, board__day=day, daily_entry=True, status=Status.WON)
    return rows.not_held()


def daily_times(day: date, player: Player, page_number: str) -> Table:
    return _table(_daily_rows(day).select_related("user"), _DAILY_ORDER, player, page_number)


def daily_rank_of(game: Game) -> int:
    return _daily_rows(game.board.day).filter(_ahead_of(game, _DAILY_ORDER)).count() + 1


def find_challenge(public_id: str) -> Challenge:
    challenges = Challenge.objects.select_related("board", "source__user")
    challenge = challenges.filter(public_id=public_id).first()
    if challenge is None:
        raise NotFoundError(_("There is no such challenge."))
    return challenge


def first_attempts(challenge: Challenge) -> QuerySet[Game]:
    """Wins before losses, and in each the unbroken before the paused.

    Then wins rank by mines hit, hints and time, and losses by progress.
    """
    return (
        challenge.entrants.filter(first_attempt=True)
        .counted()
        .not_held()
        .exclude(user__is_active=False)
        .select_related("user", "board")
        .alias(won=Q(status=Status.WON))
        .order_by("-won", "interrupted", "-revealed", "hits", "hinted", "elapsed_ms", "pk")
    )


def challenge_table(challenge: Challenge, own: Game | None, page_number: str) -> Table:
    """`own` is the player's result, which the table need not list."""
    attempts = first_attempts(challenge)
    page, lines = _page_of(attempts, page_number)
    line = next((line for line in lines if line.row == own), None)
    if own and not line and own.pk in (order := list(attempts.values_list("pk", flat=True))):
        line = Line(order.index(own.pk) + 1, own)
    return Table(page, lines, line)


def own_result(challenge: Challenge, player: Player) -> Game | None:
    """The one that is, or comes nearest to being, on the table."""
    attempts = challenge.entrants.filter(player.games).ended().select_related("board", "user")
    return attempts.order_by("-first_attempt", "pk").first()


def unfinished_attempt(challenge: Challenge, player: Player) -> Game | None:
    """A first one by any way comes before all, since a second game would show its mines."""
    own = challenge.board.games.filter(player.games).unfinished()
    attempts = own.filter(Q(first_attempt=True) | Q(challenge__first_cell=challenge.first_cell))
    return attempts.order_by("-first_attempt", "pk").first()


def has_played(player: Player, board: Board) -> bool:
    return board.games.filter(player.games).exists()
