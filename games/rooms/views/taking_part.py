"""What any player does in a room."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from games.forms import NicknameForm
from games.rooms import access
from games.rooms.models import Member, Room
from games.rooms.services import members
from games.rooms.views.common import room_and_member
from games.rooms.views.pages import room_page
from games.services.nicknames import NameTakenError
from games.views.common import go_to, keeps_any_guest, player_of, private
from minesweeper_site.common.pages import cleaned
from minesweeper_site.common.refusals import RefusedError
from minesweeper_site.common.responses import wants_page


@private
@require_POST
@keeps_any_guest
def join(request: HttpRequest, code: str) -> HttpResponse:
    player, form = player_of(request), NicknameForm(request.POST)
    room, member = room_and_member(request, code)
    if member and member.is_playing:
        return _redirect_after_joining(request, room, member)
    try:
        needs_nickname = access.needs_nickname(member, is_guest=not player.user_id)
        if needs_nickname and not form.is_valid():  # a closed or full room is the better reason
            members.require_may_join(room, member)
        members.join(player, room, cleaned(form)["nickname"] if needs_nickname else "")
    except RefusedError as refusal:
        if not wants_page(request):
            raise
        if isinstance(refusal, NameTakenError):
            form.add_error("nickname", str(refusal))
        return room_page(request, code, form, refusal.status)  # the page shows the reason
    return _redirect_after_joining(request, room, member)


def _redirect_after_joining(
    request: HttpRequest, room: Room, member: Member | None
) -> HttpResponse:
    """The host stays on the room's page, which has the controls. Others go to the waiting board."""
    if wants_page(request) and not access.is_host(member):
        return go_to(request, "room_board", room.code)
    return go_to(request, room)


@private
@require_POST
def leave(request: HttpRequest, code: str) -> HttpResponse:
    room, _member = room_and_member(request, code)
    members.leave(player_of(request), room)
    return go_to(request, room)


@private
@require_POST
def point(request: HttpRequest, code: str) -> HttpResponse:
    room, _member = room_and_member(request, code)
    members.point(player_of(request), room, request.POST.get("cell", ""))
    return HttpResponse(status=204)
