"""Help during a game: hints and the risk overlay."""

import json

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from games import access
from games.drawing.markup import cell_id
from games.drawing.overlays import whole_percent
from games.selectors.games import own_game
from games.services import coaching
from games.telling import told
from games.views.common import player_of, private, switched_on
from games.views.game_page import hint_context
from games.views.patching import whole_patch
from minesweeper_site.common.refusals import ConflictError
from minesweeper_site.common.responses import is_htmx, wants_json


@private
@require_POST
def hint(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    game, found = coaching.give_hint(player, public_id)
    if wants_json(request):
        point = game.board.grid.point
        steps = [
            {"text": told(step.text), "clues": list(map(point, step.clues))} for step in found.steps
        ]
        answer = {"risk": found.risk, "exact": found.exact, "steps": steps}
        return JsonResponse({**point(found.cell)._asdict(), **answer})
    if is_htmx(request):
        return HttpResponse(whole_patch(request, player, game, **hint_context(game, found)))
    return redirect(f"{game.get_absolute_url()}?hint={game.version}")


@private
@require_POST
def overlay(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    game = coaching.set_overlay(player, public_id, switched_on(request, "show"))
    return HttpResponse(whole_patch(request, player, game)) if is_htmx(request) else redirect(game)


@private
@require_safe
def risks(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    game = own_game(player, public_id)
    access.require_cells(game)
    if not game.shows_risks:
        raise ConflictError(_("The risk overlay is off."))
    (found, is_exact), point = coaching.risks_of(player, game), game.board.grid.point
    percents = {cell_id(point(index)): whole_percent(risk) for index, risk in found.items()}
    context = {"game": game, "percents": json.dumps(percents), "has_estimates": not is_exact}
    return render(request, "games/partials/risks.html", context)
