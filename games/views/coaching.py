"""Help during a game: hints, why a mine was hit, and the risk overlay."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from games import access
from games.drawing.changes import Change
from games.drawing.patches import as_html
from games.drawing.proofs import explanation_as_json, hint_as_json
from games.selectors.games import own_game
from games.services import coaching
from games.services.explaining import allow_why, give_why
from games.views.common import player_of, private, switched_on
from games.views.game_page import (
    address_with_hint,
    hint_context,
    hint_key,
    risks_context,
    why_context,
)
from minesweeper_site.common.refusals import ConflictError
from minesweeper_site.common.responses import is_htmx, wants_json


@private
@require_POST
def hint(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    if not (wants_json(request) or is_htmx(request)):
        game = coaching.allow_hint(player, public_id)
        return redirect(address_with_hint(game, hint_key(game)))
    game, found = coaching.give_hint(player, public_id)
    if wants_json(request):
        return JsonResponse(hint_as_json(game.board.grid, found))
    return HttpResponse(as_html(request, player, Change(game), **hint_context(game, found)))


@private
@require_POST
def why(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    if not (wants_json(request) or is_htmx(request)):
        game = allow_why(player, public_id)
        return redirect(f"{game.get_absolute_url()}?why={hint_key(game)}")
    game, found = give_why(player, public_id)
    if wants_json(request):
        return JsonResponse(explanation_as_json(found))
    return HttpResponse(as_html(request, player, Change(game), **why_context(found)))


@private
@require_POST
def overlay(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    game = coaching.set_overlay(player, public_id, switched_on(request, "show"))
    if is_htmx(request):
        return HttpResponse(as_html(request, player, Change(game)))
    return redirect(address_with_hint(game, request.POST.get("hint")))


@private
@require_safe
def risks(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    game = own_game(player, public_id)
    access.require_cells(game)
    if not game.shows_risks:
        raise ConflictError(_("The risk overlay is off."))
    context = risks_context(player, game)
    context |= {"game": game, "risk_cells": context["risks"].for_script(game.board.grid)}
    return render(request, "games/partials/risks.html", context)
