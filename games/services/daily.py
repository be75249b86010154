"""One no-guess medium board for everyone, each day."""

from datetime import date, datetime
from random import SystemRandom

from django.utils import timezone
from django.utils.translation import gettext as _

from games.days import day_of
from games.engine.grid import Point
from games.engine.laying import Start
from games.engine.rules import DEFAULT_HEALTH, RuleSet
from games.engine.sizes import PRESETS
from games.models import Board, Game, Size
from games.modes import Daily
from games.players import Player
from games.selectors.daily import first_attempt_on, require_playable_day, unfinished_attempt_on
from games.services.locking import adding_for
from games.services.solver_calls import solve
from games.services.starting import create_game, open_at
from games.solver.generation import lay_no_guess
from minesweeper_site.common import limits
from minesweeper_site.common.refusals import ConflictError


def daily_board(player: Player, day: date, now: datetime) -> Board:
    """Get or create a day's board. If requests race, the unique `day` makes them agree on one."""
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
        "bitmap": solve(player, grid, lay_no_guess, grid, mine_count, first, random).pack(),
        "start_cell": first,
        "created_at": now,
    }
    return Board.objects.get_or_create(day=day, defaults=fields)[0]


def start_daily(player: Player, day: date, now: datetime | None = None) -> Game:
    """Begin a day's board, or return to the attempt that the player has going."""
    now = now or timezone.now()
    require_playable_day(day, day_of(now))
    limits.NEW_GAMES.spend(player.client)
    board_id = daily_board(player, day, now).pk
    with adding_for(player) as player:
        board = Board.objects.select_for_update(no_key=True).get(pk=board_id)
        first, is_today = first_attempt_on(day, player), day == day_of(now)
        if first and is_today and first.is_deleted:
            raise ConflictError(
                _("You have had your attempt at today's board. Come back tomorrow.")
            )
        if game := first if is_today else unfinished_attempt_on(day, player):
            return game
        game = create_game(
            player,
            Daily,
            board,
            now,
            rules=RuleSet.HEALTH,
            health=DEFAULT_HEALTH,
            size=Size.MEDIUM,
            first_attempt=first is None,
            daily_entry=is_today and player.user_id is not None,
        )
        assert board.start_cell is not None
        open_at(game, board.start_cell)
    return game
