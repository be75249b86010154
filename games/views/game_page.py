"""The game's page."""

import json
from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from games import access
from games.drawing import overlays, script_words
from games.drawing.cells import board_rows
from games.drawing.markup import cell_id, template_for, unindented
from games.drawing.panels import has_loss_to_explain, panel_context
from games.drawing.proofs import DrawnExplanation, drawn_explanation, drawn_hint
from games.models import Game
from games.players import Player
from games.selectors.games import shown_cells
from games.selectors.stamps import Stamp
from games.services.coaching import hint_for, risks_of
from games.services.explaining import explained_hit
from games.services.solver_calls import SOLVER_REFUSALS, release_call
from games.services.zini import shown_zini
from games.solver.explanations import Explanation
from games.solver.hints import Hint
from minesweeper_site.accounts.context import query_to

# The Content-Security-Policy forbids inline styles and scripts, and no old board may be restored.
HTMX_CONFIG = json.dumps(
    {
        "includeIndicatorStyles": False,
        "allowEval": False,
        "allowScriptTags": False,
        "historyEnabled": False,
        "historyCacheSize": 0,
        "timeout": 8000,
    }
)


def game_page(
    request: HttpRequest,
    player: Player,
    game: Game,
    *,
    with_hint: bool = False,
    with_why: bool = False,
    status: int = 200,
    template: str | None = None,
    **context: Any,
) -> HttpResponse:
    """Render a game. If the solver refuses, the page still opens without its hint or risks."""
    context |= panel_context(player, game)
    if access.shows_cells(game):
        try:
            context |= _help_context(player, game, with_hint, with_why)
        except SOLVER_REFUSALS as refusal:
            context.setdefault("notice", str(refusal))
        attributes = overlays.cell_attributes(game, context.get("lighting"), context.get("risks"))
        context["rows"] = board_rows("button", game.board.grid, shown_cells(game), attributes)
    if has_loss_to_explain(game):
        context["loss"] = cache(lambda: _loss_or_nothing(player, game))  # if it is shown
    context["zini"] = cache(lambda: shown_zini(player, game))  # if it is shown
    context |= {"htmx_config": HTMX_CONFIG, "words": script_words.for_game()}
    context["stamp"] = str(Stamp.of(game))
    if game.pk:  # or it is a blank board, at an address of its own
        context["here_query"] = context["sign_in_query"] = query_to(game.get_absolute_url())
    page = render_to_string(
        template or template_for(context["mode"], "game.html"), context, request
    )
    return HttpResponse(unindented(page), status=status)


def _loss_or_nothing(player: Player, game: Game) -> DrawnExplanation | None:
    try:
        return drawn_explanation(explained_hit(player, game))
    except SOLVER_REFUSALS:
        return None


def _help_context(player: Player, game: Game, with_hint: bool, with_why: bool) -> dict[str, Any]:
    context: dict[str, Any] = {}
    if with_hint or with_why:
        release_call(player, game.board.grid)
    if with_hint:
        context |= hint_context(game, hint_for(player, game))
    elif with_why:
        context |= why_context(explained_hit(player, game))
    if game.shows_risks:
        context |= risks_context(player, game)
    return context


def hint_context(game: Game, hint: Hint) -> dict[str, Any]:
    drawn, grid = drawn_hint(game.board.grid, hint), game.board.grid
    return {
        "hint": drawn,
        "lighting": drawn.lighting,
        "proven_cell": "" if hint.risk else cell_id(grid.point(hint.cell)),
        "hint_key": hint_key(game),
    }


def why_context(why: Explanation) -> dict[str, Any]:
    drawn = drawn_explanation(why)
    return {"why": drawn, "lighting": drawn.lighting}


def risks_context(player: Player, game: Game) -> dict[str, Any]:
    risks, is_exact = risks_of(player, game)
    return {"risks": overlays.heat_map(game.position, risks), "has_estimates": not is_exact}


def hint_key(game: Game) -> str:
    """A key for `?hint=`, which carries a hint without JavaScript until a cell is uncovered."""
    return str(game.revealed + game.hits)


def address_with_hint(game: Game, key: str | None) -> str:
    return game.get_absolute_url() + (f"?hint={key}" if key == hint_key(game) else "")
