"""The ways in which a game begins."""

from datetime import datetime
from itertools import islice
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games import access
from games.engine.grid import Grid
from games.engine.laying import Logic, Start
from games.engine.moves import Action, Move
from games.engine.position import COVERED
from games.engine.replay import Clicks, Replay
from games.engine.rules import Rules
from games.formats.boards import BoardFile
from games.models import Board, BoardKind, Game, Size, Status
from games.models.ids import derived_id
from games.modes import Imported, Mode, New, Practice
from games.players import Player
from games.selectors.games import own_game
from games.selectors.lookup import find_game
from games.selectors.moves import moves_of
from games.services.bulk import ROWS_AT_A_TIME, one_part
from games.services.locking import adding_for, changing_game
from games.services.play import MoveResult, add_moves, store_results
from games.services.reading import charge_for_reading
from games.services.step import Batch, MoveRow, PlayState, Setup, Step, take_step
from minesweeper_site.common import limits, prepared
from minesweeper_site.common.refusals import ConflictError, RefusedError

# A large game takes more disk, so the limit on new games counts it again for every 1,000 cells.
CELLS_PER_EXTRA_GAME = 1000


def create_game(
    player: Player, mode: type[Mode], board: Board, now: datetime, **terms: Any
) -> Game:
    game = prepared.create(unsaved_game(player, mode, board, now, **terms))
    limits.NEW_GAMES.add_cost(player.client, board.grid.area // CELLS_PER_EXTRA_GAME)
    return game


def unsaved_game(
    player: Player,
    mode: type[Mode],
    board: Board,
    now: datetime,
    *,
    rules: str,
    health: int,
    **terms: Any,
) -> Game:
    return Game(
        **player.ownership,
        origin=mode.origin,
        board=board,
        board_kind=_kind_of(board, mode),
        rules=rules,
        full_health=Rules.named(rules, health).health,
        cells=COVERED * board.grid.area,
        created_at=now,
        updated_at=now,
        **terms,
    )


def _kind_of(board: Board, mode: type[Mode]) -> BoardKind:
    kind = BoardKind.of(board.start)
    return BoardKind.ORDINARY if kind is BoardKind.FAIR and not mode.may_move_mines else kind


def open_at(game: Game, cell: int) -> None:
    """Make a new game's first reveal for the player, which starts the clock."""
    step = opening_step(game, cell, game.created_at)
    step.after.put_on(game)
    store_results([MoveResult(game, step, game)], game.created_at)


def opening_step(game: Game, cell: int, now: datetime) -> Step:
    batch = Batch(str(Move(game.board.grid.point(cell), Action.REVEAL)))
    step = take_step(Setup.of(game), PlayState.of(game), batch, now)
    assert isinstance(step, Step), "the mines are laid"
    return step


def new_game(
    player: Player,
    size: str,
    grid: Grid,
    mine_count: int,
    *,
    start: str,
    rules: str,
    health: int,
    logic: str = Logic.ANY,
    now: datetime | None = None,
    key: str = "",
) -> Game:
    """A player who asks again with the same `key`, having had no answer, gets the same game."""
    limits.NEW_GAMES.spend(player.client)
    with adding_for(player) as owner:
        terms: dict[str, Any] = {"rules": rules, "health": health}
        if key:
            terms["public_id"] = derived_id(f"{owner.key} {key}")
            if find_game(terms["public_id"]):
                return own_game(owner, terms["public_id"])
        board = Board(
            width=grid.width, height=grid.height, mine_count=mine_count, start=start, logic=logic
        )
        return on_new_mines(owner, size, board, now or timezone.now(), **terms)


def on_new_mines(player: Player, size: str, like: Board, now: datetime, **terms: Any) -> Game:
    """A game on a board with the shape, start and level of `like`, whose mines are not laid yet."""
    board = Board(
        width=like.width,
        height=like.height,
        mine_count=like.mine_count,
        start=like.start or Start.OPENING,
        logic=like.logic,
        created_at=now,
    )
    return create_game(player, New, prepared.create(board), now, size=size, **terms)


def import_game(player: Player, file: BoardFile, *, rules: str, health: int) -> Game:
    terms = {"size": Size.IMPORTED, "start_cell": file.start, "rules": rules, "health": health}
    with adding_for(player) as owner:
        return create_game(owner, Imported, create_board(file), timezone.now(), **terms)


def create_board(file: BoardFile) -> Board:
    layout = file.layout
    board = Board(
        width=layout.grid.width,
        height=layout.grid.height,
        mine_count=layout.mine_count,
        bitmap=layout.pack(),
        start_cell=file.start,
    )
    return prepared.create(board)


def accept_ordinary_board(player: Player, public_id: str) -> Game:
    """Turn a no-guess game whose mines could not be laid into one with an ordinary opening."""
    with changing_game(player, public_id) as game:
        if game.board_kind != BoardKind.NO_GUESS or game.board.bitmap is not None:
            raise ConflictError(_("Only a no-guess game can change its board, before it begins."))
        if game.size == Size.EVIL:
            raise ConflictError(_("Evil boards are always no-guess."))
        game.board_kind = BoardKind.ORDINARY
        game.board.start, game.board.logic = Start.OPENING, Logic.ANY
        game.board.save(update_fields=["start", "logic"])
    return game


def on_same_mines(
    player: Player, mode: type[Mode], earlier: Game, now: datetime, **terms: Any
) -> Game:
    return create_game(
        player,
        mode,
        earlier.board,
        now,
        rules=earlier.rules,
        health=earlier.full_health,
        size=earlier.size,
        first_attempt=False,
        start_cell=earlier.first_cell,
        **terms,
    )


def practise_from(player: Player, public_id: str, move_count: int) -> Game:
    """A game that counts for nothing, as an ended one stood after its first `move_count` moves."""
    earlier = own_game(player, public_id)
    layout = access.require_layout(earlier)
    charge_for_reading(player, earlier)
    moves = moves_of(earlier)
    played, taken_back = list(islice(moves, move_count)), next(moves, None)
    replay = Replay(layout, earlier.engine_rules, (each.move for each in played))
    field, rows, clicks, ever_marked = replay.field, [], Clicks(), False
    for (number, move, changes, _hit), stored in zip(replay, played, strict=False):
        clicks = clicks.after(move, changes)
        ever_marked = ever_marked or field.marks > 0
        rows.append(MoveRow.of(number, move, 0, stored.received_ms, stored.played_ms))
    if move_count > earlier.move_count or field.ended:
        raise RefusedError(_("Choose a move before the end of the game."))
    # The second request of a double tap finds the game that the first one made.
    untouched = earlier.board.games.unfinished().filter(player.games, Practice.games(), version=0)
    if same := untouched.filter(cells=field.cells, move_count=len(rows)).first():
        return same
    limits.NEW_GAMES.spend(player.client)
    limits.BATCHED_MOVES.spend(player.client, len(rows))
    # It passes for deleted until all its moves are in, so nobody ever sees a part of it.
    with adding_for(player) as owner:
        game = on_same_mines(owner, Practice, earlier, timezone.now(), is_deleted=True)
    for start in range(0, len(rows), ROWS_AT_A_TIME):
        with one_part():
            add_moves(game.pk, rows[start : start + ROWS_AT_A_TIME])
    state: dict[str, Any] = {"cells": field.cells, "move_count": len(rows), "clicks": len(rows)}
    state |= {"revealed": field.revealed, "marks": field.marks, "hits": field.hits}
    state |= {"click_counts": clicks, "ever_marked": ever_marked}
    if field.started:
        state |= {"status": Status.PLAYING, "first_cell": earlier.first_cell}
        state |= {"elapsed_ms": rows[-1].received_ms, "running_since": timezone.now()}
    if field.started and taken_back:
        state["start_cell"] = layout.grid.index(taken_back.move.point)
    with transaction.atomic():
        Game.objects.filter(pk=game.pk).update(is_deleted=False, **state)
    game.refresh_from_db()
    return game
