"""The game's page, and the patches that keep it equal to the server."""

import json
from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from games import access
from games.drawing import overlays, patches, script_words, words
from games.drawing.announcements import announcement
from games.drawing.cells import board_rows, cell_patches
from games.drawing.markup import cell_id, compact
from games.drawing.reviews import loss_phrase
from games.models import Game, Size, Status
from games.modes import Mode, mode_of
from games.players import Player
from games.selectors import coaching, daily
from games.selectors.games import shown_cells, wins_of
from games.services.coaching import reviewed
from games.services.solver_calls import spend_solver_call
from games.services.step import PlayState, Step
from games.solver.hints import Hint
from minesweeper_site.accounts import preferences
from minesweeper_site.common.refusals import TooManyError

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
    """At the solver's rate limit the page still opens, without what the solver would have added."""
    context |= _panel_context(player, game)
    if access.shows_cells(game):
        try:
            context |= _help_context(player, game, with_hint)
        except TooManyError as refusal:
            context.setdefault("notice", str(refusal))
        attributes = overlays.cell_attributes(game, context.get("hint"), context.get("risks", {}))
        context["rows"] = board_rows("button", game.board.grid, shown_cells(game), attributes)
    if _has_loss_to_explain(game):
        with suppress(TooManyError):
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
    if with_hint or game.shows_risks:
        spend_solver_call(player, game.board)
    if with_hint:
        context |= hint_context(game, coaching.hint_for(game))
    if game.shows_risks:
        risks, is_exact = coaching.risks_of(game)
        context |= {"risks": risks, "has_estimates": not is_exact}
    return context


def hint_context(game: Game, hint: Hint) -> dict[str, Any]:
    point, roles = game.board.grid.point, overlays.hint_roles(hint)
    cells = " ".join(f"{cell_id(point(index))}:{role}" for index, role in roles.items())
    return {"hint": hint, "hint_cells": cells}


def _has_loss_to_explain(game: Game) -> bool:
    return game.status == Status.LOST and access.shows_mines(game)


def _panel_context(player: Player, game: Game) -> dict[str, Any]:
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


def whole_patch(request: HttpRequest, player: Player, game: Game, **context: Any) -> HttpResponse:
    """Every cell and panel, for a page whose version is stale."""
    if access.shows_cells(game):
        grid = game.board.grid
        context["cells"] = cell_patches(grid, shown_cells(game), range(grid.area))
    return _with_panels(request, player, game, context)


def _with_panels(
    request: HttpRequest, player: Player, game: Game, context: dict[str, Any]
) -> HttpResponse:
    # The page fetches the loss's explanation itself, so that a move never waits for the solver.
    context |= _panel_context(player, game) | {"fetches_loss": _has_loss_to_explain(game)}
    return HttpResponse(compact(render_to_string("games/patches.html#panels", context, request)))


def move_patch(
    request: HttpRequest, player: Player, game: Game, step: Step, seen_version: int | None
) -> HttpResponse:
    # A batch that was sent twice was announced the first time.
    said = announcement(game, step) if step.rows or game.has_ended else ""
    context: dict[str, Any] = {"acknowledged": step.acknowledged, "said": said}
    if seen_version not in (None, step.before.version) or not access.shows_cells(game):
        return whole_patch(request, player, game, **context)
    cells, changed = shown_cells(game), step.changed
    if game.has_ended:
        changed |= {index for index, cell in enumerate(cells) if cell != game.cells[index]}
    context["cells"] = cell_patches(game.board.grid, cells, changed)
    if game.has_ended:
        return _with_panels(request, player, game, context)
    reply: str = patches.changed_cells(game, **context)
    if _what_standing_rests_on(step.before) != _what_standing_rests_on(step.after):
        reply += compact(render_to_string("games/patches.html#standing", {"game": game}))
    return HttpResponse(reply)


def _what_standing_rests_on(state: PlayState) -> tuple[str, int, bool]:
    return state.status, state.hits, state.interrupted
