"""A game's stored moves."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import tee
from typing import Any, NamedTuple, TypeVar

from django.db.models import QuerySet

from games import access
from games.engine.layout import Layout
from games.engine.moves import Move, move_at
from games.engine.replay import Replay, ReplayedMove
from games.models import Game, StoredMove
from minesweeper_site.common.compiled import compiled

T = TypeVar("T")

_MOVES_AT_A_TIME = 2000
_MOVE_FIELDS = ("x", "y", "action", "received_ms", "played_ms", "author")


class PlayedMove(NamedTuple):
    move: Move
    received_ms: int
    played_ms: int
    at_ms: int  # when to replay it, which never runs backwards
    author: int | None  # in a shared game


def moves_of(game: Game) -> Iterator[PlayedMove]:
    """Read a game's moves in batches, so that a long game fills no memory and holds no cursor."""

    def rows() -> Iterator[Sequence[Any]]:
        for read in range(0, game.move_count, _MOVES_AT_A_TIME):
            wanted = min(_MOVES_AT_A_TIME, game.move_count - read)
            piece = _moves_between(game.pk, read + 1, read + wanted)[:]
            if len(piece) < wanted:  # it is being deleted
                raise access.no_such_game()
            yield from piece

    return _played(rows())


@compiled
def _moves_between(game_id: int, first: int, last: int) -> QuerySet[StoredMove, Any]:
    moves = StoredMove.objects.filter(game_id=game_id, number__range=(first, last))
    return moves.values_list(*_MOVE_FIELDS)


def replay_stored_moves(game: Game, layout: Layout) -> Iterator[tuple[PlayedMove, ReplayedMove]]:
    """Each move's stored times and author, with its effect on the board."""
    stored, copy = tee(moves_of(game))
    replay = Replay(layout, game.engine_rules, (played.move for played in copy))
    return zip(stored, replay, strict=False)


def last_cell_played(game: Game) -> int | None:
    move = game.moves.filter(number=game.move_count).first()
    return game.board.grid.index(move.engine_move.point) if move else None


def in_batches(move_counts: Mapping[T, int], most: int) -> Iterator[list[T]]:
    """Split games into batches of at most `most` moves. A longer game is a batch by itself."""
    batch: list[T] = []
    total = 0
    for game, count in move_counts.items():
        if batch and total + count > most:
            yield batch
            batch, total = [], 0
        batch.append(game)
        total += count
    if batch:
        yield batch


def _played(rows: Iterable[Sequence[Any]]) -> Iterator[PlayedMove]:
    at_ms = 0
    for x, y, action, received_ms, played_ms, author in rows:
        at_ms = max(at_ms, played_ms)
        yield PlayedMove(move_at(x, y, action), received_ms, played_ms, at_ms, author)
