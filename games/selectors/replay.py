"""An ended game, move by move."""

from dataclasses import dataclass

from games import access
from games.engine.minefield import Minefield
from games.engine.moves import Move
from games.engine.position import COVERED
from games.models import Game
from games.selectors.games import paced, with_mines


@dataclass(frozen=True, slots=True)
class Frame:
    at_ms: int
    move: Move
    changes: dict[int, str]  # the new content of each cell that the move changed


def frames_of(game: Game) -> list[Frame]:
    layout = access.require_layout(game)
    minefield = Minefield.on(layout, game.engine_rules)
    frames = []
    for at_ms, stored in paced(game.moves.all()):
        move = stored.engine_move
        changed = minefield.apply(move)
        frames.append(Frame(at_ms, move, {index: minefield.cell(index) for index in changed}))
    cells = minefield.cells
    for index, shown in enumerate(with_mines(cells, layout)):
        if shown != cells[index]:
            frames[-1].changes[index] = shown
    return frames


def cells_after(game: Game, frames: list[Frame]) -> str:
    cells = {index: cell for frame in frames for index, cell in frame.changes.items()}
    return "".join(cells.get(index, COVERED) for index in range(game.board.grid.area))
