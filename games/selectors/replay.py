"""An ended game, move by move."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from games import access
from games.engine.minefield import Minefield
from games.engine.moves import Move
from games.engine.position import COVERED
from games.models import Game
from games.selectors.games import with_mines
from games.selectors.moves import moves_of


@dataclass(frozen=True, slots=True)
class Frame:
    at_ms: int
    move: Move
    changes: dict[int, str]  # the new content of each cell that the move changed


def frames_of(game: Game) -> Iterator[Frame]:
    layout = access.require_layout(game)
    minefield = Minefield.on(layout, game.engine_rules)
    for number, played in enumerate(moves_of(game), 1):
        changes = {index: minefield.cell(index) for index in minefield.apply(played.move)}
        if number == game.move_count:
            cells = minefield.cells
            shown = enumerate(with_mines(cells, layout))
            changes |= {index: cell for index, cell in shown if cell != cells[index]}
        yield Frame(played.at_ms, played.move, changes)


def board_after(game: Game, frames: Iterable[Frame]) -> tuple[str, int]:
    """The cells and the time that those frames lead to."""
    cells, at_ms = [COVERED] * game.board.grid.area, 0
    for frame in frames:
        at_ms = frame.at_ms
        for index, cell in frame.changes.items():
            cells[index] = cell
    return "".join(cells), at_ms
