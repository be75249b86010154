"""The list of rooms, a room's own page and its screen."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from games.drawing.invitations import Invitation
from games.forms import NicknameForm
from games.rooms import selectors
from games.rooms.forms import CodeForm
from games.rooms.models import FORMATS, Room
from games.rooms.services.rooms import visit_room
from games.rooms.services.rounds import blank_game
from games.rooms.views.common import live_context, viewer_of
from games.views.common import player_of, private
from games.views.game_page import game_page
from minesweeper_site.accounts.context import query_to
from minesweeper_site.common.refusals import ConflictError, ForbiddenError, NotFoundError
from minesweeper_site.common.responses import is_htmx

ROOMS_ON_A_PAGE = 12


@private
@require_safe
def rooms(request: HttpRequest) -> HttpResponse:
    player, status = player_of(request), 200
    form = CodeForm(request.GET if "code" in request.GET else None)
    if form.is_valid():
        try:
            return redirect(visit_room(player, form.cleaned_data["code"])[0])
        except (NotFoundError, ConflictError) as refusal:
            form.add_error("code", str(refusal))
            status = refusal.status
    own = Paginator(selectors.own_rooms(player), ROOMS_ON_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "form": form,
        "page": own,
        "formats": FORMATS.values(),
        "max_listed": ROOMS_ON_A_PAGE,
    }
    return render(request, "rooms/rooms.html", context, status=status)


@private
@require_safe
@ensure_csrf_cookie
def room(request: HttpRequest, code: str) -> HttpResponse:
    return room_page(request, code, NicknameForm())


def _invitation(request: HttpRequest, room: Room) -> Invitation:
    return Invitation.to(request, room.get_absolute_url(), room.code, reverse("rooms"))


def room_page(
    request: HttpRequest, code: str, form: NicknameForm, status: int = 200
) -> HttpResponse:
    viewer = viewer_of(request, code)
    room = viewer.snapshot.room
    context = live_context(request, viewer, form=form) | {
        "invitation": _invitation(request, room),
        "sign_in_query": query_to(room.get_absolute_url()),
    }
    return render(request, "rooms/room.html", context, status=status)


@private
@require_safe
@ensure_csrf_cookie
def waiting_board(request: HttpRequest, code: str) -> HttpResponse:
    """A blank game's page. Players wait on it, so that a round can start without a page load."""
    if is_htmx(request):
        return HttpResponse()  # the page is asking for changes to its board, which has none
    viewer, player = viewer_of(request, code, "game"), player_of(request)
    room = viewer.snapshot.room
    if viewer.snapshot.roster.is_running or room.is_closed or not viewer.audience.is_playing:
        return redirect((viewer.snapshot.roster.is_running and viewer.game_path) or room)
    game, live = blank_game(room, player), live_context(request, viewer)
    return game_page(request, player, game, room=room, live=live)


@private
@require_safe
@ensure_csrf_cookie
def screen(request: HttpRequest, code: str) -> HttpResponse:
    wants_boards = request.GET.get("boards") == "on"
    viewer = viewer_of(request, code, "boards" if wants_boards else "screen")
    if wants_boards and not viewer.audience.may_show_boards:
        raise ForbiddenError(_("Only a host who is not playing can see a race's boards."))
    context = live_context(request, viewer) | {
        "invitation": _invitation(request, viewer.snapshot.room)
    }
    return render(request, "rooms/screen.html", context)
