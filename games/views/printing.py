"""A game as text, JSON and board files."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from games import ranking
from games.formats import maps
from games.formats.boards import EXPORTS
from games.models import Game, Status
from games.players import Player
from games.selectors.games import layout_to_show, own_game, require_cells, wins_of
from games.views.common import player_of, private
from minesweeper_site.common.refusals import RefusedError


def _map(game: Game, show: str) -> str:
    if show not in ("", "current", "entered", "solution"):
        raise RefusedError("The map to show is current, entered or solution.")
    require_cells(game)
    if show == "solution":
        return maps.write_solution(layout_to_show(game))
    return (maps.write_entered if show == "entered" else maps.write_position)(game.position)


def _score(player: Player, game: Game) -> dict[str, Any]:
    return {
        "status": game.status,
        "health": game.health,
        "revealed": game.revealed,
        "marks": game.marks,
        "clicks": game.clicks,
        "seconds": game.current_clock.elapsed_ms / 1000,
        "wins": wins_of(player),
        "ranked": ranking.why_unranked(game) is None,
        "bbbv": game.shown_bbbv,
    }


@private
@require_safe
def map_text(request: HttpRequest, public_id: str) -> HttpResponse:
    text = _map(own_game(player_of(request), public_id), request.GET.get("show", ""))
    return HttpResponse(text, content_type="text/plain; charset=utf-8")


@private
@require_safe
def score_json(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    return JsonResponse(_score(player, own_game(player, public_id)))


@private
@require_safe
def print_page(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    game = own_game(player, public_id)
    shown = [] if game.status == Status.PAUSED else ["current", "entered"]
    shown += ["solution"] if game.may_show_layout else []
    context = {
        "game": game,
        "score": _score(player, game),
        "maps": {show: _map(game, show) for show in shown},
    }
    return render(request, "games/print.html", context)


@private
@require_safe
def export(request: HttpRequest, public_id: str) -> HttpResponse:
    game = own_game(player_of(request), public_id)
    layout, name = layout_to_show(game), request.GET.get("format") or "text"
    if name not in EXPORTS:
        raise RefusedError(f"The format is one of: {', '.join(EXPORTS)}.")
    form = EXPORTS[name]
    start = game.first_cell if game.board.start_cell is None else game.board.start_cell
    disposition = content_disposition_header(True, f"board-{public_id}-{name}.{form.extension}")
    return HttpResponse(
        form.write(layout, start),
        content_type=form.content_type,
        headers={"Content-Disposition": disposition},
    )
