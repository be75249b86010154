"""Setting up a position on the analysis board."""

from dataclasses import replace

from games.engine.grid import Grid
from games.engine.position import COVERED, HIT, MARKED, NUMBERS, Position
from games.formats.maps import write_position

BRUSHES = COVERED + MARKED + HIT + NUMBERS
EMPTY = Position(Grid(8, 8), 10, COVERED * 64)


def painted(position: Position, cell: int, brush: str) -> Position:
    return replace(position, cells=position.cells[:cell] + brush + position.cells[cell + 1 :])


def resized(position: Position, grid: Grid, mine_count: int) -> Position:
    """The position at another size, with its cells anchored at the top left."""
    rows = position.grid.rows(position.cells)[: grid.height]
    cells = "".join(row[: grid.width].ljust(grid.width, COVERED) for row in rows)
    return Position(grid, mine_count, cells.ljust(grid.area, COVERED))


def write_short(position: Position) -> str:
    """The position as text with H for covered, because a form encodes each # as three bytes."""
    return write_position(position).replace(COVERED, "H")


def emptied(position: Position) -> Position:
    return replace(position, cells=COVERED * position.grid.area)
