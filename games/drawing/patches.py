"""A `Change` as HTML: a patch that the game's page applies in place.

Its first element is `#game`, with the counters as attributes and the changed cells inside. Any
further element replaces the one with its id. The first is written by hand, because every move has
it and a template would cost more than the move itself.
"""

from html import escape
from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from games.drawing.announcements import announcement
from games.drawing.cells import cell_patches
from games.drawing.changes import Change, Scope
from games.drawing.markup import cell_id, compact
from games.drawing.panels import has_loss_to_explain, panel_context
from games.models import Game, Status
from games.modes import mode_of
from games.players import Player
from games.selectors.stamps import Stamp


def as_html(
    request: HttpRequest, player: Player, change: Change, attributes: str = "", **context: Any
) -> str:
    """`attributes`, already safe, go on the first element. `context` adds to the panels'."""
    game, _known_cells, scope, step = change
    attributes += f' data-stamp="{Stamp.of(game)}" {state_attributes(game)}'
    if step:
        # A batch that was sent twice was announced the first time.
        said = announcement(game, step) if step.rows or game.has_ended else ""
        if scope is not Scope.NEW_GAME:
            attributes += f' data-ack="{step.acknowledged}"'
        attributes += f' data-said="{escape(said)}"'
    if scope is Scope.CELLS:
        panels = ""
    elif scope is Scope.STANDING:
        panels = compact(render_to_string("games/patches.html#standing", {"game": game}))
    else:
        context |= _panels_context(player, change)
        panels = compact(render_to_string("games/patches.html#panels", context, request))
        attributes += f' data-wins="{context["wins"]}"'
        if scope is Scope.NEW_GAME:
            attributes += f" {identity_attributes(game)}"
    cells = cell_patches(game, *change.cells_to_send())
    return f'<div id="game"{attributes}>{cells}</div>{panels}'


def _panels_context(player: Player, change: Change) -> dict[str, Any]:
    game = change.game
    may_have_resumed = change.known_cells is None and not game.crew
    return panel_context(player, game) | {
        "is_next": change.scope is Scope.NEW_GAME,
        "may_change_pause": game.status == Status.PAUSED or may_have_resumed,
        # The page fetches the loss's explanation itself, so that a move never waits for the solver.
        "fetches_loss": has_loss_to_explain(game),
    }


def state_attributes(game: Game) -> SafeString:
    """The figures that the page's counters are drawn from. None of them is anyone's own text."""
    return SafeString(
        f'data-version="{game.version}" data-status="{game.status}" '
        f'data-ms="{game.current_clock.elapsed_ms}" data-health="{game.health}" '
        f'data-left="{game.mines_left}"'
    )


def identity_attributes(game: Game) -> SafeString:
    """What tells one game from the next, on a page that goes from one to the other in place."""
    cell = mode_of(game).cell_to_show
    start = "" if cell is None else cell_id(game.board.grid.point(cell))
    return SafeString(
        f'data-game="{game.public_id}" data-url="{game.get_absolute_url()}" '
        f'data-start-cell="{start}" data-laid="{int(game.board.is_laid)}"'
    )
