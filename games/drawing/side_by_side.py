"""Ended games on one board, for `games/partials/side_by_side.html` to play back together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.html import json_script
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.authors import Picture
from games.drawing import words
from games.drawing.caching import drawn_once
from games.drawing.cells import board_rows, states_for_script
from games.drawing.overlays import signatures
from games.engine.position import NUMBERS
from games.models import Board, Game, Status
from games.selectors.progress import ProgressScale
from games.selectors.timelines import picture_at, timeline_of

_WIDE = 1.5  # a phone turns a board upright if it has this many times more columns than rows
_MAX_CACHED_CHARACTERS = 4_000_000


class Contender(NamedTuple):
    """A game to play back, and whose it is."""

    game: Game
    ended_ms: int  # on the clock that all share
    name: str
    place: int | None = None
    is_own: bool = False


class Track(NamedTuple):
    """One board of the playback."""

    contender: Contender
    timeline_script: SafeString  # a script element with the game's changes as JSON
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
            {"endedAt": each.contender.ended_ms, "result": each.result} for each in self.tracks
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
    contenders: Sequence[Contender],
    scale: ProgressScale,
    before_reading: Callable[[Game], None],
    at: int | None = None,
    board: int | None = None,
) -> SideBySide:
    """Shown at `at` ms, or the end, with the `board`th contender chosen, or the viewer's own.

    `before_reading` is called with each game whose moves must be read, and can refuse that.
    """
    length_ms = max(each.ended_ms for each in contenders)
    at_ms = length_ms if at is None else min(at, length_ms)
    if board is None or board > len(contenders):
        board = next((number for number, each in enumerate(contenders, 1) if each.is_own), 1)
    tracks = []
    for contender in contenders:
        game, ended_ms = contender.game, contender.ended_ms
        # A lost board shows its mines at the very end, or it would give away those still in play.
        last_change_ms = ended_ms if game.status == Status.WON else length_ms
        times = ended_ms, last_change_ms, min(at_ms, last_change_ms)
        script, picture = _timeline_and_picture(game, times, before_reading)
        result = words.duration(ended_ms) if game.status == Status.WON else words.result(game)
        percent = scale.percent(sum(map(picture.cells.count, NUMBERS)))
        standing = result if at_ms >= ended_ms else f"{percent}%"
        tracks.append(Track(contender, script, result, picture, standing))
    return SideBySide(contenders[0].game.board, scale, tracks, length_ms, at_ms, board)


@drawn_once(
    _MAX_CACHED_CHARACTERS,
    lambda game, times, _before_reading: (game.public_id, game.version, game.ended_at, times),
    size=lambda drawn: len(drawn[0]) + 2 * len(drawn[1].cells),
)
def _timeline_and_picture(
    game: Game, times: tuple[int, int, int], before_reading: Callable[[Game], None]
) -> tuple[SafeString, Picture]:
    ended_ms, mines_ms, at_ms = times
    before_reading(game)
    timeline = timeline_of(game, ended_ms, mines_ms)
    return json_script(timeline), picture_at(game, timeline, at_ms)


@drawn_once(
    _MAX_CACHED_CHARACTERS,
    lambda picture, board: (picture, board.width),
    size=lambda rows: sum(map(len, rows)),
)
def drawn_on(picture: Picture, board: Board) -> list[SafeString]:
    """The rows of a board that is only watched."""
    return board_rows("still", board.grid, picture.cells, signatures(*picture))
