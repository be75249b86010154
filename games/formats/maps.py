"""Boards written out as text: a `WxHxMINES` line, then a line for each row."""

from games.engine.grid import Grid
from games.engine.layout import Layout
from games.engine.position import COVERED, NUMBERS, QUESTION, UNREVEALED, Position

_MINE_OR_DOT = bytes.maketrans(b"\0\1", b".*")


def write_position(position: Position) -> str:
    return _text(position.grid, position.mine_count, position.cells.replace(QUESTION, COVERED))


def write_entered(position: Position) -> str:
    """The entered-cells map: x for a revealed cell, and a dot for any other."""
    cells = "".join("." if cell in UNREVEALED else "x" for cell in position.cells)
    return _text(position.grid, position.mine_count, cells)


def write_layout(layout: Layout) -> str:
    return _text(layout.grid, layout.mine_count, layout.mined.translate(_MINE_OR_DOT).decode())


def write_solution(layout: Layout) -> str:
    cells = "".join(
        "*" if mined else NUMBERS[layout.number(index)] for index, mined in enumerate(layout.mined)
    )
    return _text(layout.grid, layout.mine_count, cells)


def _text(grid: Grid, mine_count: int, cells: str) -> str:
    return "\n".join([f"{grid.width}x{grid.height}x{mine_count}", *grid.rows(cells), ""])
