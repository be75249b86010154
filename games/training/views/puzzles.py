from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST, require_safe

from games.drawing.lighting import Lighting
from games.drawing.proofs import drawn_explanation, drawn_mistake, explanation_as_json
from games.engine.moves import Action
from games.engine.position import COVERED, Position
from games.formats.maps import write_position
from games.players import Player
from games.solver.explanations import Explanation
from games.solver.puzzles.themes import Theme
from games.solver.verdicts import Verdict
from games.training import selectors
from games.training.forms import NextPuzzleForm
from games.training.models import Attempt, StoredPuzzle
from games.training.services import mistakes, puzzles
from games.training.themes import THEMES
from games.training.views.common import board_page, clicked_cell, typed_moves
from games.views.common import go_to, if_guests_may_play, keeps_guest, player_of, private
from minesweeper_site.common.pages import cleaned
from minesweeper_site.common.refusals import RefusedError
from minesweeper_site.common.responses import is_htmx, wants_json, wants_page


@private
@require_safe
@ensure_csrf_cookie
@if_guests_may_play
def overview(request: HttpRequest) -> HttpResponse:
    player = player_of(request)
    puzzle = selectors.opening_puzzle(player, selectors.rating_of(player))
    return _page(request, player, puzzle, selectors.attempt_at(player, puzzle))


@private
@require_safe
@if_guests_may_play
def record(request: HttpRequest) -> HttpResponse:
    player = player_of(request)
    context = {
        "rating": round(selectors.rating_of(player)),
        "backlog": selectors.backlog_of(player),
    }
    return render(request, "training/record.html", context)


@private
@require_POST
@keeps_guest
def next_puzzle(request: HttpRequest) -> HttpResponse:
    player, wanted = player_of(request), cleaned(NextPuzzleForm(request.POST))
    if not (wanted["source"] or wanted["game"]):
        return go_to(request, puzzles.next_puzzle(player, wanted["theme"], wanted["after"]))
    try:
        if wanted["game"]:
            return go_to(request, mistakes.mistake_in(player, wanted["game"]))
        return go_to(request, mistakes.next_mistake(player))
    except mistakes.NothingDueError as refusal:
        if not wants_page(request):
            raise
        messages.info(request, str(refusal))
        return redirect("puzzles")


@private
@require_safe
@ensure_csrf_cookie
def puzzle(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    puzzle = selectors.find_puzzle(player, public_id)
    return _page(request, player, puzzle, selectors.attempt_at(player, puzzle))


def _page(
    request: HttpRequest,
    player: Player,
    puzzle: StoredPuzzle,
    attempt: Attempt | None,
    why: Explanation | None = None,
) -> HttpResponse:
    """Render a puzzle with the answer that counted, which another tab may have given."""
    if attempt and attempt.cell is not None and not (why and why.played == attempt.cell):
        why = puzzles.judged(player, puzzle, attempt.cell)
    lit, move_made = drawn_mistake(puzzle.mistake) if puzzle.mistake else (None, None)
    drawn = why and drawn_explanation(why, lit)
    rating = round(selectors.rating_of(player))
    return board_page(
        request,
        "training/puzzle.html",
        puzzle.position,
        drawn.lighting if drawn else lit or Lighting(puzzle.position.grid),
        puzzle=puzzle,
        attempt=attempt,
        why=drawn,
        is_done=why is not None,
        is_right=why and why.verdict is Verdict.SAFE,
        move_made=move_made,
        themes=THEMES,
        chosen_theme=THEMES[Theme(puzzle.theme)] if attempt and attempt.is_by_theme else None,
        rating=rating,
        rating_then=round(attempt.rating) if why and attempt and attempt.rating else None,
    )


@private
@require_safe
def map_text(request: HttpRequest, public_id: str) -> HttpResponse:
    puzzle = selectors.find_puzzle(player_of(request), public_id)
    return HttpResponse(write_position(puzzle.position), content_type="text/plain; charset=utf-8")


@private
@require_POST
@keeps_guest
def answer(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    puzzle = selectors.find_puzzle(player, public_id)
    cell = clicked_cell(request, puzzle.position.grid)
    if cell is not None and puzzle.cells[cell] != COVERED:
        return redirect(puzzle)  # as in a game, a click on a number or a mark reveals nothing
    puzzle, attempt, why, rating = puzzles.answer(
        player, puzzle, _revealed(request, puzzle.position) if cell is None else cell
    )
    if wants_json(request):
        result = {"correct": why.verdict is Verdict.SAFE, "rating": round(rating, 2)}
        return JsonResponse({**result, **explanation_as_json(why), "theme": puzzle.theme})
    if puzzle.source is None:
        puzzles.keep_one_ready(player, rating)
    return _page(request, player, puzzle, attempt, why) if is_htmx(request) else redirect(puzzle)


def _revealed(request: HttpRequest, position: Position) -> int:
    """Return the one cell that the typed moves reveal. Marks among them are ignored."""
    moves = typed_moves(request, position.grid)
    match [move for move in moves if move.action in (Action.REVEAL, Action.CHORD)]:
        case [move] if move.action is Action.REVEAL:
            return position.grid.index(move.point)
    raise RefusedError(_("Answer with one reveal, such as 3 4 r."))
