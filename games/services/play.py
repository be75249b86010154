"""The move path: a pure step and then one store. A move is stored, once, before it is answered."""

from datetime import datetime
from random import SystemRandom

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games.engine.laying import Start
from games.models import Board, Game
from games.players import Player
from games.services import statements
from games.services.locking import locked_game
from games.services.results import end_game
from games.services.solver_calls import spend_solver_call
from games.services.step import Batch, FreshMines, MinesNeeded, PlayState, Setup, Step, take_step
from games.solver.errors import NoBoardError
from games.solver.generation import lay
from minesweeper_site.common.refusals import ConflictError


class NoGuessRefusedError(ConflictError):
    """No such board could be laid; the game is untouched and can take an ordinary one."""


class StaleStepError(Exception):
    """The game changed after the step was worked out. Read it again, and take a new step."""


def make_moves(
    player: Player, public_id: str, batch: Batch, now: datetime | None = None
) -> tuple[Game, Step]:
    mines = None
    while True:
        with transaction.atomic():
            game = locked_game(player, public_id)
            step = take_step(
                Setup.of(game), PlayState.of(game), batch, now or timezone.now(), mines
            )
            if isinstance(step, Step):
                store_step(game, step, now)
                return game, step
        # Laying can take the solver a while, so it waits until the lock is let go.
        mines = _lay(player, game.board, step)


def store_step(game: Game, step: Step, now: datetime | None = None) -> None:
    """Write all that a step did, in the caller's transaction, and bring `game` up to date.

    The game need not be locked: every change to it raises its version, which is checked here.
    """
    if not step.rows:
        return
    if not statements.save_step(game.pk, step):
        raise StaleStepError
    for name, value in zip(PlayState._fields, step.after, strict=True):
        setattr(game, name, value)
    if mines := step.fresh_mines:
        game.board.bitmap, game.board.start_cell = mines.layout.pack(), mines.laid_for.first_cell
        game.board.save(update_fields=["bitmap", "start_cell"])
    if step.ending:
        end_game(game, step.ending, now)


def _lay(player: Player, board: Board, needed: MinesNeeded) -> FreshMines:
    start = Start(needed.start)
    if start is Start.NO_GUESS:
        spend_solver_call(player, board)
    try:
        layout = lay(board.grid, board.mine_count, needed.first_cell, start, SystemRandom())
    except NoBoardError:
        raise NoGuessRefusedError(
            _(
                "No board that needs no guess was found from that cell: the mines are too dense. "
                "Try another cell, or play an ordinary board."
            )
        ) from None
    return FreshMines(needed, layout)
