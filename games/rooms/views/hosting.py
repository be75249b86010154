"""What a host does."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from games.engine.laying import Start
from games.forms import NicknameForm
from games.move_fields import whole_number
from games.rooms import access
from games.rooms.forms import RoomForm
from games.rooms.models import Room
from games.rooms.selectors import games_of, member_of, round_of
from games.rooms.services import members, rooms, rounds
from games.rooms.views.common import room_and_member
from games.services.nicknames import NameTakenError
from games.views.common import go_to, keeps_guest, player_of, private, switched_on
from games.views.menu import DEFAULT_CHOICE
from minesweeper_site.common.pages import form_page, posted
from minesweeper_site.common.refusals import ConflictError
from minesweeper_site.common.responses import wants_page


def _hosted_room(request: HttpRequest, code: str) -> Room:
    """Refuses anyone but the room's host."""
    room, member = room_and_member(request, code)
    access.require_host(member)
    return room


def _redirect_with_message(request: HttpRequest, room: Room, message: str) -> HttpResponse:
    messages.success(request, message)
    return go_to(request, room)


def _redirect_after_start_or_end(request: HttpRequest, room: Room) -> HttpResponse:
    """To the sender's game if a round is running, or else back to the page that they came from."""
    back = request.POST.get("back")
    if back in ("screen", "boards"):
        screen = reverse("room_screen", args=[room.code])
        return go_to(request, screen + "?boards=on" * (back == "boards"))
    round, member = round_of(room), member_of(room, player_of(request))
    wants_game = round is not None and (back == "game" or not round.has_ended)
    if round and wants_game and member and room.format.links_to_game(member):
        games = games_of(round, member=member).kept()
        if public_id := games.values_list("public_id", flat=True).first():
            return go_to(request, "game", public_id)
    return go_to(request, room)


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
    room = _hosted_room(request, code)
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
    return _redirect_with_message(
        request, room, _("The new size and rules hold from the next round.")
    )


@private
@require_POST
def start(request: HttpRequest, code: str) -> HttpResponse:
    room, _member = room_and_member(request, code)
    rounds.start_round(player_of(request), room)
    return _redirect_after_start_or_end(request, room)


@private
@require_POST
def end(request: HttpRequest, code: str) -> HttpResponse:
    room = _hosted_room(request, code)
    rounds.end_round(player_of(request), room, whole_number(request.POST, "round"))
    return _redirect_after_start_or_end(request, room)


@private
@require_POST
def lock(request: HttpRequest, code: str) -> HttpResponse:
    room, is_locked = _hosted_room(request, code), switched_on(request, "locked")
    rooms.change_settings(player_of(request), room, is_locked=is_locked)
    if is_locked:
        return _redirect_with_message(request, room, _("The room is locked. Nobody else can join."))
    return _redirect_with_message(
        request, room, _("The room is unlocked. Anyone with its code can join.")
    )


@private
@require_POST
def set_listed(request: HttpRequest, code: str) -> HttpResponse:
    room, is_listed = _hosted_room(request, code), switched_on(request, "listed")
    rooms.change_settings(player_of(request), room, is_listed=is_listed)
    if is_listed:
        return _redirect_with_message(
            request, room, _("The room is listed on the front page while it is unlocked.")
        )
    return _redirect_with_message(request, room, _("The room is no longer listed."))


@private
@require_http_methods(["GET", "HEAD", "POST"])
def member(request: HttpRequest, code: str, number: int) -> HttpResponse:
    room = _hosted_room(request, code)
    member = members.member_numbered(room, number)
    form = NicknameForm(posted(request), initial={"nickname": member.name})
    if form.is_valid():
        try:
            members.rename(player_of(request), room, number, name := form.cleaned_data["nickname"])
            return _redirect_with_message(
                request, room, _("The player is now called %(name)s.") % {"name": name}
            )
        except NameTakenError as refusal:
            form.add_error("nickname", str(refusal))
    return form_page(request, "rooms/member.html", form, room=room, member=member)


@private
@require_POST
def remove(request: HttpRequest, code: str, number: int) -> HttpResponse:
    room = _hosted_room(request, code)
    members.remove(player_of(request), room, number)
    return _redirect_with_message(
        request, room, _("The player is removed. You can let them back, under Players.")
    )


@private
@require_POST
def readmit(request: HttpRequest, code: str, number: int) -> HttpResponse:
    room = _hosted_room(request, code)
    if members.readmit(player_of(request), room, number).is_playing:
        return _redirect_with_message(
            request, room, _("The player is back, and so are their results.")
        )
    return _redirect_with_message(
        request, room, _("Their results are back, and they can join again.")
    )


@private
@require_POST
def hand_over(request: HttpRequest, code: str, number: int) -> HttpResponse:
    player = player_of(request)
    room, _member = rooms.visit_room(player, code)
    members.hand_over(player, room, number)
    name = members.member_numbered(room, number)
    return _redirect_with_message(request, room, _("%(name)s is now the host.") % {"name": name})
