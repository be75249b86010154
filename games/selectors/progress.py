"""The progress of many games, read together for a table of standings."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet, Sum

from games.authors import Picture
from games.engine.replay import after_opening
from games.models import Board, Game
from minesweeper_site.common.compiled import compiled
from minesweeper_site.common.prepared import JsonIntegers, as_json

OPENING_MOVES = 1  # the first reveal of a timed game, which the site makes for its player
MOVED = Q(move_count__gt=OPENING_MOVES)  # timed games in which a player has made a move


class Progress(NamedTuple):
    """The fields of a game that standings read. They tell nothing of its mines."""

    id: int
    status: str
    revealed: int
    marks: int
    hits: int
    move_count: int
    elapsed_ms: int
    interrupted: bool
    ended_at: datetime | None

    @property
    def has_moved(self) -> bool:
        return self.move_count > OPENING_MOVES

    def ms_since(self, starts_at: datetime) -> int:
        """The time on a shared clock. Unlike the game's own, it counts long gaps between moves."""
        if self.interrupted and self.ended_at:
            return (self.ended_at - starts_at) // timedelta(milliseconds=1)
        return self.elapsed_ms


@compiled
def _version_sums(board_ids: str) -> QuerySet[Game, Any]:
    games = Game.objects.filter(board__in=JsonIntegers(board_ids)).kept()
    return games.values_list("board").annotate(Count("pk"), Sum("version")).order_by()


def versions_by_board(board_ids: Collection[int]) -> dict[int, tuple[int, int]]:
    """For each board, a value that changes whenever one of its games does.

    It is the number of games and the sum of their versions: one row, however many games.
    """
    rows = _version_sums(as_json(list(board_ids))) if board_ids else ()
    return {board_id: (count, total) for board_id, count, total in rows}


@compiled
def _game_values(ids: str, *, fields: tuple[str, ...]) -> QuerySet[Game, Any]:
    return Game.objects.filter(pk__in=JsonIntegers(ids)).kept().values_list(*fields)


def progress_of(game_ids: Collection[int]) -> dict[int, Progress]:
    """By game id. Deleted games are left out."""
    if not game_ids:
        return {}
    rows = _game_values(as_json(list(game_ids)), fields=Progress._fields)
    return {row[0]: Progress._make(row) for row in rows}


def pictures_of(game_ids: Collection[int]) -> dict[int, Picture]:
    """By game id. These give safe cells away, so the caller must decide who may see them."""
    if not game_ids:
        return {}
    rows = _game_values(as_json(list(game_ids)), fields=("pk", *Picture._fields))
    return {pk: Picture(*picture) for pk, *picture in rows}


class ProgressScale(NamedTuple):
    """Progress runs from 0% at a board's opening to 100% when all its safe cells are revealed."""

    opened: int
    safe: int

    @classmethod
    def of(cls, board: Board) -> "ProgressScale":
        """Only for a board whose opening has been shown."""
        assert board.start_cell is not None
        field = after_opening(board.secret_layout(), board.start_cell)
        return cls(field.revealed, board.safe_count)

    def share(self, cells: int) -> int:
        """So many cells, as a whole percentage of those that the opening left covered."""
        return 100 * cells // max(self.safe - self.opened, 1)

    def percent(self, revealed: int) -> int:
        """A game's progress, which is 0 at the opening."""
        return self.share(max(revealed - self.opened, 0))
