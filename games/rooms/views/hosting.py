"""What a host does."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from games.engine.laying import Start
from games.rooms import access
from games.rooms.forms import NicknameForm, RoomForm
from games.rooms.models import Room
from games.rooms.services import members, rooms, rounds
from games.rooms.views.common import onward, viewer_of
from games.views.common import go_to, keeps_guest, player_of, private, switched_on
from games.views.menu import DEFAULT_CHOICE
from games.views.move_fields import whole_number
from minesweeper_site.common.pages import form_page, posted
from minesweeper_site.common.refusals import ConflictError
from minesweeper_site.common.responses import wants_page


def _hosted(request: HttpRequest, code: str) -> Room:
    room, member = rooms.enter(player_of(request), code)
    access.require_host(member)
    return room


@private
@require_http_methods(["GET", "HEAD", "POST"])
@keeps_guest
def new_room(request: HttpRequest) -> HttpResponse:
    form = RoomForm(posted(request), initial=DEFAULT_CHOICE | {"start": Start.NO_GUESS.value})
    if not form.is_valid():
        return form_page(request, "rooms/terms.html", form)
    return go_to(request, rooms.open_room(player_of(request), **form.terms()))


@private
@require_http_methods(["GET", "HEAD", "POST"])
def terms(request: HttpRequest, code: str) -> HttpResponse:
    viewer = viewer_of(request, code)
    access.require_host(viewer.member)
    room = viewer.scene.room
    form = RoomForm(posted(request), room=room)
    if not form.is_valid():
        return form_page(request, "rooms/terms.html", form, room=room)
    try:
        rooms.change_settings(player_of(request), room, **form.terms())
    except ConflictError as refusal:
        if not wants_page(request):
            raise
        form.add_error(None, str(refusal))  # so that the choices can be sent again after the round
        context = {"form": form, "room": room}
        return render(request, "rooms/terms.html", context, status=refusal.status)
    return go_to(request, room)


@private
@require_POST
def start(request: HttpRequest, code: str) -> HttpResponse:
    rounds.start_round(player_of(request), viewer_of(request, code).scene.room)
    return onward(request, code)


@private
@require_POST
def end(request: HttpRequest, code: str) -> HttpResponse:
    rounds.end_round(
        player_of(request), _hosted(request, code), whole_number(request.POST, "round")
    )
    return onward(request, code)


@private
@require_POST
def lock(request: HttpRequest, code: str) -> HttpResponse:
    room = _hosted(request, code)
    rooms.change_settings(player_of(request), room, is_locked=switched_on(request, "locked"))
    return go_to(request, room)


@private
@require_POST
def set_listed(request: HttpRequest, code: str) -> HttpResponse:
    room = _hosted(request, code)
    rooms.change_settings(player_of(request), room, is_listed=switched_on(request, "listed"))
    return go_to(request, room)


@private
@require_http_methods(["GET", "HEAD", "POST"])
def member(request: HttpRequest, code: str, number: int) -> HttpResponse:
    room = _hosted(request, code)
    member = members.other_member(room, number)
    form = NicknameForm(posted(request), initial={"nickname": member.name})
    if form.is_valid():
        try:
            members.rename(player_of(request), room, number, form.cleaned_data["nickname"])
            return go_to(request, room)
        except members.NameTakenError as refusal:
            form.add_error("nickname", str(refusal))
    return form_page(request, "rooms/member.html", form, room=room, member=member)


@private
@require_POST
def remove(request: HttpRequest, code: str, number: int) -> HttpResponse:
    room = _hosted(request, code)
    members.remove(player_of(request), room, number)
    messages.success(request, _("The player is removed, and cannot join again."))
    return go_to(request, room)


@private
@require_POST
def hand_over(request: HttpRequest, code: str, number: int) -> HttpResponse:
    player = player_of(request)
    room, _member = rooms.enter(player, code)
    members.hand_over(player, room, number)
    return go_to(request, room)
