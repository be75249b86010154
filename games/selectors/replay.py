"""An ended game, move by move."""

from dataclasses import dataclass

from games.engine.minefield import Minefield
from games.engine.moves import Move
from games.models import Game
from games.selectors.games import layout_to_show, paced, with_mines


@dataclass(frozen=True, slots=True)
class Frame:
    at_ms: int
    move: Move
    changes: dict[int, str]  # the new content of each cell that the move changed


def frames_of(game: Game) -> list[Frame]:
    layout = layout_to_show(game)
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
