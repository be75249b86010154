from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_http_methods

from games.drawing import overlays
from games.drawing.cells import STATES
from games.drawing.lighting import Lighting, Role
from games.drawing.proofs import drawn_hint, hint_as_json
from games.formats.maps import write_position
from games.solver.position_report import Impossible, PositionReport
from games.training import script_words
from games.training.editing import BRUSHES, EMPTY, write_short
from games.training.forms import SizeForm
from games.training.services.analysis import report_for
from games.training.views.analysis_form import MAX_POSITION_BYTES, Entered, brush_of, entered_in
from games.training.views.common import board_page
from games.translation import translate
from games.views.common import if_guests_may_play, player_of, private
from minesweeper_site.common.refusals import RefusedError
from minesweeper_site.common.responses import wants_json, wants_page


@private
@require_http_methods(["GET", "HEAD", "POST"])
@ensure_csrf_cookie
@if_guests_may_play
def analyse(request: HttpRequest) -> HttpResponse:
    if request.method != "POST" and "text" not in request.GET and not wants_json(request):
        return _page(request, Entered(EMPTY))
    entered = entered_in(request)
    if entered.faults:
        if not wants_page(request):
            raise RefusedError(next(iter(entered.faults.values())))
        return _page(request, entered, status=400)
    # The script draws a text before it asks for the analysis, which may be slow or refused.
    if "only_read" in request.POST:
        return JsonResponse({"text": write_position(entered.position)})
    try:
        found = report_for(player_of(request), entered.position)
    except RefusedError as refusal:
        if not wants_page(request):
            raise
        return _page(request, entered, status=refusal.status, notice=str(refusal))
    if isinstance(found, Impossible):
        return _impossible(request, entered, found)
    return _report_page(request, entered, found)


def _impossible(request: HttpRequest, entered: Entered, found: Impossible) -> HttpResponse:
    grid = entered.position.grid
    if wants_json(request):
        clues = list(map(grid.point, found.clues))
        return JsonResponse({"error": translate(found.text), "clues": clues}, status=400)
    lit = Lighting(grid).naming(found.text).showing(Role.WRONG, found.clues)
    return _page(request, entered, lit, status=400, conflict=lit.say(found.text))


def _report_page(request: HttpRequest, entered: Entered, found: PositionReport) -> HttpResponse:
    (analysis, hint), position = found, entered.position
    grid = position.grid
    if wants_json(request):
        risks = overlays.risks_as_json(grid, analysis)
        return JsonResponse({**risks, "hint": hint and hint_as_json(grid, hint)})
    drawn, heat = hint and drawn_hint(grid, hint), overlays.heat_map(position, analysis.risk)
    return _page(
        request,
        entered,
        drawn.lighting if drawn else None,
        hint=drawn,
        risks=heat,
        risk_cells=heat.for_script(grid),
        has_estimates=not analysis.complete,
    )


def _page(
    request: HttpRequest, entered: Entered, lit: Lighting | None = None, **context: Any
) -> HttpResponse:
    position = entered.position
    context |= entered.faults | {
        "text": write_position(position) if entered.text is None else entered.text,
        "drawn": write_short(position),
        "earlier": write_short(entered.earlier) if entered.earlier else "",
        "size_form": SizeForm(initial=entered.size_fields),
        "brushes": {brush: STATES[brush] for brush in BRUSHES},
        "chosen_brush": brush_of(request),
        "most_bytes": MAX_POSITION_BYTES,
        "own_words": script_words.for_analysis,
    }
    lit = lit or Lighting(position.grid)
    return board_page(request, "training/analysis.html", position, lit, **context)
