"""The move path: every move is stored, exactly once, before it is acknowledged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import SystemRandom

from django.db import transaction
from django.utils import timezone

from games.engine import moves as engine
from games.engine.laying import Start
from games.engine.layout import Layout
from games.engine.minefield import Minefield
from games.formats.errors import FormatError
from games.formats.moves import read_moves
from games.models import Board, Game, Move, Status
from games.players import Player
from games.services.locking import locked_game
from games.services.results import end_game
from games.services.rows import store_moves
from games.services.solver_calls import spend_solver_call
from games.solver.errors import NoBoardError
from games.solver.generation import lay
from minesweeper_site.common.refusals import ConflictError, RefusedError

MAX_MOVES_IN_A_GAME = 50_000
REMEMBERED_TABS = 32


@dataclass(frozen=True, slots=True)
class Batch:
    """Moves as sent. A tab numbers its own, so that a batch sent twice is applied once."""

    text: str
    tab: str = ""
    first_number: int = 1
    ages_ms: Sequence[int] = ()  # how long before sending each move was made


@dataclass(slots=True)
class Played:
    """What a batch did."""

    game: Game
    version_before: int
    acknowledged: int = 0  # the number of the tab's last move that needs no resending
    changed: set[int] = field(default_factory=set)
    revealed: int = 0
    hits: int = 0
    standing_changed: bool = False  # what the page says about ranking may be out of date


class NoGuessRefusedError(ConflictError):
    """No such board could be laid; the game is untouched and can take an ordinary one."""


class _MinesNeededError(Exception):
    def __init__(self, board: Board, first: int) -> None:
        self.board, self.first = board, first


def make_moves(player: Player, public_id: str, batch: Batch) -> Played:
    layouts: dict[tuple[str, int], Layout] = {}
    while True:
        try:
            with transaction.atomic():
                return _apply_batch(locked_game(player, public_id), batch, layouts)
        except _MinesNeededError as need:
            # Laying can take the solver a while, so let go of the lock and then start again.
            layouts[need.board.start, need.first] = _lay(player, need.board, need.first)


def _lay(player: Player, board: Board, first: int) -> Layout:
    if board.start == Start.NO_GUESS:
        spend_solver_call(player, board)
    try:
        return lay(board.grid, board.mine_count, first, Start(board.start), SystemRandom())
    except NoBoardError:
        raise NoGuessRefusedError(
            "No board that needs no guess was found from that cell: the mines are too dense. "
            "Try another cell, or play an ordinary board."
        ) from None


def _apply_batch(game: Game, batch: Batch, layouts: dict[tuple[str, int], Layout]) -> Played:
    board = game.board
    try:
        moves = read_moves(batch.text, board.grid)
    except FormatError as error:
        raise RefusedError(str(error)) from None
    last_number = batch.first_number + len(moves) - 1
    already_applied = max(dict(game.tabs).get(batch.tab, 0) - batch.first_number + 1, 0)
    if already_applied >= len(moves):
        return Played(game, game.version, last_number)
    require_in_play(game)
    if batch.tab:
        others = [entry for entry in game.tabs if entry[0] != batch.tab]
        game.tabs = [*others, [batch.tab, last_number]][-REMEMBERED_TABS:]

    def lay_around(first: int) -> Layout:
        layout = layouts.get((board.start, first))
        if layout is None:
            raise _MinesNeededError(board, first)
        board.bitmap, board.start_cell = layout.pack(), first
        board.save(update_fields=["bitmap", "start_cell"])
        return layout

    played = apply_moves(game, moves[already_applied:], batch.ages_ms[already_applied:], lay_around)
    played.acknowledged = last_number
    return played


def require_in_play(game: Game) -> None:
    if game.has_ended:
        raise ConflictError("This game has ended. Start over, or start a new game.")
    if game.status == Status.PAUSED:
        raise ConflictError("This game is paused. Choose Play to go on.")


def apply_moves(
    game: Game,
    moves: Sequence[engine.Move],
    ages_ms: Sequence[int] = (),
    lay_around: Callable[[int], Layout] | None = None,
) -> Played:
    """Play moves on a locked game, store them, and end the game if they do."""
    if game.move_count + len(moves) > MAX_MOVES_IN_A_GAME:
        raise RefusedError(f"A game holds at most {MAX_MOVES_IN_A_GAME:,} moves.")
    board, now = game.board, timezone.now()
    mines = lay_around if board.bitmap is None and lay_around else board.secret_layout()
    minefield = Minefield(board.grid, board.mine_count, game.engine_rules, mines, game.cells)
    played = Played(game, game.version)
    standing_before = (game.status, game.hits, game.interrupted)
    clock = game.clock.at(now)
    rows = []
    for place, move in enumerate(moves):
        changed = minefield.apply(move)
        played.changed.update(changed)
        if game.first_cell is None and minefield.started:
            game.first_cell, game.status, clock = changed[0], Status.PLAYING, clock.started(now)
        age = ages_ms[place] if place < len(ages_ms) else 0
        # Whatever the client claims, a move lies between the batch before and its own arrival.
        played_ms = max(clock.elapsed_ms - age, game.elapsed_ms)
        rows.append(move_row(game, move, clock.elapsed_ms, played_ms))
        if minefield.ended:
            break
    played.revealed, played.hits = minefield.revealed - game.revealed, minefield.hits - game.hits
    take_state(game, minefield)
    game.clicks += len(rows)
    game.clock = clock
    game.version += 1
    game.updated_at = now
    store_moves(game, rows)
    if minefield.ended:
        end_game(game, Status.WON if minefield.won else Status.LOST)
    played.standing_changed = standing_before != (game.status, game.hits, game.interrupted)
    return played


def move_row(game: Game, move: engine.Move, received_ms: int, played_ms: int) -> Move:
    """The game's next move, unsaved."""
    game.move_count += 1
    return Move(
        game_id=game.pk,
        number=game.move_count,
        x=move.point.x,
        y=move.point.y,
        action=move.action.value,
        received_ms=received_ms,
        played_ms=played_ms,
    )


def take_state(game: Game, minefield: Minefield) -> None:
    game.cells = minefield.cells
    game.revealed, game.marks, game.hits = minefield.revealed, minefield.marks, minefield.hits
