"""What a ranked win meant: its margin to the player's best, and their place on the tables."""

from typing import NamedTuple

from django.db.models import QuerySet

from games.models import BestTime, Game, Span
from games.players import Player
from games.selectors.tables import Leaderboard
from minesweeper_site.common.compiled import compiled


class Placing(NamedTuple):
    leaderboard: Leaderboard
    margin_ms: int | None  # to the player's best other win; negative if faster. None for a first
    is_best: bool
    rank: int  # of the player's best, which may be an earlier win


def placings_of(player: Player, game: Game) -> list[Placing]:
    if not game.ranked or game.is_held:
        return []
    flags = (False, True) if game.is_no_flag else (False,)
    return [_placing(player, game, Leaderboard(game.size, game.board_kind, each)) for each in flags]


def _placing(player: Player, game: Game, board: Leaderboard) -> Placing:
    this, other = (game.elapsed_ms, game.pk), _best_other(player, game, board)
    best = min(this, other or this)
    margin = game.elapsed_ms - other[0] if other else None
    return Placing(board, margin, best == this, board.rank_of(*best))


def _best_other(player: Player, game: Game, board: Leaderboard) -> tuple[int, int] | None:
    """Return the time and id of the player's best other win, from `BestTime` if it can tell."""
    if player.user_id and (row := _stored_best(player.user_id, game.pk, board=board).first()):
        return row
    return _other_wins(player, game.pk, board=board).first()


@compiled
def _stored_best(
    user_id: int, other_than: int, *, board: Leaderboard
) -> QuerySet[BestTime, tuple[int, int]]:
    stored = BestTime.objects.filter(user_id=user_id, **board._asdict())
    return stored.exclude(game_id=other_than).values_list("elapsed_ms", "game")


@compiled
def _other_wins(
    player: Player, other_than: int, *, board: Leaderboard
) -> QuerySet[Game, tuple[int, int]]:
    wins = Game.objects.filter(player.games, size=board.size, board_kind=board.board_kind)
    wins = (wins.filter(ever_marked=False) if board.no_flag else wins).ranked_wins()
    return wins.exclude(pk=other_than).order_by("elapsed_ms", "pk").values_list("elapsed_ms", "pk")


def best_periods(game: Game) -> set[str]:
    """The periods, such as today, for which the game is its player's best."""
    return set(_periods_led_by(game.pk))


@compiled
def _periods_led_by(game_id: int) -> QuerySet[BestTime, str]:
    times = BestTime.objects.filter(game_id=game_id, no_flag=False).exclude(span=Span.EVER)
    return times.values_list("span", flat=True)
