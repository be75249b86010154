"""The move path: a pure step and then one store. A move is stored, once, before it is answered."""

import logging
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games import access
from games.engine.laying import Start
from games.models import Board, Game, Status
from games.modes import mode_of
from games.players import Player
from games.selectors.changes import outdated
from games.selectors.moves import moves_of
from games.services import statements
from games.services.locking import locked_game
from games.services.results import end_game
from games.services.solver_calls import lay_for, solve_for_the_site
from games.services.step import Batch, FreshMines, MinesNeeded, PlayState, Setup, Step, take_step
from games.solver.errors import NoBoardError
from games.solver.luck import luck_of
from minesweeper_site.common import limits
from minesweeper_site.common.refusals import ConflictError

logger = logging.getLogger(__name__)


class NoGuessRefusedError(ConflictError):
    """No such board could be laid; the game is untouched and can take an ordinary one."""

    event = "offer-ordinary"


class StaleStepError(Exception):
    """The game changed after the step was worked out. Read it again, and take a new step."""


class _DueError(Exception):
    """The game's kind has something to do first, for which the game's lock must be let go."""

    def __init__(self, game: Game) -> None:
        self.game = game


class _JudgedLuck(NamedTuple):
    version: int  # of the game before its winning moves
    won_at: datetime
    is_implausible: bool


def make_moves(
    player: Player, public_id: str, batch: Batch, now: datetime | None = None
) -> tuple[Game, Step]:
    try:
        return _make_moves(player, public_id, batch, now)
    except _DueError as due:
        mode_of(due.game).catch_up()
    return _make_moves(player, public_id, batch, now, has_caught_up=True)


def _make_moves(
    player: Player, public_id: str, batch: Batch, now: datetime | None, has_caught_up: bool = False
) -> tuple[Game, Step]:
    mines, luck = None, None
    while True:
        with transaction.atomic():
            game = locked_game(player, public_id)
            if luck and luck.version != game.version:
                luck = None
            # The time that the solver took over a win is not added to the player's.
            moment = luck.won_at if luck else now or timezone.now()
            if mode_of(game, moment).is_due and not has_caught_up:
                raise _DueError(game)
            signed = batch.sent_by(player, game)
            step = take_step(Setup.of(game), PlayState.of(game), signed, moment, mines)
            if isinstance(step, Step) and step.rows:
                access.require_moves(mode_of(game, moment))
            if isinstance(step, Step) and (luck or not _is_timed_win(game, step)):
                limits.BATCHED_MOVES.spend(player.client, len(step.rows))
                game.too_lucky |= luck is not None and luck.is_implausible
                store_step(game, step, now)
                return game, step
        # The solver can take a while, so it waits until the lock is let go.
        if isinstance(step, MinesNeeded):
            mines = _lay(player, game.board, step)
        else:
            luck = _JudgedLuck(game.version, moment, _is_too_lucky(game, step))


def _is_timed_win(game: Game, step: Step) -> bool:
    return step.ending == Status.WON and mode_of(game_after(game, step)).is_timed


def _is_too_lucky(game: Game, step: Step) -> bool:
    layout = step.fresh_mines.layout if step.fresh_mines else game.board.secret_layout()
    moves = [each.move for each in moves_of(game)] + [row.move for row in step.rows]
    return solve_for_the_site(luck_of, layout, game.engine_rules, moves).is_implausible


def routine_step(
    player: Player, game: Game, setup: Setup, batch: Batch, now: datetime
) -> Step | None:
    """A step for `store_together`, from a copy of the game that may be stale. It uses no database.

    None where there is more to do than to store the moves, and for any refusal, which a stale
    copy must not decide. `make_moves` then sees to it.
    """
    mode = mode_of(game, now)
    if not access.may_play(player, game) or mode.why_no_moves or mode.is_due:
        return None
    try:
        step = take_step(setup, PlayState.of(game), batch.sent_by(player, game), now)
    except Exception:  # `make_moves` meets it again, where it concerns this game alone
        return None
    if not isinstance(step, Step) or not step.rows or step.ending or step.changes_standing:
        return None
    return step if limits.BATCHED_MOVES.add(player.client, len(step.rows)) else None


def game_after(game: Game, step: Step) -> Game:
    """A copy of the game with the step's state. `copy.copy` would cost as much as the step."""
    after = Game.__new__(Game)
    after.__dict__.update(game.__dict__)
    step.after.put_on(after)
    return after


def store_together(steps: Mapping[int, Step]) -> set[int]:
    """Commit routine steps, by their games' ids, in one transaction. Returns the ids that it took.

    A game that has moved on is left out. After a fault all are, so that each can be tried alone.
    """
    try:
        if not _commit_all(steps):
            stale = outdated({pk: step.before.version for pk, step in steps.items()})
            steps = {pk: step for pk, step in steps.items() if pk not in stale}
            if not (steps and _commit_all(steps)):
                return set()
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        logger.exception("Moves could not be stored together")
        return set()
    return set(steps)


def _commit_all(steps: Mapping[int, Step]) -> bool:
    rows = statements.StepRows.of(steps)  # before the lock is taken
    with transaction.atomic():
        is_saved = statements.save_steps(rows)
        transaction.set_rollback(not is_saved)
    return is_saved


def store_step(game: Game, step: Step, now: datetime | None = None) -> None:
    """Write all that a step did, in the caller's transaction, and bring `game` up to date.

    The game need not be locked: every change to it raises its version, which is checked here.
    """
    if not step.rows:
        return
    if not statements.save_steps(statements.StepRows.of({game.pk: step})):
        raise StaleStepError
    step.after.put_on(game)
    if mines := step.fresh_mines:
        game.board.bitmap, game.board.start_cell = mines.layout.pack(), mines.laid_for.first_cell
        game.board.save(update_fields=["bitmap", "start_cell"])
    if step.ending:
        end_game(game, step.ending, now)


def _lay(player: Player, board: Board, needed: MinesNeeded) -> FreshMines:
    try:
        layout = lay_for(
            player, board.grid, board.mine_count, needed.first_cell, Start(needed.start)
        )
    except NoBoardError:
        raise NoGuessRefusedError(
            _(
                "No board that needs no guess was found from that cell: the mines are too dense. "
                "Try another cell, or play an ordinary board."
            )
        ) from None
    return FreshMines(needed, layout)
