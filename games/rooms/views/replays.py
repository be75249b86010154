"""An ended round: its leading boards played back side by side, and its results."""

from collections.abc import Hashable
from typing import NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.access import require_no_spoiler
from games.drawing.caching import drawn_once
from games.drawing.scoreboard import Table
from games.drawing.side_by_side import Contender
from games.models import Game
from games.rooms import access, selectors
from games.rooms.models import Entry, Round
from games.rooms.roster import Roster, entries_in_table
from games.rooms.tables import round_table
from games.rooms.views.common import viewer_without_attendance
from games.selectors.progress import ProgressScale
from games.views.common import player_of, private
from games.views.side_by_side import playback_for
from games.views.spoilers import asks_before_spoiling
from minesweeper_site.common.compiled import compiled
from minesweeper_site.common.prepared import JsonIntegers, as_json
from minesweeper_site.common.refusals import ForbiddenError, NotFoundError

LEADING_BOARDS = 3  # played back beside the viewer's own

_MAX_CACHED_LINES = 2000


class _Results(NamedTuple):
    """The part of the page that is the same for every viewer."""

    watchable: list[Entry]  # those in the table whose games have not been deleted
    table: Table
    scale: ProgressScale | None
    crew: SafeString


def _results_key(roster: Roster, round: Round, public_ids: dict[int, str]) -> Hashable:
    """It includes the games and the board, because pruning those gives the room no new version."""
    return roster.cache_key, round.number, round.board_id, tuple(public_ids)


@drawn_once(_MAX_CACHED_LINES, _results_key, size=lambda results: len(results.table.lines))
def _results(roster: Roster, round: Round, public_ids: dict[int, str]) -> _Results:
    entries = entries_in_table(round, selectors.entries_of(round))
    scale = ProgressScale.of(round.board) if round.board else None
    is_shared = roster.room.format.shows_authors
    crew = [entry.member for entry in entries] if is_shared else []
    return _Results(
        [entry for entry in entries if entry.game_id in public_ids],
        round_table(round, entries, scale, None if is_shared else public_ids),
        scale,
        render_to_string("games/partials/crew.html", {"crew": crew}),
    )


@private
@require_safe
@asks_before_spoiling
def round(request: HttpRequest, code: str, number: int) -> HttpResponse:
    viewer = viewer_without_attendance(request, code)
    roster, room = viewer.snapshot.roster, viewer.snapshot.room
    if not room.format.is_replay_public:
        access.require_member(viewer.member)
    has_begun = roster.round is not None and number <= roster.round.number
    if not has_begun or (round := selectors.round_of(room, number)) is None:
        raise NotFoundError(_("This room has had no such round."))
    if not round.has_ended:
        raise ForbiddenError(_("The mines stay hidden until the round ends."))
    if round.board:
        require_no_spoiler(player_of(request), round.board)
    results = _results(roster, round, selectors.public_ids_of(round))
    contenders = _contenders(results.watchable, viewer.number)
    has_next = number < roster.ended_round_count
    context = {
        "room": room,
        "round": round,
        "previous_round": Round(room=room, number=number - 1) if number > 1 else None,
        "next_round": Round(room=room, number=number + 1) if has_next else None,
        "table": results.table,
        "you": viewer,
        "playback": results.scale and playback_for(request, contenders, results.scale),
        "shared_game": next((each.game for each in contenders if each.game.is_shared), None),
        "crew": results.crew,
        "is_member": access.is_member(viewer.member),
    }
    return render(request, "rooms/round.html", context)


@compiled
def _games(ids: str) -> QuerySet[Game]:
    return Game.objects.filter(pk__in=JsonIntegers(ids)).kept().select_related("board")


def _contenders(entries: list[Entry], own_number: int) -> list[Contender]:
    own = [each for each in entries[LEADING_BOARDS:] if each.member.number == own_number]
    shown = entries[:LEADING_BOARDS] + own
    games = {game.pk: game for game in _games(as_json([each.game_id for each in shown]))}
    contenders = []
    for entry in shown:
        if (game := games.get(entry.game_id or 0)) is None:
            continue  # it was deleted a moment ago
        if game.is_shared:
            return [Contender(game, entry.elapsed_ms, _("The team"))]
        is_own = entry.member.number == own_number
        contenders.append(Contender(game, entry.elapsed_ms, str(entry.member), entry.place, is_own))
    return contenders
