"""ZiNi and spare clicks for an ended game. They are worked out when asked for, and never stored.

On a board of a usual size that takes about a millisecond, which is less than a call of the solver
would add. A larger board goes to the solver's process, and counts against its limit.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from games import access
from games.engine.figures import bbbv, percentage
from games.engine.moves import Move
from games.engine.spare_clicks import ClickLog, Place
from games.engine.zini import zini, zini_line
from games.models import Game
from games.players import Player
from games.services.solver_calls import CELLS_IN_ONE_CALL, SOLVER_REFUSALS, solve

T = TypeVar("T")

_PLACES = 3


class Zini(NamedTuple):
    clicks: int
    efficiency: int  # the whole board's 3BV for each of those clicks, as a percentage
    beyond: int  # the game's own clicks, less those

    @classmethod
    def of(cls, game: Game, clicks: int) -> "Zini":
        total = bbbv(access.require_layout(game)).total
        return cls(clicks, int(percentage(total / clicks)), game.clicks - clicks)


def require_zini(player: Player, game: Game) -> Zini:
    return Zini.of(game, _work_out(player, game, zini, access.require_layout(game)))


def shown_zini(player: Player, game: Game) -> Zini | None:
    """None while the mines may not show, or if the solver is refused: a result can do without."""
    try:
        return require_zini(player, game) if access.shown_layout(game) else None
    except SOLVER_REFUSALS:
        return None


def zini_line_of(player: Player, game: Game) -> list[Move]:
    return _work_out(player, game, zini_line, access.require_layout(game))


def costliest_places(player: Player, game: Game, log: ClickLog) -> list[Place]:
    """There are none if the solver is refused, so that the replay still plays."""
    try:
        return _work_out(player, game, log.costliest_places, _PLACES)
    except SOLVER_REFUSALS:
        return []


def _work_out(player: Player, game: Game, function: Callable[..., T], *arguments: Any) -> T:
    grid = game.board.grid
    if grid.area <= CELLS_IN_ONE_CALL:
        return function(*arguments)
    return solve(player, grid, function, *arguments)
