"""Ended games on one board, for `games/partials/side_by_side.html` to play back together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.authors import Picture
from games.drawing import words
from games.drawing.cells import states_for_script
from games.engine.position import NUMBERS
from games.models import Board, Game, Status
from games.selectors.progress import ProgressScale
from games.selectors.timelines import Change, picture_at, timeline_of

_WIDE = 1.5  # columns for each row, from which a phone turns a board upright


class Contender(NamedTuple):
    game: Game
    ended_ms: int  # on the clock that all share
    name: str
    place: int | None = None
    is_own: bool = False


class Track(NamedTuple):
    contender: Contender
    timeline: list[Change]
    result: str
    picture: Picture  # at the moment shown
    standing: str  # at that moment: the progress, or the result


@dataclass(frozen=True)
class SideBySide:
    board: Board
    scale: ProgressScale
    tracks: list[Track]
    length_ms: int
    at_ms: int
    chosen: int  # from 1: the board to show where there is room for only one

    @property
    def is_wide(self) -> bool:
        return self.board.width >= _WIDE * self.board.height

    @property
    def slider_end(self) -> int:
        """Without a script the slider goes by whole seconds, and must still reach the end."""
        return -(-self.length_ms // 1000) * 1000

    @property
    def slider_value(self) -> int:
        return self.slider_end if self.at_ms == self.length_ms else self.at_ms

    def for_script(self) -> dict[str, object]:
        boards = [
            {"timeline": each.timeline, "endedAt": each.contender.ended_ms, "result": each.result}
            for each in self.tracks
        ]
        times = {"at": self.at_ms, "length": self.length_ms}
        return {"boards": boards, "scale": self.scale._asdict(), **times}

    def script_words(self) -> dict[str, object]:
        return {
            "cells": states_for_script(),
            "play": pgettext("a replay", "Play"),
            "pause": _("Pause"),
        }


def side_by_side(
    contenders: Sequence[Contender], at: int | None = None, board: int | None = None
) -> SideBySide:
    """`at` and `board` are as `PlaybackForm` reads them: by default the end, and one's own."""
    length_ms = max(each.ended_ms for each in contenders)
    at_ms = length_ms if at is None else min(at, length_ms)
    if board is None or board > len(contenders):
        board = next((number for number, each in enumerate(contenders, 1) if each.is_own), 1)
    scale = ProgressScale.of(mines := contenders[0].game.board)
    tracks = [_track(each, scale, length_ms, at_ms) for each in contenders]
    return SideBySide(mines, scale, tracks, length_ms, at_ms, board)


def _track(contender: Contender, scale: ProgressScale, length_ms: int, at_ms: int) -> Track:
    """Mines wait for the very end, or a lost board would give away those still in play."""
    game, ended_ms = contender.game, contender.ended_ms
    timeline = timeline_of(game, ended_ms, mines_ms=length_ms)
    picture = picture_at(game, timeline, at_ms)
    result = words.duration(ended_ms) if game.status == Status.WON else words.result(game)
    percent = scale.percent(sum(map(picture.cells.count, NUMBERS)))
    standing = result if at_ms >= ended_ms else f"{percent}%"
    return Track(contender, timeline, result, picture, standing)
