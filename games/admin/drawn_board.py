from typing import Any

from games.access import StaffView
from games.drawing.cells import board_rows
from games.engine.layout import Layout
from games.engine.position import NUMBERS
from games.models import Board
from games.selectors.games import MINE, with_mines


def board_context(board: Board, view: StaffView, cells: str = "") -> dict[str, Any]:
    """The context for `admin/partials/board.html`, with only what `view` lets staff see."""
    if view.shows_cells:
        cells = with_mines(cells, view.layout) if view.layout else cells
    else:
        cells = _solution(view.layout) if view.layout else ""
    rows = board_rows("still", board.grid, cells) if cells else []
    return {"board": board, "rows": rows, "staff_view": view}


def _solution(layout: Layout) -> str:
    return "".join(
        MINE if mined else NUMBERS[layout.number(index)] for index, mined in enumerate(layout.mined)
    )
