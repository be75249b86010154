"""What a client must be told to bring its game up to date, and that as JSON.

A `Change` is the same whether it answers a move or is news of someone else's, and whether it
travels over HTTP or the socket. `patches.py` draws it as HTML.
"""

import re
from collections.abc import Iterable
from enum import Enum, auto
from operator import attrgetter
from typing import Any, NamedTuple

from games import access
from games.drawing.cells import STATES
from games.engine.position import COVERED
from games.models import Game, Status
from games.selectors.games import shown_cells
from games.selectors.stamps import Stamp
from games.services.play import MoveResult
from games.services.step import Step

# What can change during play, and shows in the panels beside the board.
PANEL_FIELDS = (
    *("user_id", "guest_key", "name", "origin", "challenge_id", "first_attempt", "start_cell"),
    *("board_kind", "shows_risks", "daily_entry", "scouted_at", "moderation"),
)

_panel_values = attrgetter(*PANEL_FIELDS, "hinted")  # a move can set that one too
_NOT_ZERO = re.compile(rb"[^\0]")


class Scope(Enum):
    """How much of the game's page has changed."""

    CELLS = auto()  # and the counters. Drawing these uses no database, so the event loop may do it
    STANDING = auto()  # also the line that says whether the game is ranked
    PANELS = auto()  # also everything beside the board
    NEW_GAME = auto()  # also the controls, which name their game


class Change(NamedTuple):
    game: Game
    known_cells: str | None = None  # as the client has them. None if it needs every cell
    scope: Scope = Scope.PANELS
    step: Step | None = None  # the client's own moves, if this answers them

    def cells_to_send(self) -> tuple[str, Iterable[int]]:
        """The board as it may be shown, and the indexes of the cells that the client lacks."""
        game, known_cells, _scope, step = self
        if not access.shows_cells(game):
            return "", ()
        cells = shown_cells(game) if game.has_ended else game.cells
        if known_cells is None:
            return cells, range(len(cells))
        if step and not game.has_ended and known_cells == step.before.cells:
            return cells, step.changed
        return cells, _differences(known_cells, cells)


def change_between(known: Game | None, game: Game, step: Step | None = None) -> Change:
    """For a client that has the game as `known`, or None if there is no telling what it has."""
    if known is None or not access.shows_cells(known):
        return Change(game, None, Scope.PANELS, step)
    return Change(game, known.cells, _scope(known, game), step)


def answer_to_moves(result: MoveResult, seen_version: int | None) -> Change:
    is_current = seen_version in (None, result.before.version)
    return change_between(result.before if is_current else None, result.game, result.step)


def new_game_change(game: Game, step: Step | None = None) -> Change:
    return Change(game, COVERED * game.board.grid.area, Scope.NEW_GAME, step)


def _scope(known: Game, game: Game) -> Scope:
    if game.has_ended or known.has_ended or not access.shows_cells(game):
        return Scope.PANELS
    if _panel_values(known) != _panel_values(game):
        return Scope.PANELS
    # Many games get a timed opening at one moment, and it changes no game's standing.
    is_timed_opening = known.awaits_opening and game.status == Status.PLAYING
    has_same_standing = (
        (known.status == game.status or is_timed_opening)
        and known.hits == game.hits
        and known.interrupted == game.interrupted
        and known.needs_only_marks == game.needs_only_marks
    )
    return Scope.CELLS if has_same_standing else Scope.STANDING


def _differences(before: str, after: str) -> list[int]:
    """An exclusive or of the two as numbers leaves a zero byte wherever they agree."""
    differing = int.from_bytes(before.encode()) ^ int.from_bytes(after.encode())
    return [found.start() for found in _NOT_ZERO.finditer(differing.to_bytes(len(after)))]


def as_json(change: Change) -> dict[str, Any]:
    game, step, board = change.game, change.step, change.game.board
    cells, indexes = change.cells_to_send()
    width = board.width
    answer = {
        "game": game.public_id,
        "status": game.status,
        "version": game.version,
        "stamp": str(Stamp.of(game)),
        "ms": game.current_clock.elapsed_ms,
        "health": game.health,
        "left": game.mines_left,
        "ack": step.acknowledged if step else None,
        "cells": [[i % width + 1, i // width + 1, STATES[cells[i]].name] for i in sorted(indexes)],
    }
    if change.scope is Scope.NEW_GAME:
        answer |= {"width": width, "height": board.height, "mines": board.mine_count}
        answer["ack"] = answer["ack"] or 0
    return answer
