"""A session: a player's run of games with no long gap between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from games.models import Game, Size, Status
from games.modes import played_here
from games.players import Player
from minesweeper_site.common.compiled import compiled

LONGEST_GAP = timedelta(minutes=30)
MOST_GAMES = 1000  # of a longer session, only the latest count

_SHAPE = ("size", "board__width", "board__height", "board__mine_count")
_FIELDS = ("ended_at", "elapsed_ms", "status", "counted_on", "first_attempt", *_SHAPE)


@dataclass(frozen=True, slots=True)
class Session:
    """A session's figures for one board size."""

    size: Size
    games: int
    wins: int
    times: list[int]  # of wins on mines that were new to the player, latest first

    @property
    def best_ms(self) -> int | None:
        return min(self.times, default=None)

    @property
    def mean_of_5(self) -> int | None:
        return self._mean_of_last(5)

    @property
    def mean_of_12(self) -> int | None:
        return self._mean_of_last(12)

    def _mean_of_last(self, count: int) -> int | None:
        return sum(self.times[:count]) // count if len(self.times) >= count else None


def session_around(player: Player, game: Game) -> Session:
    """Return the current session's figures for this game's size. Time in the game is no gap."""
    board, in_play = game.board, 0 if game.has_ended else game.current_clock.elapsed_ms
    results = list(_results(player, timezone.now() - timedelta(milliseconds=in_play)))
    return _for_shape(results, (game.size, board.width, board.height, board.mine_count))


@compiled
def _latest_first(player: Player) -> QuerySet[Game, Any]:
    ended = Game.objects.filter(player.games, played_here()).ended()
    return ended.order_by("-ended_at", "-pk").values_list(*_FIELDS, named=True)


def _results(player: Player, until: datetime) -> Iterator[Any]:
    # Few sessions are long, so a short query usually finds where this one began.
    for piece in (slice(30), slice(30, MOST_GAMES)):
        rows = _latest_first(player)[piece]
        for row in rows:
            if until - row.ended_at > LONGEST_GAP:
                return
            until = min(until, row.ended_at - timedelta(milliseconds=row.elapsed_ms))
            if row.counted_on:
                yield row
        if len(rows) < piece.stop:
            return


def _shape_of(row: Any) -> tuple[Any, ...]:
    return tuple(row[-len(_SHAPE) :])


def _for_shape(results: list[Any], shape: tuple[Any, ...]) -> Session:
    games = [row for row in results if _shape_of(row) == shape]
    wins = [row for row in games if row.status == Status.WON]
    times = [row.elapsed_ms for row in wins if row.first_attempt]
    return Session(Size(shape[0]), len(games), len(wins), times)
