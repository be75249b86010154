"""A game's stored moves."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from typing import Any, NamedTuple

from games import access
from games.engine.grid import Point
from games.engine.layout import Layout
from games.engine.moves import Action, Move
from games.engine.replay import Replay, ReplayedMove
from games.models import Game, StoredMove

_MOVES_AT_A_TIME = 2000
_MOVE_FIELDS = ("x", "y", "action", "received_ms", "played_ms", "author")


class PlayedMove(NamedTuple):
    move: Move
    received_ms: int
    played_ms: int
    at_ms: int  # when to replay it, which never runs backwards
    author: int | None  # in a shared game


def moves_of(game: Game) -> Iterator[PlayedMove]:
    """A query for each piece, so that a long game fills no memory and holds no cursor open."""

    def rows() -> Iterator[Sequence[Any]]:
        for read in range(0, game.move_count, _MOVES_AT_A_TIME):
            wanted = min(_MOVES_AT_A_TIME, game.move_count - read)
            piece = game.moves.filter(number__gt=read).values_list(*_MOVE_FIELDS)[:wanted]
            if len(piece) < wanted:  # it is being deleted
                raise access.no_such_game()
            yield from piece

    return _played(rows())


def replay_stored_moves(game: Game, layout: Layout) -> Iterator[tuple[PlayedMove, ReplayedMove]]:
    """Each move's stored times and author, with its effect on the board."""
    stored, copy = tee(moves_of(game))
    replay = Replay(layout, game.engine_rules, (played.move for played in copy))
    return zip(stored, replay, strict=False)


def last_cell_played(game: Game) -> int | None:
    move = game.moves.filter(number=game.move_count).first()
    return game.board.grid.index(move.engine_move.point) if move else None


def moves_of_each(games: Sequence[Game]) -> dict[int, Iterator[PlayedMove]]:
    """By the games' ids, in one query. For short games only."""
    rows: dict[int, list[Sequence[Any]]] = {game.pk: [] for game in games}
    stored = StoredMove.objects.filter(game__in=games).values_list("game", *_MOVE_FIELDS)
    for game_id, *row in stored:
        rows[game_id].append(row)
    return {pk: _played(own) for pk, own in rows.items()}


def _played(rows: Iterable[Sequence[Any]]) -> Iterator[PlayedMove]:
    at_ms = 0
    for x, y, action, received_ms, played_ms, author in rows:
        at_ms = max(at_ms, played_ms)
        yield PlayedMove(Move(Point(x, y), Action(action)), received_ms, played_ms, at_ms, author)
