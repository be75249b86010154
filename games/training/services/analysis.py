"""The analysis board's one call of the solver."""

from games import access
from games.engine.position import UNREVEALED, Position
from games.models import Game
from games.modes import mode_of
from games.players import Player
from games.services.solver_calls import solve
from games.solver.position_report import Impossible, PositionReport, report_on


def report_for(player: Player, position: Position) -> PositionReport | Impossible:
    """Analyse a position, unless it is copied from one of the player's games that forbids hints."""
    grid = position.grid
    same_size = Game.objects.filter(
        player.games,
        board__width=grid.width,
        board__height=grid.height,
        board__mine_count=position.mine_count,
    )
    for game in same_size.unfinished().filter(access.may_forbid_help()).select_related("board"):
        if (mode := mode_of(game)).why_no_help and _is_taken_from(position, game):
            access.require_help(mode)
    return solve(player, grid, report_on, position)


def _is_taken_from(position: Position, game: Game) -> bool:
    """Whether the position shows most of what the game has uncovered."""
    pairs = zip(game.cells, position.cells, strict=True)
    alike = sum(own == other for own, other in pairs if own not in UNREVEALED)
    return game.revealed > 0 and alike >= 0.9 * game.revealed
