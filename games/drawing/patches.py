"""The reply to an ordinary move. A template would cost more than the move itself."""

from html import escape

from django.utils.safestring import SafeString

from games.drawing.markup import cell_id
from games.models import Game


def state_attributes(game: Game) -> SafeString:
    """The figures that the page's counters are drawn from. None of them is anyone's own text."""
    return SafeString(
        f'data-version="{game.version}" data-status="{game.status}" '
        f'data-ms="{game.current_clock.elapsed_ms}" data-health="{game.health}" '
        f'data-left="{game.mines_left}"'
    )


def changed_cells(
    game: Game, cells: SafeString, acknowledged: int | None = None, said: str = ""
) -> SafeString:
    attributes: str = state_attributes(game)
    if acknowledged is not None:
        attributes += f' data-ack="{acknowledged}" data-said="{escape(said)}"'
    return SafeString(f'<div id="game" {attributes}>{cells}</div>')


def identity_attributes(game: Game) -> SafeString:
    """What tells one game from the next, on a page that goes from one to the other in place."""
    cell = game.first_cell if game.has_started else game.start_cell
    start = "" if cell is None else cell_id(game.board.grid.point(cell))
    return SafeString(
        f'data-game="{game.public_id}" data-url="{game.get_absolute_url()}" '
        f'data-start-cell="{start}" data-laid="{int(game.board.is_laid)}"'
    )
