"""An ended round: its results, and its leading boards played back side by side."""

from itertools import takewhile
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.access import require_no_spoiler
from games.authors import Picture, sign_of
from games.models import Game
from games.rooms import access, selectors
from games.rooms.models import Entry
from games.rooms.views.common import script_words, viewer_of
from games.selectors.replay import board_after, frames_of
from games.services.reading import charge_for_reading
from games.views.common import cleaned, player_of, private
from games.views.spoilers import asks_before_spoiling
from minesweeper_site.common.refusals import ForbiddenError, NotFoundError

LEADING_BOARDS = 3  # and the viewer's own


class MomentForm(forms.Form):
    at = forms.IntegerField(min_value=0, required=False)


@private
@require_safe
@asks_before_spoiling
def round(request: HttpRequest, code: str, number: int) -> HttpResponse:
    viewer = viewer_of(request, code)
    room = viewer.scene.room
    if room.is_race:
        access.require_insider(viewer.member)
    if (round := room.rounds.select_related("board").filter(number=number).first()) is None:
        raise NotFoundError(_("This room has had no such round."))
    if not round.has_ended:
        raise ForbiddenError(_("The mines stay hidden until the round ends."))
    if round.board:
        require_no_spoiler(player_of(request), round.board)
    entries = selectors.standing_entries(round).select_related("member", "game__board")
    results = list(entries.order_by("place", "-revealed", "member"))
    length = max((entry.elapsed_ms for entry in results), default=0)
    at = cleaned(MomentForm(request.GET))["at"]
    at = length if at is None else min(at, length)
    replays = [_replay(request, *each, at) for each in _to_replay(results, viewer.number).items()]
    context = {
        "room": room,
        "round": round,
        "results": [(entry.member, entry) for entry in results],
        "members": [entry.member for entry in results],
        "own_game": results[0].game if results and access.is_insider(viewer.member) else None,
        "you": viewer,
        "replays": replays,
        "frames": [each["frames"] for each in replays],
        "at": at,
        "length": length,
        "words": script_words(),
    }
    return render(request, "rooms/round.html", context)


def _to_replay(entries: list[Entry], own_number: int) -> dict[Game, Entry]:
    kept = [(each.game, each) for each in entries if each.game and not each.game.is_deleted]
    own = [(game, each) for game, each in kept if each.member.number == own_number]
    return dict(kept[:LEADING_BOARDS] + own)


def _replay(request: HttpRequest, game: Game, entry: Entry, at: int) -> dict[str, Any]:
    charge_for_reading(player_of(request), game)
    frames = list(frames_of(game))
    so_far = list(takewhile(lambda frame: frame.at_ms <= at, frames))
    last = {index: frame.author or 0 for frame in so_far for index in frame.changes}
    signs = "".join(sign_of(last.get(index, 0)) for index in range(game.board.grid.area))
    return {
        "caption": "" if game.is_shared else f"{entry.place}. {entry.member}",
        "picture": Picture(board_after(game, so_far)[0], signs if game.is_shared else None),
        "frames": [[frame.at_ms, frame.author, frame.changes] for frame in frames],
    }
