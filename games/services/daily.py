"""One no-guess medium board for everyone, each UTC day."""

from datetime import date
from random import SystemRandom

from django.db import transaction
from django.utils import timezone

from games.engine.grid import Point
from games.engine.laying import Start
from games.engine.rules import DEFAULT_HEALTH, RuleSet
from games.engine.sizes import PRESETS
from games.models import Board, Game, Origin, Size
from games.players import Player
from games.selectors.daily import require_playable_day
from games.services.starting import create_game, open_at
from games.solver.generation import lay_no_guess
from minesweeper_site.common import limits
from minesweeper_site.common.refusals import ConflictError


def daily_board(day: date) -> Board:
    """Laid on first demand. If requests race, the unique day makes all keep the same one."""
    if board := Board.objects.filter(day=day).first():
        return board
    grid, mine_count, _ = PRESETS[Size.MEDIUM]
    random = SystemRandom()
    first = grid.index(Point(random.randint(4, grid.width - 3), random.randint(4, grid.height - 3)))
    fields = {
        "width": grid.width,
        "height": grid.height,
        "mine_count": mine_count,
        "start": Start.NO_GUESS,
        "bitmap": lay_no_guess(grid, mine_count, first, random).pack(),
        "start_cell": first,
        "created_at": timezone.now(),
    }
    return Board.objects.get_or_create(day=day, defaults=fields)[0]


def start_daily(player: Player, day: date) -> Game:
    """Begin a day's board, or return to the player's one attempt at today's."""
    require_playable_day(day)
    limits.NEW_GAMES.spend(player.client)
    board_id = daily_board(day).pk
    with transaction.atomic():
        board = Board.objects.select_for_update(no_key=True).get(pk=board_id)
        attempts = list(board.games.filter(player.games).order_by("pk"))
        for earlier in attempts:
            is_open = earlier.origin == Origin.DAILY and not earlier.has_ended
            if not earlier.is_deleted and (board.is_live_daily or is_open):
                return earlier
        if attempts and board.is_live_daily:
            raise ConflictError("You have had your attempt at today's board. Come back tomorrow.")
        game = create_game(
            player,
            board,
            RuleSet.HEALTH,
            DEFAULT_HEALTH,
            size=Size.MEDIUM,
            origin=Origin.DAILY,
            first_attempt=not attempts,
            daily_entry=player.user_id is not None and day == timezone.now().date(),
        )
        assert board.start_cell is not None
        open_at(game, board.start_cell)
    return game
