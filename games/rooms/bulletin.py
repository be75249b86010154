"""What one viewer is told of a room: a panel as HTML, and the figures that change with each move.

Neither uses the database, and viewers of one kind get the same, so each is made once for them all.
"""

import json
from datetime import timedelta
from html import escape
from itertools import islice
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from games.drawing.markup import unindented
from games.drawing.words import duration
from games.models import Game, Status
from games.rooms.models import Room
from games.rooms.scenes import Scene
from games.rooms.standings import Picture, Result
from games.rooms.viewers import Audience, Viewer
from minesweeper_site.common.refusals import RefusedError

ROWS_ON_EACH_PAGE = {"room": 30, "game": 8, "screen": 30, "boards": 30}

_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Row(NamedTuple):
    """A player's line in the standings."""

    number: int
    place: int | None
    name: str
    is_guest: bool
    status: str
    percent: int
    hits: int
    figure: str


def page_named(name: str) -> str:
    if name not in ROWS_ON_EACH_PAGE:
        raise RefusedError(
            _("The page is one of: %(names)s.") % {"names": ", ".join(ROWS_ON_EACH_PAGE)}
        )
    return name


def row_of(scene: Scene, number: int) -> Row | None:
    if number not in scene.results:
        return None
    member, result = scene.cast.members[number], scene.results[number]
    percent = 100 * result.revealed // scene.safe_count
    return Row(
        number,
        result.place,
        str(member),
        member.is_guest,
        result.status,
        percent,
        result.hits,
        _figure(result, percent),
    )


def _figure(result: Result, percent: int) -> str:
    if result.place is None:
        return str(result.revealed)
    return duration(result.elapsed_ms) if result.status == Status.WON else f"{percent}%"


def _leading_rows(scene: Scene, audience: Audience) -> list[Row | None]:
    if scene.status != "playing":
        return []
    return [row_of(scene, n) for n in islice(scene.results, ROWS_ON_EACH_PAGE[audience.page])]


def _boards(scene: Scene, audience: Audience) -> list[tuple[str, Picture]]:
    """With their captions. This is the only way by which a running game's cells reach a watcher."""
    if not audience.shows_boards or scene.status == "countdown":
        return []
    if not scene.room.is_race:
        return [("", picture) for picture in scene.pictures.values()]
    games = ((number, scene.cast.game_ids.get(number, 0)) for number in scene.results)
    return [
        (str(scene.cast.members[n]), scene.pictures[pk]) for n, pk in games if pk in scene.pictures
    ]


def figures(scene: Scene, audience: Audience) -> str:
    return _as_text(
        {
            "rows": _leading_rows(scene, audience),
            "boards": _boards(scene, audience),
            "width": scene.board and scene.board.width,
            "health": scene.shared_health,
            "pointers": scene.pointers,
        }
    )


def _as_text(value: object) -> str:
    return escape(_as_json(value), quote=False)


def panel(
    scene: Scene, audience: Audience, request: HttpRequest | None = None, **context: Any
) -> SafeString:
    """Without `request` it has no CSRF token and no boards. The page's script supplies both."""
    context |= audience._asdict() | {
        "scene": scene,
        "room": scene.room,
        "round": scene.round,
        "status": scene.status,
        "rows": _leading_rows(scene, audience),
        "boards": _boards(scene, audience) if request else [],
    }
    name = "screen" if audience.page == "boards" else audience.page
    return SafeString(unindented(render_to_string(f"rooms/panels/{name}.html", context, request)))


def terms_key(terms: Room | Game) -> str:
    """While it stays the same, a game's page can go on to the next round in place."""
    board = terms.board
    return f"{board.width} {board.height} {board.mine_count} {terms.rules} {terms.full_health}"


def attributes(viewer: Viewer) -> SafeString:
    """What is the viewer's own, and changes only with their stamp. None is anyone's own text."""
    scene = viewer.scene
    is_playing = viewer.audience.is_playing and not scene.room.is_closed
    return SafeString(
        f'data-room="{scene.room.code}" data-version="{viewer.stamp}" '
        f'data-status="{scene.status}" data-round="{scene.round.number if scene.round else 0}" '
        f'data-terms="{terms_key(scene.room)}" data-you="{viewer.number}" '
        f'data-playing="{int(is_playing)}" data-play="{viewer.game_path}"'
    )


def time_left(scene: Scene) -> SafeString:
    """Until the countdown ends, or the round does. The page counts on from here by itself."""
    round = scene.round
    until = (
        round and not round.has_ended and (round.ends_at if round.is_opened else round.starts_at)
    )
    left = max((until - timezone.now()) // timedelta(milliseconds=1), 0) if until else "none"
    return SafeString(f' data-ms-left="{left}"')


def own_figures(scene: Scene, number: int) -> str:
    return _as_text(row_of(scene, number))


def message(attributes: str, figures: str, own_figures: str, panel: str = "") -> str:
    return f"<div {attributes}><i>{figures}</i><i>{own_figures}</i>{panel}</div>"


def whole_message(viewer: Viewer, panel: str) -> str:
    scene = viewer.scene
    head = attributes(viewer) + time_left(scene)
    return message(head, figures(scene, viewer.audience), own_figures(scene, viewer.number), panel)
