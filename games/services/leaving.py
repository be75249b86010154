"""Leaving a game for another: the next one, the same mines again, or none."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from games import access
from games.engine.moves import Action
from games.engine.position import COVERED
from games.models import Game, Size, Status
from games.modes import mode_of
from games.players import Player
from games.services import saves
from games.services.bulk import one_part
from games.services.locking import adding_for, changing_game, locked_game, save_change
from games.services.play import add_moves
from games.services.results import end_game
from games.services.starting import on_new_mines, on_same_mines
from games.services.step import MoveRow
from minesweeper_site.common import limits
from minesweeper_site.common.refusals import NotFoundError


def next_game(player: Player, public_id: str, *, even_deleted: bool = False) -> Game:
    """Another game on the same terms, or this one again if nothing of its mines has been seen."""
    limits.NEW_GAMES.spend(player.client)
    with adding_for(player) as player:
        game = locked_game(player, public_id, even_deleted=even_deleted)
        mode, board = mode_of(game), game.board
        if not (game.has_ended or game.is_deleted or mode.is_kept_after_next_game):
            if game.has_started:
                _give_up(game, mode.now)
            else:
                _wipe(player, game)
                game.hinted = game.shows_risks = False  # with no numbers, they told nothing
                save_change(game, mode.now)
                if game.first_attempt:
                    return game
        size = board.size if game.size == Size.IMPORTED else game.size
        return on_new_mines(
            player, size, board, mode.now, rules=game.rules, health=game.full_health
        )


def start_over(player: Player, public_id: str, now: datetime | None = None) -> Game:
    limits.NEW_GAMES.spend(player.client)
    with adding_for(player) as player, changing_game(player, public_id, now) as game:
        mode = mode_of(game, now)
        access.require_start_over(mode)
        if not game.has_started:
            _wipe(player, game)
            return game
        if not game.has_ended:
            end_game(game, Status.GIVEN_UP, now)
        again = mode.after_start_over()
        # The second request of a double click finds the game that the first one made.
        untouched = game.board.games.unfinished().filter(
            player.games, again.games(), start_cell=game.first_cell, version=0, move_count=0
        )
        return untouched.first() or on_same_mines(player, again, game, mode.now)


def give_up_games(player: Player, public_ids: Sequence[str]) -> int:
    """Returns how many it took off the list. One with no reveal has no result, so it is deleted."""
    count = 0
    for public_id in public_ids:
        with suppress(NotFoundError):  # another tab may have deleted it
            count += _give_up_or_delete(player, public_id)
    return count


def _give_up_or_delete(player: Player, public_id: str) -> bool:
    with one_part():
        game = locked_game(player, public_id)
        access.require_unshared(game)
        if game.has_ended:
            return False
        if game.has_started:
            _give_up(game, None)
            return True
    saves.delete(player, public_id)
    return True


def _give_up(game: Game, now: datetime | None) -> None:
    end_game(game, Status.GIVEN_UP, now)
    save_change(game, now)


def _wipe(player: Player, game: Game) -> None:
    """Clear a game that has no reveal, by moves, so that its stored moves still give its cells."""
    grid, version = game.board.grid, game.version + 1
    notes = [index for index, cell in enumerate(game.cells) if cell != COVERED]
    limits.BATCHED_MOVES.spend(player.client, len(notes))
    # Plain numbers, because there can be 10,000 of these, and the game is locked.
    clear, width = Action.CLEAR.value, grid.width
    rows = [
        MoveRow(number, index % width + 1, index // width + 1, clear, 0, 0, version)
        for number, index in enumerate(notes, game.move_count + 1)
    ]
    add_moves(game.pk, rows)
    game.move_count += len(rows)
    game.cells, game.status = COVERED * grid.area, Status.READY
    game.clicks, game.click_counts, game.marks, game.ever_marked = 0, [], 0, False
