"""What a room's pages are sent: a panel as HTML, and the live JSON, which moves change.

Neither needs the database. Both are the same for a whole `Audience`, so the socket renders each
once. A message also has a little JSON that is the viewer's own.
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
from django.utils.translation import ngettext

from games.authors import Picture
from games.drawing.markup import unindented
from games.drawing.scoreboard import Row, left_off_podium, lines_html, people_list, rows_html
from games.models import Game
from games.rooms import tables
from games.rooms.models import FIRST_MOVE_TIMEOUT, MAX_PLAYERS, Room
from games.rooms.snapshots import RoomSnapshot
from games.rooms.viewers import Audience, Viewer
from minesweeper_site.common.refusals import RefusedError


class Page(NamedTuple):
    """A page's panel template, and how many players each of its lists shows."""

    template: str
    live_rows: int
    round_lines: int
    total_lines: int


PAGES = {
    "room": Page("room", 30, MAX_PLAYERS, MAX_PLAYERS),
    "game": Page("game", 8, 5, 5),
    "screen": Page("screen", 30, 10, 30),
    "boards": Page("screen", 30, 10, 30),  # the big screen, with a race's leading boards
}

_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def page_named(name: str) -> str:
    if name not in PAGES:
        raise RefusedError(_("The page is one of: %(names)s.") % {"names": ", ".join(PAGES)})
    return name


def _leading_rows(snapshot: RoomSnapshot, audience: Audience) -> list[Row]:
    if snapshot.status != "playing":
        return []
    shown = (number for number, each in snapshot.results.items() if snapshot.is_awaited(each))
    leading = islice(shown, PAGES[audience.page].live_rows)
    return [row for number in leading if (row := tables.row_of(snapshot, number))]


def _boards(snapshot: RoomSnapshot, audience: Audience) -> list[tuple[str, Picture]]:
    """With their captions. This is the only way by which a running game's cells reach a watcher."""
    if snapshot.status == "countdown" or audience.page == "game":
        return []
    if public := snapshot.standings.pictures:
        return [("", picture) for picture in public.values()]
    if audience.page != "boards" or not audience.may_show_boards:
        return []
    roster, pictures = snapshot.roster, snapshot.leading_pictures
    games = ((number, roster.game_ids.get(number, 0)) for number in snapshot.results)
    return [(str(roster.members[number]), pictures[pk]) for number, pk in games if pk in pictures]


def _head_count(snapshot: RoomSnapshot) -> str:
    players, away = snapshot.roster.players, snapshot.attendance.away
    if not players:
        return _("No players yet")
    counts = {"count": len(players), "here": sum(each.number not in away for each in players)}
    if counts["here"] < counts["count"]:
        return _("Players here: %(here)s of %(count)s") % counts
    return ngettext("%(count)s player", "%(count)s players", len(players)) % counts


def _headline(snapshot: RoomSnapshot) -> str:
    round = snapshot.round
    if snapshot.room.is_closed:
        return _("This room is closed.")
    if round is None:
        return _head_count(snapshot)
    if snapshot.status == "countdown":
        return _("Round %(number)s is about to begin") % {"number": round.number}
    if snapshot.status == "playing":
        return _("Round %(number)s is under way") % {"number": round.number}
    if not snapshot.results:
        return _("Round %(number)s is over, with no results") % {"number": round.number}
    return snapshot.room.format.headline(round, snapshot.results)


def _waiting_notice(snapshot: RoomSnapshot) -> str:
    """Why a round goes on although everyone who has played is finished."""
    if not (count := snapshot.awaited_count):
        return ""
    return ngettext(
        "Waiting up to %(seconds)s seconds for %(count)s player to begin",
        "Waiting up to %(seconds)s seconds for %(count)s players to begin",
        count,
    ) % {"count": count, "seconds": FIRST_MOVE_TIMEOUT.seconds}


def live_json(snapshot: RoomSnapshot, audience: Audience) -> str:
    """The live standings, boards and attendance as JSON, for `static/js/rooms/room.js`."""
    shared: dict[str, object] = {
        "rows": _leading_rows(snapshot, audience),
        "boards": _boards(snapshot, audience),
        "width": snapshot.board and snapshot.board.width,
        "health": snapshot.shared_health,
        "pointers": snapshot.pointers,
    }
    if wait := _waiting_notice(snapshot):
        shared["wait"] = wait
    if not snapshot.roster.is_running:
        shared |= {"away": sorted(snapshot.attendance.away), "headCount": _head_count(snapshot)}
    return _escaped_json(shared)


def _escaped_json(value: object) -> str:
    return escape(_as_json(value), quote=False)


