"""What one viewer is told of a room: a panel as HTML, and the figures that change with each move.

Neither uses the database, and viewers of one kind get the same, so each is made once for them all.
A small part beside them is the viewer's own.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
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
from games.drawing.markup import compact, unindented
from games.drawing.scoreboard import Row, Table, left_off_podium
from games.models import Game
from games.rooms import tables
from games.rooms.models import MOST_PLAYERS, MOVE_PATIENCE, Room
from games.rooms.snapshots import RoomSnapshot
from games.rooms.viewers import Audience, Viewer
from minesweeper_site.common.refusals import RefusedError


class Page(NamedTuple):
    template: str
    rows: int  # of the live standings
    lines: int  # of the round's table
    totals: int  # of the table over all rounds


PAGES = {
    "room": Page("room", 30, MOST_PLAYERS, MOST_PLAYERS),
    "game": Page("game", 8, 5, 5),
    "screen": Page("screen", 30, 10, 30),
    "boards": Page("screen", 30, 10, 30),
}
_NO_LEADERS = Page("", 0, 0, 0)

_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def page_named(name: str) -> str:
    if name not in PAGES:
        raise RefusedError(_("The page is one of: %(names)s.") % {"names": ", ".join(PAGES)})
    return name


def _leading_rows(snapshot: RoomSnapshot, audience: Audience) -> list[Row | None]:
    if snapshot.status != "playing":
        return []
    shown = (number for number, each in snapshot.results.items() if snapshot.is_awaited(each))
    return [tables.row_of(snapshot, number) for number in islice(shown, PAGES[audience.page].rows)]


def _boards(snapshot: RoomSnapshot, audience: Audience) -> list[tuple[str, Picture]]:
    """With their captions. This is the only way by which a running game's cells reach a watcher."""
    roster, pictures = snapshot.roster, snapshot.pictures
    if snapshot.status == "countdown" or audience.page == "game":
        return []
    if public := snapshot.room.format.pictures_needed(set(roster.game_ids.values())):
        return [("", pictures[pk]) for pk in public if pk in pictures]
    if audience.page != "boards" or not audience.may_show_boards:
        return []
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


def _wait(snapshot: RoomSnapshot) -> str:
    """Why a round goes on although everyone who has played is finished."""
    if not (count := snapshot.latecomer_count):
        return ""
    return ngettext(
        "Waiting up to %(seconds)s seconds for %(count)s player to begin",
        "Waiting up to %(seconds)s seconds for %(count)s players to begin",
        count,
    ) % {"count": count, "seconds": MOVE_PATIENCE.seconds}


def figures(snapshot: RoomSnapshot, audience: Audience) -> str:
    shared: dict[str, object] = {
        "rows": _leading_rows(snapshot, audience),
        "boards": _boards(snapshot, audience),
        "width": snapshot.board and snapshot.board.width,
        "health": snapshot.shared_health,
        "pointers": snapshot.pointers,
    }
    if wait := _wait(snapshot):
        shared["wait"] = wait
    if not snapshot.roster.is_running:
        shared |= {"away": sorted(snapshot.attendance.away), "headCount": _head_count(snapshot)}
    return _as_text(shared)


def _as_text(value: object) -> str:
    return escape(_as_json(value), quote=False)


def _tables(snapshot: RoomSnapshot, page: Page, own: int) -> Iterator[Table]:
    """Those of an ended round, each with the page's leading lines, and that of the member `own`."""
    round, roster = snapshot.round, snapshot.roster
    if round is None or not round.has_ended:
        return
    numbers = [n for at, n in enumerate(snapshot.results) if at < page.lines or n == own]
    table = tables.round_table(round, [roster.entries[n] for n in numbers], roster.scale)
    everyone = (roster.entries[number] for number in snapshot.results)
    yield replace(table, notes=tables.notes_on(round, everyone)) if page.lines else table
    totals = enumerate(roster.totals)
    yield tables.totals_table([t for at, t in totals if at < page.totals or t.member.number == own])


