"""Playing: the game's page, its moves and its menu."""

import re
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST, require_safe

from games.drawing.announcements import announcement
from games.engine.moves import Action
from games.engine.position import MARKED, QUESTION, UNREVEALED
from games.formats.moves import MAX_MOVES
from games.forms import NameForm
from games.models import Game, Status
from games.players import Player
from games.selectors.games import own_game
from games.services import saves, starting
from games.services.play import NoGuessRefusedError, make_moves
from games.services.step import Batch, read_batch
from games.views.common import cleaned, go_to, keeps_guest, player_of, private
from games.views.game_page import game_page, move_patch, whole_patch
from minesweeper_site.accounts import preferences
from minesweeper_site.common.refusals import RefusedError
from minesweeper_site.common.responses import is_htmx, refusal_response, wants_page

_TAB = re.compile(r"[\w-]{0,36}", re.ASCII)
_NUMBER = re.compile(r"[0-9]{1,9}")


@private
@require_safe
@ensure_csrf_cookie
def game(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    game = own_game(player, public_id)
    if is_htmx(request):
        return whole_patch(request, player, game)
    return game_page(request, player, game, with_hint=_was_just_hinted(request, game))


def _was_just_hinted(request: HttpRequest, game: Game) -> bool:
    """Without JavaScript a hint arrives by redirect, and is good for one version of the game."""
    return (
        game.hinted
        and request.GET.get("hint") == str(game.version)
        and game.status in (Status.READY, Status.PLAYING)
        and game.revealed < game.board.safe_count
    )


@private
@require_POST
def moves(request: HttpRequest, public_id: str) -> HttpResponse:
    player, data = player_of(request), request.POST
    try:
        text = _clicked(request, player, public_id) if "cell" in data else data.get("moves", "")
        seen_version = _number(data, "version")
        game, step = make_moves(player, public_id, _batch(data, text))
    except RefusedError as refusal:
        return _refused(request, player, public_id, refusal)
    if is_htmx(request):
        return move_patch(request, player, game, step, seen_version)
    url = game.get_absolute_url()
    if not wants_page(request):
        return redirect(url)
    messages.info(request, announcement(game, step))
    clicked = "-".join(re.findall(r"[0-9]+", data.get("cell", "")))
    response = redirect(f"{url}#c-{clicked}" if clicked else url)
    if data.get("mode") in ("reveal", "mark"):
        preferences.update(request, response, mode=data["mode"])
    return response


def _number(data: QueryDict, name: str) -> int | None:
    value = data.get(name, "")
    if value and not _NUMBER.fullmatch(value):
        raise RefusedError(_("The field %(name)s must be a whole number.") % {"name": name})
    return int(value) if value else None


def _batch(data: QueryDict, text: str) -> Batch:
    """Read by hand: on the busiest route, a Django form costs as much as the move itself."""
    tab, first_number = data.get("tab", ""), _number(data, "number")
    if not _TAB.fullmatch(tab) or bool(tab) != bool(first_number):
        raise RefusedError(
            _("Send tab (up to 36 letters and digits) together with number (from 1).")
        )
    # Ages only pace the replay, so one that makes no sense is no reason to refuse a move.
    claimed = data.get("ages", "").split(",", MAX_MOVES)[:MAX_MOVES]
    ages = [int(age) if _NUMBER.fullmatch(age) else 0 for age in claimed]
    return Batch(text, tab, first_number or 1, ages)


def _clicked(request: HttpRequest, player: Player, public_id: str) -> str:
    """The move that a click on a cell means, for a browser without JavaScript."""
    game = own_game(player, public_id)
    point = read_batch(f"{request.POST['cell']} r", game.board.grid)[0].point
    return f"{point} {_gesture(request, game, game.board.grid.index(point))}"


def _gesture(request: HttpRequest, game: Game, index: int) -> Action:
    cell, chosen = game.cells[index], preferences.read(request)
    marking = request.POST.get("mode") == "mark"
    if cell not in UNREVEALED:
        return Action.CHORD if marking or chosen.click_chords else Action.REVEAL
    if not marking:
        return Action.REVEAL
    return Action.QUESTION if chosen.question_marks and cell in (MARKED, QUESTION) else Action.MARK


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
    response = refusal_response(request, refusal)
    if offer_ordinary:
        response["HX-Trigger"] = "offer-ordinary"
    return response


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
    return go_to(request, saves.pause(player_of(request), public_id))


@private
@require_POST
@keeps_guest
def resume(request: HttpRequest, public_id: str) -> HttpResponse:
    return go_to(request, saves.resume(player_of(request), public_id))


@private
@require_POST
def leave(request: HttpRequest, public_id: str) -> HttpResponse:
    saves.leave(player_of(request), public_id)
    return go_to(request, "home")


@private
@require_POST
@keeps_guest
def start_over(request: HttpRequest, public_id: str) -> HttpResponse:
    return go_to(request, starting.start_over(player_of(request), public_id))


@private
@require_POST
def ordinary_board(request: HttpRequest, public_id: str) -> HttpResponse:
    game = starting.accept_ordinary_board(player_of(request), public_id)
    messages.info(request, _("This is now an ordinary board, which may need a guess."))
    return go_to(request, game)
