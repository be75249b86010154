"""A room for programs, and for a page that has no socket."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from games.drawing.sheets import as_csv
from games.rooms import access, messages
from games.rooms.models import Member
from games.rooms.records import results_sheet
from games.rooms.results import Result
from games.rooms.snapshots import RoomSnapshot
from games.rooms.views.common import viewer_of
from games.views.common import private

_WAITING = Result("waiting")


@private
@require_safe
def state_json(request: HttpRequest, code: str) -> HttpResponse:
    viewer = viewer_of(request, code)
    snapshot, roster = viewer.snapshot, viewer.snapshot.roster
    waiting = [member for member in roster.players if member.number not in snapshot.results]
    state = {
        "kind": snapshot.room.kind,
        "status": snapshot.status,
        "round": snapshot.round.number if snapshot.round else 0,
        "game": viewer.game_path or None,
        "locked": snapshot.room.is_locked,
        "closed": snapshot.room.is_closed,
        "players": [
            _player(snapshot, each)
            for each in [*map(roster.members.get, snapshot.results), *waiting]
            if each
        ],
    }
    return JsonResponse(state)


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
    viewer = viewer_of(request, code)
    access.require_insider(viewer.member)
    room = viewer.snapshot.room
    return HttpResponse(
        as_csv(results_sheet(room)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"room-{room.code}.csv")},
    )


@private
@require_safe
def latest_news(request: HttpRequest, code: str) -> HttpResponse:
    """What the socket would answer."""
    viewer = viewer_of(request, code, messages.page_named(request.GET.get("page", "room")))
    snapshot, audience = viewer.snapshot, viewer.audience
    panel = "" if request.GET.get("version") == viewer.stamp else messages.panel(snapshot, audience)
    return HttpResponse(messages.whole_message(viewer, panel))
