"""What any player does in a room."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from games.forms import NicknameForm
from games.rooms import access
from games.rooms.services import members
from games.rooms.viewers import Viewer
from games.rooms.views.common import viewer_of
from games.rooms.views.pages import room_page
from games.services.nicknames import NameTakenError
from games.views.common import cleaned, go_to, keeps_any_guest, player_of, private
from minesweeper_site.common.refusals import RefusedError
from minesweeper_site.common.responses import wants_page


@private
@require_POST
@keeps_any_guest
def join(request: HttpRequest, code: str) -> HttpResponse:
    viewer, form = viewer_of(request, code), NicknameForm(request.POST)
    room = viewer.snapshot.room
    if viewer.audience.is_playing:
        return _after_joining(request, viewer)
    try:
        if refusal := access.refusal_to_join(
            room, viewer.member, len(viewer.snapshot.roster.players)
        ):
            raise refusal
        nickname = cleaned(form)["nickname"] if viewer.audience.needs_nickname else ""
        members.join(player_of(request), room, nickname)
    except RefusedError as refusal:
        if not wants_page(request):
            raise
        if isinstance(refusal, NameTakenError):
            form.add_error("nickname", str(refusal))
        return room_page(request, code, form, refusal.status)  # which says why
    return _after_joining(request, viewer)


def _after_joining(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """A host stays with the room's code and controls. Others go to wait at the board."""
    if wants_page(request) and not viewer.audience.is_host:
        return go_to(request, "room_board", viewer.snapshot.room.code)
    return go_to(request, viewer.snapshot.room)


@private
@require_POST
def leave(request: HttpRequest, code: str) -> HttpResponse:
    room = viewer_of(request, code).snapshot.room
    members.leave(player_of(request), room)
    return go_to(request, room)


@private
@require_POST
def point(request: HttpRequest, code: str) -> HttpResponse:
    room = viewer_of(request, code).snapshot.room
    members.point(player_of(request), room, request.POST.get("cell", ""))
    return HttpResponse(status=204)
