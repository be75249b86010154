"""What the rooms' views share."""

from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.drawing.cells import states_for_script
from games.players import Player
from games.rooms import messages
from games.rooms.models import Member, Room
from games.rooms.selectors import running_round
from games.rooms.services import timekeeping
from games.rooms.services.rooms import visit_room
from games.rooms.snapshots import RoomSnapshot, snapshot_of
from games.rooms.viewers import Viewer
from games.views.common import player_of


def current_snapshot(room: Room, **options: bool) -> RoomSnapshot:
    """The room as it is now, after beginning or ending its round if that is due."""
    snapshot = snapshot_of(room, **options)
    if snapshot.round and snapshot.is_due:
        timekeeping.advance_round(snapshot.round.pk)
        snapshot = snapshot_of(Room.objects.get(pk=room.pk), **options)
    return snapshot


def room_and_member(request: HttpRequest, code: str) -> tuple[Room, Member | None]:
    """For a view that changes the room. Between rounds it does not read the other members."""
    room, member = visit_room(player_of(request), code)
    return current_snapshot(room).room if running_round(room) else room, member


def viewer_of(request: HttpRequest, code: str, page: str = "room") -> Viewer:
    """For a view that shows the room's live panel."""
    player = player_of(request)
    return viewer_in(visit_room(player, code)[0], player, page)


def viewer_in(room: Room, player: Player, page: str) -> Viewer:
    return Viewer.of(current_snapshot(room, with_boards=page == "boards"), player, page)


def viewer_without_attendance(request: HttpRequest, code: str) -> Viewer:
    """For a view that shows results, but not who is away."""
    player = player_of(request)
    snapshot = current_snapshot(visit_room(player, code)[0], with_attendance=False)
    return Viewer.of(snapshot, player, "room")


def live_context(request: HttpRequest, viewer: Viewer, **context: Any) -> dict[str, Any]:
    """For `rooms/partials/live.html`."""
    return {
        "viewer": viewer,
        "room": viewer.snapshot.room,
        "attributes": messages.attributes(viewer) + messages.time_left(viewer.snapshot),
        "panel": messages.panel(viewer.snapshot, viewer.audience, request, viewer, **context),
        "words": script_words(),
    }


def script_words() -> dict[str, object]:
    return {
        "cells": states_for_script(),
        "finished": _("%(name)s has cleared the board."),
        "points": _("%(name)s points at column %(x)s, row %(y)s."),
        "pointing": _("Choose the cell to point at."),
        "notSent": _("That did not reach the server. Try again."),
        "roomOffline": _("No connection. Retrying…"),
    }
