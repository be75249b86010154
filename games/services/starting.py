"""The ways in which a game begins."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from games.engine import moves as engine
from games.engine.grid import Grid
from games.engine.laying import Start
from games.engine.minefield import Minefield
from games.engine.position import COVERED, MARKED, QUESTION
from games.engine.rules import Rules
from games.formats.boards import BoardFile
from games.models import Board, Game, Move, Origin, Size, Status
from games.players import Player
from games.selectors.games import layout_to_show, own_game
from games.services.locking import changing_game
from games.services.play import apply_moves, move_row, take_state
from games.services.results import end_game
from minesweeper_site.common import limits
from minesweeper_site.common.refusals import ConflictError, ForbiddenError, RefusedError

_UNDOING = {MARKED: engine.Action.MARK, QUESTION: engine.Action.QUESTION}


def create_game(player: Player, board: Board, rules: str, health: int, **terms: Any) -> Game:
    now = timezone.now()
    return Game.objects.create(
        **player.ownership,
        board=board,
        no_guess=board.start == Start.NO_GUESS,
        rules=rules,
        full_health=Rules.named(rules, health).health,
        cells=COVERED * board.grid.area,
        created_at=now,
        updated_at=now,
        **terms,
    )


def open_at(game: Game, cell: int) -> None:
    """Make the first reveal for the player, which starts the clock."""
    apply_moves(game, [engine.Move(game.board.grid.point(cell), engine.Action.REVEAL)])


def new_game(
    player: Player, size: str, grid: Grid, mine_count: int, *, start: str, rules: str, health: int
) -> Game:
    limits.NEW_GAMES.spend(player.client)
    with transaction.atomic():
        board = Board.objects.create(
            width=grid.width,
            height=grid.height,
            mine_count=mine_count,
            start=start,
            created_at=timezone.now(),
        )
        return create_game(player, board, rules, health, size=size)


@transaction.atomic
def import_game(player: Player, file: BoardFile, *, rules: str, health: int) -> Game:
    layout = file.layout
    board = Board.objects.create(
        width=layout.grid.width,
        height=layout.grid.height,
        mine_count=layout.mine_count,
        bitmap=layout.pack(),
        start_cell=file.start,
    )
    terms = {"size": Size.IMPORTED, "origin": Origin.IMPORT, "start_cell": file.start}
    return create_game(player, board, rules, health, **terms)


def accept_ordinary_board(player: Player, public_id: str) -> Game:
    """Turn a no-guess game whose mines could not be laid into one with an ordinary opening."""
    with changing_game(player, public_id) as game:
        if not game.no_guess or game.board.bitmap is not None:
            raise ConflictError("Only a no-guess game can change its board, before it begins.")
        game.no_guess, game.board.start = False, Start.OPENING
        game.board.save(update_fields=["start"])
    return game


def start_over(player: Player, public_id: str) -> Game:
    limits.NEW_GAMES.spend(player.client)
    with changing_game(player, public_id) as game:
        if game.board.is_live_daily:
            raise ForbiddenError("Today's board cannot be started over until the day ends (UTC).")
        if not game.has_started:
            _clear_notes(game)
            return game
        if not game.has_ended:
            end_game(game, Status.GIVEN_UP)
        return _on_same_mines(player, game, Origin.RETRY)


def _clear_notes(game: Game) -> None:
    """By moves that undo them, so that the stored moves still replay to the stored cells."""
    grid = game.board.grid
    Move.objects.bulk_create(
        move_row(game, engine.Move(grid.point(index), _UNDOING[cell]), 0, 0)
        for index, cell in enumerate(game.cells)
        if cell in _UNDOING
    )
    game.cells, game.marks, game.status = COVERED * grid.area, 0, Status.READY


def _on_same_mines(player: Player, earlier: Game, origin: Origin) -> Game:
    terms = {"size": earlier.size, "first_attempt": False, "start_cell": earlier.first_cell}
    return create_game(
        player, earlier.board, earlier.rules, earlier.full_health, origin=origin, **terms
    )


def practise_from(player: Player, public_id: str, move_count: int) -> Game:
    """A game that counts for nothing, as an ended one stood after its first `move_count` moves."""
    earlier = own_game(player, public_id)
    minefield = Minefield.on(layout_to_show(earlier), earlier.engine_rules)
    moves = list(earlier.moves.all()[:move_count])
    for move in moves:
        minefield.apply(move.engine_move)
    if move_count > earlier.move_count or minefield.ended:
        raise RefusedError("Choose a move before the end of the game.")
    limits.NEW_GAMES.spend(player.client)
    with transaction.atomic():
        game = _on_same_mines(player, earlier, Origin.PRACTICE)
        Move.objects.bulk_create(
            move_row(game, move.engine_move, move.received_ms, move.played_ms) for move in moves
        )
        take_state(game, minefield)
        game.clicks = len(moves)
        if minefield.started:
            game.status, game.first_cell = Status.PLAYING, earlier.first_cell
            game.elapsed_ms, game.running_since = moves[-1].received_ms, timezone.now()
        game.save()
    return game
