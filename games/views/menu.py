"""The first menu, and the ways into a game."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_http_methods, require_safe

from games.engine.laying import Start
from games.engine.rules import DEFAULT_HEALTH, RuleSet
from games.engine.sizes import PRESETS
from games.forms import ImportForm, NewGameForm
from games.models import Size
from games.models.board import START_CHOICES
from games.selectors.games import game_to_continue, wins_of
from games.services import starting
from games.views.common import go_to, keeps_guest, player_of, private
from minesweeper_site.accounts import preferences
from minesweeper_site.common import limits
from minesweeper_site.common.pages import form_page, posted

_DEFAULT_CHOICE = {
    "rules": RuleSet.HEALTH.value,
    "health": DEFAULT_HEALTH,
    "start": Start.OPENING.value,
    "width": 20,
    "height": 12,
    "side": 12,
    "mines": 25,
}


def _last_choice(request: HttpRequest) -> dict[str, Any]:
    return {**_DEFAULT_CHOICE, **preferences.read(request).new_game}


@private
@require_safe
@ensure_csrf_cookie
def home(request: HttpRequest) -> HttpResponse:
    player, choice = player_of(request), _last_choice(request)
    context = {
        "presets": {Size(size): preset for size, preset in PRESETS.items()},
        "choice": choice,
        "usual_size": choice["size"] if choice["size"] in PRESETS else Size.SMALL,
        "start_label": dict(START_CHOICES)[choice["start"]],
        "unfinished": game_to_continue(player),
        "wins": wins_of(player),
    }
    return render(request, "games/home.html", context)


@private
@require_http_methods(["GET", "HEAD", "POST"])
@keeps_guest
def new_game(request: HttpRequest) -> HttpResponse:
    form = NewGameForm(posted(request), initial=_last_choice(request))
    if not form.is_valid():
        return form_page(request, "games/new.html", form)
    choice = form.choice()
    game = starting.new_game(
        player_of(request),
        choice["size"],
        form.grid,
        form.mine_count,
        start=choice["start"],
        rules=choice["rules"],
        health=choice["health"],
    )
    response = go_to(request, game)
    preferences.update(request, response, new_game=choice)
    return response


@private
@require_http_methods(["GET", "HEAD", "POST"])
@keeps_guest
def import_game(request: HttpRequest) -> HttpResponse:
    player = player_of(request)
    if request.method == "POST":
        limits.IMPORTS.spend(player.client)
    form = ImportForm(posted(request), request.FILES or None, initial=_last_choice(request))
    if not form.is_valid():
        form.drop_overlong_text()
        return form_page(request, "games/import.html", form)
    rules, health = form.cleaned_data["rules"], form.cleaned_data["health"]
    return go_to(request, starting.import_game(player, form.board, rules=rules, health=health))
