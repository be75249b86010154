"""Template tags that draw boards."""

import re
from typing import Any

from django import template
from django.utils.safestring import SafeString

from games.drawing import markup, patches, side_by_side
from games.drawing.cells import board_rows
from games.engine.grid import Grid
from games.engine.position import COVERED
from games.engine.sizes import PRESETS
from games.formats.moves import read_moves
from games.models import Board, Game, Size

register = template.Library()
register.filter(markup.template_for)
register.filter(side_by_side.drawn_on)
register.simple_tag(patches.identity_attributes)
register.simple_tag(patches.state_attributes)

_THUMBNAIL_LAYERS = {"open": re.compile(r"[.1-8]+"), "marks": re.compile(r"[m*]+")}
_FITTED_SIDES = (8, 12, 16, 24, 30, 50, 100)  # those that board.css has a rule for


@register.filter
def up_to(count: int) -> range:
    return range(1, count + 1)


@register.filter
def fitted(side: int) -> int:
    return next(fit for fit in _FITTED_SIDES if side <= fit)


@register.filter
def is_large(board: Board) -> bool:
    """Larger than medium, which is the most that a phone shows whole."""
    return max(board.width, board.height) > PRESETS[Size.MEDIUM].grid.width


@register.filter
def named_cell(board: Board, index: int) -> SafeString:
    return markup.named_cell(board.grid.point(index))


@register.simple_tag
def ruler(count: int) -> SafeString:
    return SafeString("".join(f"<i>{number}</i>" for number in up_to(count)))


@register.inclusion_tag("games/partials/picture.html")
def picture(drawing: str, alt: str, safe: str = "", clues: str = "") -> dict[str, Any]:
    """A small still board from rows of text, with cells such as `1 2;3 4` picked out."""
    rows = drawing.split()
    grid = Grid(len(rows[0]), len(rows))
    extras = {
        grid.index(move.point): f' data-hint="{role}"'
        for role, points in (("safe", safe), ("clue", clues))
        if points
        for move in read_moves(points.replace(";", " r;") + " r", grid)
    }
    return {"rows": board_rows("still", grid, "".join(rows), extras), "alt": alt}


@register.inclusion_tag("games/partials/thumbnail.html")
def thumbnail(game: Game) -> dict[str, Any]:
    """The shape of a game's progress, with no numbers to study while it is paused."""
    rows = game.board.grid.rows(game.cells or COVERED)
    layers = {
        name: "".join(
            f"M{run.start()} {y}.5h{len(run[0])}"
            for y, row in enumerate(rows)
            for run in pattern.finditer(row)
        )
        for name, pattern in _THUMBNAIL_LAYERS.items()
    }
    return {"board": game.board, **layers}
