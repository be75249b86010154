import math

from games.models import Board
from games.players import Player
from minesweeper_site.common import limits

_CELLS_IN_ONE_CALL = 30 * 24


def spend_solver_call(player: Player, board: Board) -> None:
    """A board larger than the largest custom one counts as several calls."""
    limits.SOLVER_CALLS.spend(player.client, math.ceil(board.grid.area / _CELLS_IN_ONE_CALL))