def panel(
    snapshot: RoomSnapshot,
    audience: Audience,
    request: HttpRequest | None = None,
    you: Viewer | None = None,
    **context: Any,
) -> SafeString:
    """Without `request` and `you` it suits the whole audience. The script adds the rest."""
    page, own = PAGES[audience.page], you.number if you else 0
    ended = _tables(snapshot, page, own)
    context |= audience._asdict() | {
        "snapshot": snapshot,
        "roster": snapshot.roster,
        "room": snapshot.room,
        "round": snapshot.round,
        "status": snapshot.status,
        "headline": _headline(snapshot),
        "head_count": _head_count(snapshot),
        "wait": _wait(snapshot),
        "away": snapshot.attendance.away,
        "signed": snapshot.room.format.signs_moves,
        "crew": snapshot.roster.members.values() if snapshot.room.format.signs_moves else (),
        "rows": _leading_rows(snapshot, audience),
        "boards": _boards(snapshot, audience) if request else [],
        "results": next(ended, None),
        "totals": next(ended, None),
        "beyond_table": len(snapshot.results) - page.lines,
        "left_off_podium": left_off_podium([each.place for each in snapshot.results.values()]),
        "you": you,
        "own_row": tables.row_of(snapshot, own),
        "own_result": tables.own_result(snapshot, own),
    }
    html = render_to_string(f"rooms/panels/{page.template}.html", context, request)
    return SafeString(unindented(html))


def terms_key(terms: Room | Game) -> str:
    """While it stays the same, a game's page can go on to the next round in place."""
    board = terms.board
    return f"{board.width} {board.height} {board.mine_count} {terms.rules} {terms.full_health}"


def attributes(viewer: Viewer) -> SafeString:
    """They change only with the viewer's stamp. None holds text that a user wrote."""
    snapshot, room = viewer.snapshot, viewer.snapshot.room
    is_playing = viewer.audience.is_playing and not room.is_closed
    return SafeString(
        f'data-room="{room.code}" data-version="{viewer.stamp}" data-status="{snapshot.status}" '
        f'data-round="{snapshot.round.number if snapshot.round else 0}" '
        f'data-terms="{terms_key(room)}" data-you="{viewer.number}" '
        f'data-playing="{int(is_playing)}" data-play="{viewer.game_path}" '
        f'data-shut="{int(room.is_locked or room.is_closed)}"'
    )


def time_left(snapshot: RoomSnapshot) -> SafeString:
    """Until the countdown ends, or the round does. The page counts on from here by itself."""
    round = snapshot.round
    until = (
        round and not round.has_ended and (round.ends_at if round.is_opened else round.starts_at)
    )
    left = max((until - timezone.now()) // timedelta(milliseconds=1), 0) if until else "none"
    return SafeString(f' data-ms-left="{left}"')


def own_part(snapshot: RoomSnapshot, viewer: Viewer, *, with_panel: bool) -> str:
    """The viewer's live row and, with a panel, their result and the lines that its tables omit."""
    number = viewer.number
    own: list[object] = [tables.row_of(snapshot, number)]
    if with_panel:
        omits_own = number and viewer.page == "game"
        lines = {
            table.name: compact(render_to_string("scoreboard/table.html#lines", {"table": table}))
            for table in (_tables(snapshot, _NO_LEADERS, number) if omits_own else ())
        }
        own += [tables.own_result(snapshot, number), lines]
    return _as_text(own)


def message(attributes: str, figures: str, own_part: str, panel: str = "") -> str:
    return f"<div {attributes}><i>{figures}</i><i>{own_part}</i>{panel}</div>"


def whole_message(viewer: Viewer, panel: str) -> str:
    snapshot = viewer.snapshot
    own = own_part(snapshot, viewer, with_panel=bool(panel))
    head = attributes(viewer) + time_left(snapshot)
    return message(head, figures(snapshot, viewer.audience), own, panel)
