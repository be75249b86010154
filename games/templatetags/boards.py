"""Template tags that draw boards and print figures."""

import re
from typing import Any

from django import template
from django.utils.safestring import SafeString

from games import ranking
from games.drawing import marks, patches, words
from games.drawing.cells import board_rows
from games.engine.grid import Grid
from games.engine.laying import Start, has_room_for_opening
from games.engine.position import COVERED
from games.formats.moves import read_moves
from games.models import Board, Game, Origin
from minesweeper_site.accounts.models import User

register = template.Library()
register.filter(words.duration)
register.filter(words.outcome)
register.simple_tag(patches.state_attributes)

_THUMBNAIL_LAYERS = {"open": re.compile(r"[.1-8]+"), "marks": re.compile(r"[m*]+")}
_FITTED_SIDES = (8, 10, 12, 16, 24, 30)  # those that minefield.css sizes cells for


@register.filter
def percent(risk: float) -> str:
    return f"{marks.whole_percent(risk)}%"


@register.filter
def clock(milliseconds: int) -> str:
    minutes, seconds = divmod(milliseconds // 1000, 60)
    return f"{minutes}:{seconds:02}"


@register.filter
def up_to(count: int) -> range:
    return range(1, count + 1)


@register.filter
def fitted(side: int) -> int:
    return next((fit for fit in _FITTED_SIDES if side <= fit), _FITTED_SIDES[-1])


@register.filter
def point(board: Board, index: int) -> str:
    return str(board.grid.point(index))


@register.filter
def public_name(user: User | None) -> str:
    if user is None:
        return "A guest"
    return user.username if user.is_public else "A private player"


@register.simple_tag
def ruler(count: int) -> SafeString:
    return SafeString("".join(f"<i>{number}</i>" for number in up_to(count)))


@register.inclusion_tag("games/partials/standing.html")
def standing(game: Game) -> dict[str, Any]:
    """Whether the game counts for a table, and anything unusual about its start."""
    board, is_daily = game.board, game.origin == Origin.DAILY
    return {
        "game": game,
        "is_daily": is_daily,
        "reason": ranking.why_off_daily_table(game) if is_daily else ranking.why_unranked(game),
        "no_room": game.origin == Origin.NEW
        and game.first_cell is not None
        and board.start in (Start.OPENING, Start.NO_GUESS)
        and not has_room_for_opening(board.grid, board.mine_count, game.first_cell),
    }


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
