"""The page that lessons, puzzles and the analysis board share: a board, and a coach beside it."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.drawing import overlays, script_words
from games.drawing.cells import board_rows
from games.drawing.lighting import Lighting
from games.engine.grid import Grid
from games.engine.moves import Move
from games.engine.position import HIT, MARKED, Position
from games.models import Board
from games.services.step import read_batch
from games.views.game_page import HTMX_CONFIG
from minesweeper_site.common.responses import is_htmx


def board_page(
    request: HttpRequest,
    template: str,
    position: Position,
    lighting: Lighting,
    *,
    status: int = 200,
    **context: Any,
) -> HttpResponse:
    """Render the page, or for htmx only the coach panel, which carries the cells' state."""
    grid, cells = position.grid, position.cells
    left = position.mine_count - cells.count(MARKED) - cells.count(HIT)
    context |= {"position": position, "lighting": lighting, "mines_left": left}
    if is_htmx(request):
        context["patches"] = board_rows("patch", grid, cells)
        return render(request, f"{template}#coach", context)
    risks = context.get("risks")
    extras = overlays.joined(lighting.attributes, risks.attributes if risks else {})
    context |= {
        "board": Board(width=grid.width, height=grid.height, mine_count=position.mine_count),
        "rows": board_rows("button", grid, cells, extras),
        "htmx_config": HTMX_CONFIG,
        "words": script_words.for_game(),
    }
    return render(request, template, context, status=status)


def clicked_cell(request: HttpRequest, grid: Grid) -> int | None:
    """Without JavaScript, a click on a cell sends the board's form."""
    if "cell" not in request.POST:
        return None
    return grid.index(read_batch(f"{request.POST['cell']} r", grid)[0].point)


def typed_moves(request: HttpRequest, grid: Grid) -> Sequence[Move]:
    return read_batch(request.POST.get("moves", ""), grid)