def _people(snapshot: RoomSnapshot, audience: Audience, own: int) -> str:
    """The room's page lists all players. The others list the latest, before the first round."""
    roster, away = snapshot.roster, snapshot.attendance.away
    if audience.page == "room":
        may_manage = audience.is_host and not snapshot.room.is_closed
        return people_list(tables.players(roster, may_manage), away, own)
    return people_list(tables.arrivals(roster), away) if snapshot.status == "lobby" else ""


def panel(
    snapshot: RoomSnapshot,
    audience: Audience,
    request: HttpRequest | None = None,
    you: Viewer | None = None,
    **context: Any,
) -> SafeString:
    """Without `request` and `you` it suits the whole audience, and the script adds the rest."""
    roster, page, own = snapshot.roster, PAGES[audience.page], you.number if you else 0
    rows = _leading_rows(snapshot, audience)
    if (own_row := tables.row_of(snapshot, own)) and own_row not in rows:
        rows.append(own_row)
    if snapshot.status == "ended":
        both = tables.leaders_and_own_lines(roster, page.round_lines, page.total_lines, own)
        context |= {
            "results": both.round,
            "totals": both.totals,
            "beyond_table": len(snapshot.results) - page.round_lines,
            "left_off_podium": left_off_podium([each.place for each in snapshot.results.values()]),
        }
    context |= audience._asdict() | {
        "snapshot": snapshot,
        "roster": roster,
        "room": snapshot.room,
        "round": snapshot.round,
        "status": snapshot.status,
        "headline": _headline(snapshot),
        "head_count": _head_count(snapshot),
        "wait": _waiting_notice(snapshot),
        "people": _people(snapshot, audience, own),
        "crew": tables.crew_html(roster),
        "rows": rows_html(rows, own),
        "boards": _boards(snapshot, audience) if request else [],
        "you": you,
        "own_result": tables.own_result(snapshot, own),
    }
    html = render_to_string(f"rooms/panels/{page.template}.html", context, request)
    return SafeString(html if request else unindented(html))


def terms_key(terms: Room | Game) -> str:
    """The size and rules. While they stay the same, a page can load the next round in place."""
    board = terms.board
    return f"{board.width} {board.height} {board.mine_count} {terms.rules} {terms.full_health}"


def attributes(viewer: Viewer) -> SafeString:
    """The panel's data attributes. They change only with its version, and hold no user's text.

    `data-no-joining` makes the style sheets hide the invitation to a locked or closed room.
    """
    snapshot, room = viewer.snapshot, viewer.snapshot.room
    is_playing = viewer.audience.is_playing and not room.is_closed
    return SafeString(
        f'data-room="{room.code}" data-version="{viewer.panel_version}" '
        f'data-status="{snapshot.status}" '
        f'data-round="{snapshot.round.number if snapshot.round else 0}" '
        f'data-terms="{terms_key(room)}" data-you="{viewer.number}" '
        f'data-playing="{int(is_playing)}" data-play="{viewer.game_path}" '
        f'data-no-joining="{int(room.is_locked or room.is_closed)}"'
    )


def time_left(snapshot: RoomSnapshot) -> SafeString:
    """An attribute with the time until the countdown or the round ends. The page counts it down."""
    round = snapshot.round
    until = (
        round and not round.has_ended and (round.ends_at if round.is_opened else round.starts_at)
    )
    left = max((until - timezone.now()) // timedelta(milliseconds=1), 0) if until else "none"
    return SafeString(f' data-ms-left="{left}"')


def own_json(snapshot: RoomSnapshot, viewer: Viewer, *, with_panel: bool) -> str:
    """The viewer's live row and, with a panel, their result and their lines for its tables."""
    number = viewer.number
    own: list[object] = [tables.row_of(snapshot, number)]
    if with_panel:
        needs_lines = number and viewer.page == "game" and snapshot.status == "ended"
        own_tables = tables.own_lines(snapshot.roster, number) if needs_lines else ()
        lines = {table.name: lines_html(table) for table in own_tables}
        own += [tables.own_result(snapshot, number), lines]
    return _escaped_json(own)


def message(attributes: str, live_json: str, own_json: str, panel: str = "") -> str:
    """One element. The script reads its two `<i>` children as JSON, and the rest as the panel."""
    return f"<div {attributes}><i>{live_json}</i><i>{own_json}</i>{panel}</div>"


def whole_message(viewer: Viewer, panel: str) -> str:
    """For a page that polls, and so shares nothing with other viewers."""
    snapshot = viewer.snapshot
    own = own_json(snapshot, viewer, with_panel=bool(panel))
    head = attributes(viewer) + time_left(snapshot)
    return message(head, live_json(snapshot, viewer.audience), own, panel)
