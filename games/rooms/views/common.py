"""What the rooms' views share."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from games.drawing.cells import states_for_script
from games.players import Player
from games.rooms import messages
from games.rooms.models import Room
from games.rooms.services import rooms, timekeeping
from games.rooms.snapshots import snapshot_of
from games.rooms.viewers import Viewer
from games.views.common import go_to, player_of


def viewer_of(request: HttpRequest, code: str, page: str = "room") -> Viewer:
    player = player_of(request)
    return viewer_in(rooms.enter(player, code)[0], player, page)


def viewer_in(room: Room, player: Player, page: str) -> Viewer:
    """The room as it is now, with whatever had fallen due done."""
    snapshot = snapshot_of(room, with_boards=page == "boards")
    if snapshot.round and snapshot.is_due:
        timekeeping.keep_time(snapshot.round.pk)
        room.refresh_from_db()
        snapshot = snapshot_of(room, with_boards=page == "boards")
    return Viewer(snapshot, snapshot.member_of(player), page, is_guest=not player.user_id)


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


def onward(request: HttpRequest, code: str) -> HttpResponse:
    """After a change: to the sender's game if a round is running, or else back to their page."""
    viewer, back = viewer_of(request, code), request.POST.get("back")
    if back in ("screen", "boards"):
        screen = reverse("room_screen", args=[viewer.snapshot.room.code])
        return go_to(request, screen + "?boards=on" * (back == "boards"))
    if viewer.game_path and (viewer.snapshot.roster.is_running or back == "game"):
        return go_to(request, viewer.game_path)
    return go_to(request, viewer.snapshot.room)
