"""The game's page, and the patches that keep it equal to the server."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from games.drawing import marks, patches, words
from games.drawing.cells import STATES, board_rows, cell_patches
from games.models import Game, Origin, Size, Status
from games.players import Player
from games.selectors import coaching, daily
from games.selectors.games import shown_cells, wins_of
from games.services.coaching import reviewed
from games.services.play import Played
from games.solver.hints import Hint
from minesweeper_site.accounts import preferences

_STATE_WORDS = {state.name: [state.spoken, state.text] for state in STATES.values()}


def game_page(
    request: HttpRequest,
    player: Player,
    game: Game,
    *,
    hint: Hint | None = None,
    status: int = 200,
    **context: Any,
) -> HttpResponse:
    if game.status != Status.PAUSED:
        risks, exact = coaching.risks_of(game) if game.shows_risks else ({}, True)
        attributes = marks.cell_attributes(game, hint, risks)
        context["rows"] = board_rows("button", game.board.grid, shown_cells(game), attributes)
        context["exact"] = exact
    if game.status == Status.LOST and game.may_show_layout:
        context["loss"] = reviewed(player, game).loss
    context |= _record(request, player, game) | hint_context(game, hint)
    context |= {"game": game, "state_words": _STATE_WORDS}
    return render(request, "games/game.html", context, status=status)


def hint_context(game: Game, hint: Hint | None) -> dict[str, Any]:
    if hint is None:
        return {}
    roles = marks.hint_roles(hint).items()
    cells = " ".join(f"{marks.cell_id(game.board.grid, index)}:{role}" for index, role in roles)
    return {"hint": hint, "hint_cells": cells}


def _record(request: HttpRequest, player: Player, game: Game) -> dict[str, Any]:
    """What a whole page or a result panel needs, and an ordinary move does not."""
    context = {"wins": wins_of(player), "again": _same_again(request, game)}
    if game.has_ended and game.origin == Origin.DAILY:
        context["to_share"] = words.daily_result(game, daily.streak_of(player))
    if game.ranked:
        context["best_for"] = {row.span for row in game.best_times.all()}
    return context


def _same_again(request: HttpRequest, game: Game) -> dict[str, Any]:
    """The New Game fields for another game like this one."""
    board = game.board
    if game.size == Size.IMPORTED or game.origin in (Origin.DAILY, Origin.CHALLENGE):
        return preferences.read(request).new_game
    shape = {"width": board.width, "height": board.height, "side": board.width}
    terms = {"rules": game.rules, "health": game.full_health, "start": board.start}
    return {"size": game.size, "mines": board.mine_count, **shape, **terms}


def whole_patch(request: HttpRequest, player: Player, game: Game, **context: Any) -> HttpResponse:
    """Every cell and panel, for a page whose version is stale or whose game has just ended."""
    if game.status != Status.PAUSED:
        grid = game.board.grid
        context["cells"] = cell_patches(grid, shown_cells(game), range(grid.area))
    return _panels(request, player, game, context)


def _panels(
    request: HttpRequest, player: Player, game: Game, context: dict[str, Any]
) -> HttpResponse:
    context |= {"game": game, **_record(request, player, game)}
    return render(request, "games/partials/whole_patch.html", context)


def move_patch(
    request: HttpRequest, player: Player, played: Played, seen_version: int | None
) -> HttpResponse:
    game = played.game
    is_repeat = played.version_before == game.version and not game.has_ended
    said = "" if is_repeat else words.summary(played)  # a repeat's first copy did the work
    context: dict[str, Any] = {"acknowledged": played.acknowledged, "said": said}
    if seen_version not in (None, played.version_before) or game.status == Status.PAUSED:
        return whole_patch(request, player, game, **context)
    cells = shown_cells(game)
    changed = played.changed
    if game.has_ended:
        changed = changed | {i for i, cell in enumerate(cells) if cell != game.cells[i]}
    context["cells"] = cell_patches(game.board.grid, cells, changed)
    if game.has_ended:
        return _panels(request, player, game, context)
    reply = patches.changes(game, **context)
    if played.standing_changed:
        reply += render_to_string("games/partials/standing_patch.html", {"game": game})
    return HttpResponse(reply)
