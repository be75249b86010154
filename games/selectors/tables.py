"""Leaderboards, and the tables of the daily board and of challenges."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import Model, Q, QuerySet, TextChoices
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.days import site_today
from games.models import (
    ALL_SIZES,
    BestTime,
    Board,
    Challenge,
    CleanRecord,
    Game,
    PlayerStats,
    Span,
    Status,
)
from games.players import Player
from minesweeper_site.common.compiled import compiled
from minesweeper_site.common.refusals import NotFoundError

ROWS_ON_A_PAGE = 25

_VISIBLE = Q(user__is_active=True, user__is_hidden=False)

Periods = tuple[tuple[Span, date], ...]  # each with its first day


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


@dataclass(frozen=True)
class _Ranking:
    """A kind of table. Its methods take the `terms` that choose one table of that kind."""

    model: type[Model]
    rows: Callable[..., QuerySet[Any]]  # of those terms
    order: tuple[str, ...]  # as for `order_by`; it must leave no two rows equal
    related: tuple[str, ...] = ("user",)  # what a line shows beside its row

    def table(self, terms: tuple[Any, ...], player: Player, page_number: str) -> Table:
        page = _ids_in_order(terms, ranking=self).page(page_number, ROWS_ON_A_PAGE)
        # Page through ids and then load the rows, so that the database sorts only narrow rows.
        rows = {row.pk: row for row in _shown_rows(tuple(page), ranking=self)}
        ranked = enumerate(page, page.start_index())
        lines = [Line(rank, rows[pk]) for rank, pk in ranked if pk in rows]
        own = next((line for line in lines if line.row.user_id == player.user_id), None)
        if not own and player.user_id:
            row = _own_rows(terms, player.user_id, ranking=self).first()
            own = row and Line(self.rank_of(terms, row), row)
        return Table(page, lines, own)

    def rank_of(self, terms: tuple[Any, ...], row: Any) -> int:
        figures = tuple(getattr(row, key.removeprefix("-")) for key in self.order)
        return _rows_ahead(terms, figures, ranking=self).count() + 1


@compiled
def _ids_in_order(terms: tuple[Any, ...], *, ranking: _Ranking) -> QuerySet[Any, int]:
    return ranking.rows(*terms).order_by(*ranking.order).values_list("pk", flat=True)


@compiled
def _shown_rows(ids: tuple[int, ...], *, ranking: _Ranking) -> QuerySet[Any]:
    return ranking.model._default_manager.filter(pk__in=ids).select_related(*ranking.related)


@compiled
def _own_rows(terms: tuple[Any, ...], user_id: int, *, ranking: _Ranking) -> QuerySet[Any]:
    return ranking.rows(*terms).filter(user_id=user_id).select_related(*ranking.related)


@compiled
def _rows_ahead(
    terms: tuple[Any, ...], figures: tuple[Any, ...], *, ranking: _Ranking
) -> QuerySet[Any]:
    ahead, tied = Q(), Q()
    for key, figure in zip(ranking.order, figures, strict=True):
        field = key.removeprefix("-")
        comparison = "lt" if field == key else "gt"
        ahead |= tied & Q(**{f"{field}__{comparison}": figure})
        tied &= Q(**{field: figure})
    # This follows from `ahead`, but lets the database read just that part of its index.
    first = ranking.order[0]
    bound = f"{first[1:]}__gte" if first.startswith("-") else f"{first}__lte"
    return ranking.rows(*terms).filter(ahead, **{bound: figures[0]})


class RankedBy(TextChoices):
    TIME = "time", gettext_lazy("Best times")
    EFFICIENCY = "efficiency", gettext_lazy("Efficiency")
    MASTERY = "mastery", gettext_lazy("Mastery")
    STREAK = "streak", gettext_lazy("Streaks")

    @property
    def is_of_one_win(self) -> bool:
        """Only such a table has periods, no-flag entries and replays."""
        return self in (RankedBy.TIME, RankedBy.EFFICIENCY)


class Leaderboard(NamedTuple):
    size: str
    board_kind: str
    no_flag: bool = False
    span: Span = Span.EVER

    @property
    def terms(self) -> "tuple[Leaderboard, date]":
        return self, self.span.first_day(site_today())

    def rank_of(self, elapsed_ms: int, game_id: int) -> int:
        """The place that such a win has, or would have."""
        return _BEST_TIMES.rank_of(self.terms, BestTime(elapsed_ms=elapsed_ms, game_id=game_id))


def _best_time_rows(board: Leaderboard, since: date) -> QuerySet[BestTime]:
    return BestTime.objects.filter(_VISIBLE, since=since, **board._asdict())


def _clean_rows(size: str, board_kind: str, *, figure: str) -> QuerySet[CleanRecord]:
    has_a_win = Q((f"{figure}__gt", 0))
    return CleanRecord.objects.filter(_VISIBLE, has_a_win, size=size, board_kind=board_kind)


def _most_clean_wins(figure: str) -> _Ranking:
    order = (f"-{figure}", f"{figure}_at", "user_id")
    return _Ranking(CleanRecord, partial(_clean_rows, figure=figure), order)


def _most_wins_rows() -> QuerySet[PlayerStats]:
    return PlayerStats.objects.filter(_VISIBLE, size=ALL_SIZES, ranked_wins__gt=0)


def _daily_rows(day: date | None) -> QuerySet[Game]:
    rows = Game.objects.filter(_VISIBLE, board__day=day, daily_entry=True, status=Status.WON)
    return rows.not_held()


_BEST_TIMES = _Ranking(
    BestTime, _best_time_rows, ("elapsed_ms", "game_id"), ("user", "game__board")
)
_LEADERBOARDS = {
    RankedBy.TIME: _BEST_TIMES,
    RankedBy.EFFICIENCY: _Ranking(
        BestTime,
        _best_time_rows,
        ("-efficiency", "efficient_ms", "efficient_game_id"),
        ("user", "efficient_game"),
    ),
    RankedBy.MASTERY: _most_clean_wins("mastery"),
    RankedBy.STREAK: _most_clean_wins("best_streak"),
}
_MOST_WINS = _Ranking(
    PlayerStats, _most_wins_rows, ("-ranked_wins", "last_ranked_win_at", "user_id")
)
_DAILY_TIMES = _Ranking(Game, _daily_rows, ("elapsed_ms", "pk"))


def current_periods() -> Periods:
    today = site_today()
    return tuple((span, span.first_day(today)) for span in Span)


def best_times_in(periods: Periods) -> QuerySet[BestTime]:
    """Return the best times in those periods, including those of unlisted players."""
    in_any = Q(*(Q(span=span, since=since) for span, since in periods), _connector=Q.OR)
    return BestTime.objects.filter(in_any)


def listed_best_times(periods: Periods) -> QuerySet[BestTime]:
    return best_times_in(periods).filter(_VISIBLE)


def leaders(by: RankedBy, board: Leaderboard, player: Player, page_number: str) -> Table:
    terms = board.terms if by.is_of_one_win else (board.size, board.board_kind)
    return _LEADERBOARDS[by].table(terms, player, page_number)


def most_ranked_wins(player: Player, page_number: str) -> Table:
    return _MOST_WINS.table((), player, page_number)


def daily_times(day: date, player: Player, page_number: str) -> Table:
    return _DAILY_TIMES.table((day,), player, page_number)


def daily_rank_of(game: Game) -> int:
    return _DAILY_TIMES.rank_of((game.board.day,), game)


def find_challenge(public_id: str) -> Challenge:
    challenges = Challenge.objects.select_related("board", "source__user")
    challenge = challenges.filter(public_id=public_id).first()
    if challenge is None:
        raise NotFoundError(_("There is no such challenge."))
    return challenge


def first_attempts(challenge: Challenge) -> QuerySet[Game]:
    """Order a challenge's first attempts: wins before losses, and unpaused before paused.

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
    page = Paginator(attempts, ROWS_ON_A_PAGE).get_page(page_number)
    lines = [Line(rank, row) for rank, row in enumerate(page, page.start_index())]
    line = next((line for line in lines if line.row == own), None)
    if own and not line and own.pk in (order := list(attempts.values_list("pk", flat=True))):
        line = Line(order.index(own.pk) + 1, own)
    return Table(page, lines, line)


def own_result(challenge: Challenge, player: Player) -> Game | None:
    """Return the player's first attempt at the challenge, or else their earliest result."""
    attempts = challenge.entrants.filter(player.games).ended().select_related("board", "user")
    return attempts.order_by("-first_attempt", "pk").first()


def unfinished_attempt(challenge: Challenge, player: Player) -> Game | None:
    """Return the attempt to resume. A first attempt wins, since another would show its mines."""
    own = challenge.board.games.filter(player.games).unfinished()
    attempts = own.filter(Q(first_attempt=True) | Q(challenge__first_cell=challenge.first_cell))
    return attempts.order_by("-first_attempt", "pk").first()


def has_played(player: Player, board: Board) -> bool:
    return board.games.filter(player.games).exists()
