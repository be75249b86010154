"""The front page, and the forms that start or import a game."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_http_methods, require_safe

from games.days import site_today
from games.drawing.patches import as_html
from games.engine.laying import Logic, Start
from games.engine.rules import DEFAULT_HEALTH, RuleSet
from games.engine.sizes import PRESETS
from games.forms import ImportForm, NewGameForm, front_start_options
from games.models import Board, Size
from games.models.board import LOGIC_CHOICES, START_CHOICES
from games.modes import New
from games.new_games import start_game
from games.selectors import daily, happening
from games.selectors.games import game_to_continue
from games.services import starting
from games.views.common import go_to, keeps_guest, player_of, private, wants_patch
from games.views.game_page import game_page
from minesweeper_site.accounts import preferences
from minesweeper_site.common import limits
from minesweeper_site.common.pages import cleaned, form_page, posted
from minesweeper_site.common.responses import wants_json

_NO_GAME = "0" * 14  # in the blank board's addresses, until the script puts its game's ID there

DEFAULT_CHOICE = {
    "rules": RuleSet.HEALTH.value,
    "health": DEFAULT_HEALTH,
    "start": Start.NO_GUESS.value,
    "logic": Logic.ANY.value,
    "width": 20,
    "height": 12,
    "side": 12,
    "mines": 25,
}


def _last_choice(request: HttpRequest) -> dict[str, Any]:
    return {**DEFAULT_CHOICE, **preferences.read(request).new_game}


@private
@require_safe
@ensure_csrf_cookie
def home(request: HttpRequest) -> HttpResponse:
    """A blank game's page, with a welcome beside the board. Nothing is stored until a reveal."""
    player, choice = player_of(request), _last_choice(request)
    if not (settings.GUESTS_MAY_PLAY or player.user_id):
        return render(request, "games/home_closed.html")
    choice |= {
        name: request.GET[name]
        for name, known in (("start", START_CHOICES), ("logic", LOGIC_CHOICES))
        if request.GET.get(name) in dict(known)
    }
    wanted = (request.GET.get("size"), choice["size"], Size.SMALL)
    size = next(Size(each) for each in wanted if each in PRESETS)
    grid, mine_count, _least_bbbv = PRESETS[size]
    board = Board(
        width=grid.width, height=grid.height, mine_count=mine_count, start=choice["start"]
    )
    terms = {"size": size, "rules": choice["rules"], "health": choice["health"]}
    terms["public_id"] = _NO_GAME
    return game_page(
        request,
        player,
        starting.unsaved_game(player, New, board, timezone.now(), **terms),
        template="games/home.html",
        is_front=True,
        choice=choice,
        start_options=front_start_options(choice["start"]),
        logic_options=NewGameForm.logic_options,
        sizes=list(map(Size, PRESETS)),
        daily=daily.first_attempt_on(site_today(), player),
        streak=daily.streak_of(player),
        unfinished=game_to_continue(player),
        activity=happening.activity(),
        recent_wins=happening.recent_wins(),
    )


@private
@require_http_methods(["GET", "HEAD", "POST"])
@keeps_guest
def new_game(request: HttpRequest) -> HttpResponse:
    form = NewGameForm(posted(request), initial=_last_choice(request))
    if form.is_bound and wants_json(request):
        cleaned(form)
        started = start_game(player_of(request), form, request.POST)
        location = {"Location": started.change.game.get_absolute_url()}
        return JsonResponse(started.as_json(), status=201, headers=location)
    if not form.is_valid():
        return form_page(request, "games/new.html", form)
    owner, change, refusal = start_game(player_of(request), form, request.POST)
    if wants_patch(request):  # the page sends a refused first reveal again by itself
        response = HttpResponse(as_html(request, owner, change))
    else:
        if refusal:
            messages.warning(request, str(refusal))
        response = go_to(request, change.game)
    # A preset names no width or height, so those of the last custom game are kept.
    choice = preferences.read(request).new_game | form.choice()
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
