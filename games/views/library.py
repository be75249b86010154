"""Loading, renaming and deleting a player's games."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from games.forms import RenameForm
from games.models import Game
from games.modes import mode_of
from games.selectors.games import leftovers, own_game, unfinished_games
from games.services import saves
from games.views.common import go_to, keeps_guest, player_of, private
from minesweeper_site.common.pages import form_page, posted

GAMES_ON_A_PAGE = 12


def _list_of(game: Game) -> str:
    return mode_of(game).listed_at if game.has_ended else "load"


@private
@require_safe
def load(request: HttpRequest) -> HttpResponse:
    games = unfinished_games(player_of(request))
    page = Paginator(games, GAMES_ON_A_PAGE).get_page(request.GET.get("page"))
    groups = {
        _("Saved games"): [game for game in page if game.name],
        _("Unfinished games"): [game for game in page if not game.name],
    }
    context = {"page": page, "groups": groups, "leftovers": games.filter(leftovers()).count()}
    return render(request, "games/load.html", context)


@private
@require_http_methods(["GET", "HEAD", "POST"])
@keeps_guest
def rename(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    game = own_game(player, public_id)
    form = RenameForm(posted(request), initial={"name": game.name})
    if not form.is_valid():
        return form_page(request, "games/rename.html", form, game=game, back=_list_of(game))
    game = saves.rename(player, public_id, form.cleaned_data["name"])
    messages.success(request, _("Renamed to “%(name)s”.") % {"name": game.name})
    return go_to(request, _list_of(game))


@private
@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    if request.method != "POST":
        game = own_game(player, public_id)
        context = {"game": game, "mode": mode_of(game), "back": _list_of(game)}
        return render(request, "games/delete.html", context)
    game = saves.delete(player, public_id)
    messages.success(request, _("The game is deleted."))
    return go_to(request, _list_of(game))
