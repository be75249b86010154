"""A game as text, to read or to print."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games import access
from games.formats import maps
from games.models import Game
from games.selectors.games import own_game, wins_of
from games.views.common import player_of, private
from minesweeper_site.common.refusals import RefusedError


def _map(game: Game, show: str) -> str:
    if show not in ("", "current", "entered", "solution"):
        raise RefusedError(_("The map to show is current, entered or solution."))
    access.require_cells(game)
    if show == "solution":
        return maps.write_solution(access.require_layout(game))
    return (maps.write_entered if show == "entered" else maps.write_position)(game.position)


@private
@require_safe
def map_text(request: HttpRequest, public_id: str) -> HttpResponse:
    text = _map(own_game(player_of(request), public_id), request.GET.get("show", ""))
    return HttpResponse(text, content_type="text/plain; charset=utf-8")


@private
@require_safe
def print_page(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    game = own_game(player, public_id)
    shown = ["current", "entered"] if access.shows_cells(game) else []
    shown += ["solution"] if access.shows_mines(game) else []
    context = {
        "game": game,
        "wins": wins_of(player),
        "maps": {show: _map(game, show) for show in shown},
    }
    return render(request, "games/print.html", context)
