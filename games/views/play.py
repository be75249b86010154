"""Playing: the game's page, its moves and its menu."""

import re
from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST, require_safe

from games.drawing.announcements import announcement
from games.drawing.changes import Change, answer_to_moves, as_json, new_game_change
from games.drawing.patches import as_html
from games.engine.moves import Action, Move
from games.engine.position import MARKED, QUESTION, UNREVEALED
from games.forms import NameForm
from games.models import Game, Status
from games.modes import mode_of
from games.move_fields import batch_of, stamp_in, whole_number
from games.players import Player
from games.selectors.games import own_game
from games.selectors.stamps import require_in_history
from games.services import leaving, saves, starting
from games.services.play import NoGuessRefusedError, make_moves
from games.services.step import read_batch
from games.views.common import go_to, keeps_guest, player_of, private, wants_patch
from games.views.game_page import address_with_hint, game_page, hint_key
from minesweeper_site.accounts import preferences
from minesweeper_site.common.pages import cleaned
from minesweeper_site.common.refusals import NotFoundError, RefusedError
from minesweeper_site.common.responses import is_htmx, refusal_response, wants_json, wants_page


@private
@require_safe
@ensure_csrf_cookie
def game(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    game = own_game(player, public_id)
    if is_htmx(request):
        require_in_history(game, stamp_in(request.GET))
        return HttpResponse(as_html(request, player, Change(game)))
    with_hint = _was_just_given(request, game, "hint") and game.revealed < game.board.safe_count
    with_why = _was_just_given(request, game, "why") and game.hits > 0
    return game_page(request, player, game, with_hint=with_hint, with_why=with_why)


def _was_just_given(request: HttpRequest, game: Game, kind_of_help: str) -> bool:
    return (
        game.hinted
        and request.GET.get(kind_of_help) == hint_key(game)
        and game.status in (Status.READY, Status.PLAYING)
    )


@private
@require_POST
def moves(request: HttpRequest, public_id: str) -> HttpResponse:
    player, data = player_of(request), request.POST
    try:
        text = _clicked(request, player, public_id) if "cell" in data else data.get("moves", "")
        seen_version = whole_number(data, "version")
        result = make_moves(player, public_id, batch_of(data, text))
    except RefusedError as refusal:
        return _refused(request, player, public_id, refusal)
    if is_htmx(request):
        return HttpResponse(as_html(request, player, answer_to_moves(result, seen_version)))
    if wants_json(request):
        return JsonResponse(as_json(answer_to_moves(result, seen_version)))
    url = address_with_hint(result.game, data.get("hint"))
    if not wants_page(request):
        return redirect(url)
    messages.info(request, announcement(result.game, result.step), extra_tags="said")
    clicked = "-".join(re.findall(r"[0-9]+", data.get("cell", "")))
    response = redirect(f"{url}#c-{clicked}" if clicked else url)
    if data.get("mode") in ("reveal", "mark"):
        preferences.update(request, response, mode=data["mode"])
    return response


def _clicked(request: HttpRequest, player: Player, public_id: str) -> str:
    """The move that a click on a cell means, for a browser without JavaScript."""
    game = own_game(player, public_id)
    point = read_batch(f"{request.POST['cell']} r", game.board.grid)[0].point
    return f"{point} {_gesture(request, game, game.board.grid.index(point))}"


def _gesture(request: HttpRequest, game: Game, index: int) -> Action:
    cell, chosen = game.cells[index], preferences.read(request)
    marking = request.POST.get("mode") == "mark"
    if cell not in UNREVEALED:
        if chosen.click_marks and _may_mark_around(game, index):
            return Action.MARK_AROUND
        return Action.CHORD if marking or chosen.click_chords else Action.REVEAL
    # There is nothing to mark on a board with no mines yet, and the ringed cell is there to open.
    if not marking or not game.board.is_laid or (index == game.start_cell and not game.has_started):
        return Action.REVEAL
    return Action.QUESTION if chosen.question_marks and cell in (MARKED, QUESTION) else Action.MARK


def _may_mark_around(game: Game, index: int) -> bool:
    """Whether the game allows that help, and it would mark something. It is tried on a copy."""
    if game.has_ended or mode_of(game).why_no_help:
        return False
    move = Move(game.board.grid.point(index), Action.MARK_AROUND)
    return bool(game.minefield().apply(move))


def _refused(
    request: HttpRequest, player: Player, public_id: str, refusal: RefusedError
) -> HttpResponse:
    offer_ordinary = isinstance(refusal, NoGuessRefusedError)
    if wants_page(request) and refusal.status in (400, 409):
        context: dict[str, Any] = {"notice": str(refusal), "typed": request.POST.get("moves", "")}
        game = own_game(player, public_id)
        return game_page(
            request, player, game, status=refusal.status, offer_ordinary=offer_ordinary, **context
        )
    return refusal_response(request, refusal)


@private
@require_POST
@keeps_guest
def save(request: HttpRequest, public_id: str) -> HttpResponse:
    game = saves.save(player_of(request), public_id, cleaned(NameForm(request.POST))["name"])
    messages.success(request, _("Saved as “%(name)s”.") % {"name": game.name})
    return go_to(request, game)


@private
@require_POST
def pause(request: HttpRequest, public_id: str) -> HttpResponse:
    return _in_place(request, saves.pause(player_of(request), public_id))


@private
@require_POST
@keeps_guest
def resume(request: HttpRequest, public_id: str) -> HttpResponse:
    return _in_place(request, saves.resume(player_of(request), public_id))


def _in_place(request: HttpRequest, game: Game) -> HttpResponse:
    if wants_patch(request):
        return HttpResponse(as_html(request, player_of(request), Change(game)))
    return go_to(request, game)


@private
@require_POST
def leave(request: HttpRequest, public_id: str) -> HttpResponse:
    saves.leave(player_of(request), public_id)
    return go_to(request, "home")


@private
@require_POST
@keeps_guest
def start_over(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    _require_seen(request, player, public_id)
    return go_to(request, leaving.start_over(player, public_id))


def _require_seen(request: HttpRequest, player: Player, public_id: str) -> None:
    """A page may show the end of a game that a restore has put back in play."""
    if stamp := stamp_in(request.POST):
        require_in_history(own_game(player, public_id), stamp)


@private
@require_POST
@keeps_guest
def next_game(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    with suppress(NotFoundError):
        _require_seen(request, player, public_id)
    # A page that stays can be showing a game that was deleted in another tab.
    game = leaving.next_game(player, public_id, even_deleted=wants_patch(request))
    if wants_patch(request):
        return HttpResponse(as_html(request, player, new_game_change(game)))
    return go_to(request, game)


@private
@require_POST
def ordinary_board(request: HttpRequest, public_id: str) -> HttpResponse:
    game = starting.accept_ordinary_board(player_of(request), public_id)
    messages.info(request, _("This is now an ordinary board, which may need a guess."))
    return go_to(request, game)
