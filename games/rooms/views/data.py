"""A room for programs, and for a page that has no socket."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from games.drawing.sheets import as_csv
from games.rooms import access, bulletin
from games.rooms.models import Member
from games.rooms.records import results_sheet
from games.rooms.scenes import Scene
from games.rooms.standings import Result
from games.rooms.views.common import viewer_of
from games.views.common import private

_WAITING = Result("waiting", revealed=0, marks=0, hits=0, elapsed_ms=0)


@private
@require_safe
def state_json(request: HttpRequest, code: str) -> HttpResponse:
    viewer = viewer_of(request, code)
    scene, cast = viewer.scene, viewer.scene.cast
    waiting = [member for member in cast.players if member.number not in scene.results]
    state = {
        "kind": scene.room.kind,
        "status": scene.status,
        "round": scene.round.number if scene.round else 0,
        "game": viewer.game_path or None,
        "locked": scene.room.is_locked,
        "closed": scene.room.is_closed,
        "players": [
            _player(scene, each)
            for each in [*map(cast.members.get, scene.results), *waiting]
            if each
        ],
    }
    return JsonResponse(state)


def _player(scene: Scene, member: Member) -> dict[str, Any]:
    result = scene.results.get(member.number, _WAITING)
    return {
        "number": member.number,
        "name": str(member),
        "guest": member.is_guest,
        "host": member.is_host,
        "status": result.status,
        "revealed": result.revealed,
        "marks": result.marks,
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
    room = viewer.scene.room
    return HttpResponse(
        as_csv(results_sheet(room)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"room-{room.code}.csv")},
    )


@private
@require_safe
def latest_news(request: HttpRequest, code: str) -> HttpResponse:
    """What the socket would answer."""
    viewer = viewer_of(request, code, bulletin.page_named(request.GET.get("page", "room")))
    scene, audience = viewer.scene, viewer.audience
    panel = "" if request.GET.get("version") == viewer.stamp else bulletin.panel(scene, audience)
    return HttpResponse(bulletin.whole_message(viewer, panel))
