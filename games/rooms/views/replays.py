"""An ended round: its leading boards played back side by side, and its results."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.access import require_no_spoiler
from games.drawing.side_by_side import Contender
from games.rooms import access
from games.rooms.models import Entry
from games.rooms.roster import listed_entries
from games.rooms.tables import round_table
from games.rooms.views.common import viewer_of
from games.selectors.progress import ProgressScale
from games.views.common import player_of, private
from games.views.side_by_side import playback_for
from games.views.spoilers import asks_before_spoiling
from minesweeper_site.common.refusals import ForbiddenError, NotFoundError

LEADING_BOARDS = 3  # and the viewer's own


@private
@require_safe
@asks_before_spoiling
def round(request: HttpRequest, code: str, number: int) -> HttpResponse:
    viewer = viewer_of(request, code)
    room = viewer.snapshot.room
    if not room.format.is_replay_public:
        access.require_insider(viewer.member)
    if (round := room.rounds.select_related("board").filter(number=number).first()) is None:
        raise NotFoundError(_("This room has had no such round."))
    if not round.has_ended:
        raise ForbiddenError(_("The mines stay hidden until the round ends."))
    if round.board:
        require_no_spoiler(player_of(request), round.board)
    entries = listed_entries(round, round.entries.select_related("member", "game__board"))
    scale = ProgressScale.of(round.board) if round.board else None
    contenders = _contenders(entries, viewer.number)
    shared_game = next((each.game for each in contenders if each.game.is_shared), None)
    ended = room.rounds.filter(has_ended=True, number__in=(number - 1, number + 1))
    beside = {each.number: each for each in ended}
    context = {
        "room": room,
        "round": round,
        "previous_round": beside.get(number - 1),
        "next_round": beside.get(number + 1),
        "table": round_table(round, entries, scale, with_links=True),
        "you": viewer,
        "playback": playback_for(request, contenders),
        "shared_game": shared_game,
        "crew": [entry.member for entry in entries] if shared_game else [],
        "is_insider": access.is_insider(viewer.member),
    }
    return render(request, "rooms/round.html", context)


def _contenders(entries: list[Entry], own_number: int) -> list[Contender]:
    kept = []
    for entry in entries:
        if (game := entry.game) is None or game.is_deleted:
            continue
        if game.is_shared:
            return [Contender(game, entry.elapsed_ms, _("The team"))]
        is_own = entry.member.number == own_number
        kept.append(Contender(game, entry.elapsed_ms, str(entry.member), entry.place, is_own))
    return kept[:LEADING_BOARDS] + [each for each in kept[LEADING_BOARDS:] if each.is_own]
