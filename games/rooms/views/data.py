"""A room's state and results for programs, and its updates for a page that has no socket."""

import json
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from games.drawing.caching import drawn_once
from games.drawing.sheets import as_csv
from games.rooms import access, messages
from games.rooms.models import Member, Result
from games.rooms.records import results_sheet
from games.rooms.snapshots import RoomSnapshot
from games.rooms.views.common import viewer_of, viewer_without_attendance
from games.views.common import private

_WAITING = Result("waiting")  # a player who is not in the latest round's table


@private
@require_safe
def state_json(request: HttpRequest, code: str) -> HttpResponse:
    viewer = viewer_without_attendance(request, code)
    snapshot = viewer.snapshot
    state = {
        "kind": snapshot.room.kind,
        "status": snapshot.status,
        "round": snapshot.round.number if snapshot.round else 0,
        "game": viewer.game_path or None,
        "locked": snapshot.room.is_locked,
        "closed": snapshot.room.is_closed,
    }
    text = f'{json.dumps(state).removesuffix("}")}, "players": {_players_json(snapshot)}}}'
    return HttpResponse(text, content_type="application/json")


@drawn_once(32, lambda snapshot: (snapshot.roster.cache_key, snapshot.standings.games_version))
def _players_json(snapshot: RoomSnapshot) -> str:
    roster = snapshot.roster
    in_table = [roster.members[number] for number in snapshot.results]
    waiting = [member for member in roster.players if member.number not in snapshot.results]
    return json.dumps([_player(snapshot, member) for member in in_table + waiting])


def _player(snapshot: RoomSnapshot, member: Member) -> dict[str, Any]:
    result = snapshot.results.get(member.number, _WAITING)
    return {
        "number": member.number,
        "name": str(member),
        "guest": member.is_guest,
        "host": member.is_host,
        "status": result.status,
        "revealed": result.revealed,
        "marks": result.marks,
        "wrong_marks": len(result.wrong_marks),
        "hits": result.hits,
        "seconds": result.elapsed_ms / 1000,
        "place": result.place,
        "points": result.points,
    }


@private
@require_safe
def results_csv(request: HttpRequest, code: str) -> HttpResponse:
    viewer = viewer_without_attendance(request, code)
    access.require_member(viewer.member)
    room = viewer.snapshot.room
    return HttpResponse(
        as_csv(results_sheet(viewer.snapshot.roster)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"room-{room.code}.csv")},
    )


@private
@require_safe
def latest_news(request: HttpRequest, code: str) -> HttpResponse:
    """The message that the socket would send."""
    viewer = viewer_of(request, code, messages.page_named(request.GET.get("page", "room")))
    snapshot, audience = viewer.snapshot, viewer.audience
    panel = (
        ""
        if request.GET.get("version") == viewer.panel_version
        else messages.panel(snapshot, audience)
    )
    return HttpResponse(messages.whole_message(viewer, panel))
