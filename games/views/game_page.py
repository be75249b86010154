"""The game's page, and what its panels need."""

import json
from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games import access
from games.drawing import overlays, script_words, words
from games.drawing.cells import board_rows
from games.drawing.markup import cell_id
from games.drawing.reviews import loss_phrase
from games.models import Game, Size, Status
from games.modes import Mode, mode_of
from games.players import Player
from games.selectors import daily
from games.selectors.games import shown_cells, wins_of
from games.services.coaching import hint_for, reviewed, risks_of
from games.services.solver_calls import SOLVER_REFUSALS
from games.solver.hints import Hint
from minesweeper_site.accounts import preferences

# The Content-Security-Policy forbids inline styles and scripts, and no old board may be restored.
_HTMX_CONFIG = json.dumps(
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
    status: int = 200,
    **context: Any,
) -> HttpResponse:
    """If the solver is refused the page still opens, without what it would have added."""
    context |= panel_context(player, game)
    if access.shows_cells(game):
        try:
            context |= _help_context(player, game, with_hint)
        except SOLVER_REFUSALS as refusal:
            context.setdefault("notice", str(refusal))
        attributes = overlays.cell_attributes(game, context.get("hint"), context.get("risks", {}))
        context["rows"] = board_rows("button", game.board.grid, shown_cells(game), attributes)
    if has_loss_to_explain(game):
        with suppress(*SOLVER_REFUSALS):
            context["loss"] = loss_phrase(reviewed(player, game))
    context |= {
        "again": _same_again(request, context["mode"]),
        "htmx_config": _HTMX_CONFIG,
        "next_query": f"?next={game.get_absolute_url()}",  # signing in leads back here
        "words": script_words.for_game(),
    }
    return render(request, "games/game.html", context, status=status)


def _help_context(player: Player, game: Game, with_hint: bool) -> dict[str, Any]:
    context: dict[str, Any] = {}
    if with_hint:
        context |= hint_context(game, hint_for(player, game))
    if game.shows_risks:
        risks, is_exact = risks_of(player, game)
        context |= {"risks": risks, "has_estimates": not is_exact}
    return context


def hint_context(game: Game, hint: Hint) -> dict[str, Any]:
    point, roles = game.board.grid.point, overlays.hint_roles(hint)
    cells = " ".join(f"{cell_id(point(index))}:{role}" for index, role in roles.items())
    return {"hint": hint, "hint_cells": cells}


def has_loss_to_explain(game: Game) -> bool:
    return game.status == Status.LOST and access.shows_mines(game)


def panel_context(player: Player, game: Game) -> dict[str, Any]:
    """What a whole page or a result panel needs, and an ordinary move does not."""
    context = {"game": game, "mode": mode_of(game), "wins": wins_of(player)}
    context["to_share"] = result_to_share(player, game)
    if game.ranked:
        context["best_for"] = {row.span for row in game.best_times.all()}
    return context


def result_to_share(player: Player, game: Game) -> str:
    if not (game.board.day and game.is_counted):
        return ""
    return words.daily_result(game, daily.streak_made_by(game, player))


def _same_again(request: HttpRequest, mode: Mode) -> dict[str, Any]:
    """The New Game fields for another game like this one."""
    game, board = mode.game, mode.game.board
    if game.size == Size.IMPORTED or not mode.has_chosen_terms:
        return preferences.read(request).new_game
    shape = {"width": board.width, "height": board.height, "side": board.width}
    terms = {"rules": game.rules, "health": game.full_health, "start": board.start}
    return {"size": game.size, "mines": board.mine_count, **shape, **terms}
