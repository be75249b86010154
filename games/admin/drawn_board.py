from typing import Any

from games.drawing.cells import board_rows
from games.models import Board
from games.selectors.inspection import Sight


def board_context(board: Board, sight: Sight) -> dict[str, Any]:
    """For `admin/partials/board.html`."""
    rows = board_rows("still", board.grid, sight.cells) if sight.cells else []
    return {"board": board, "rows": rows, "sight": sight}
