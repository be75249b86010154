"""Hints, the risk overlay and reviews. The solver runs only between transactions."""

from django.db import transaction

from games.engine.laying import Start
from games.models import Game, Review
from games.players import Player
from games.selectors.games import layout_to_show, no_such_game
from games.services.locking import changing_game
from games.services.play import require_in_play
from games.services.solver_calls import spend_solver_call
from games.solver.review import review
from minesweeper_site.common.refusals import ConflictError, ForbiddenError


def allow_hint(player: Player, public_id: str) -> Game:
    """Record the hint before it is worked out, so that no race can win a ranked game with it."""
    with changing_game(player, public_id) as game:
        _take_help(player, game)
        if game.revealed == game.board.safe_count:
            raise ConflictError("Every safe cell is revealed. Mark the remaining cells to win.")
    return game


def set_overlay(player: Player, public_id: str, shown: bool) -> Game:
    with changing_game(player, public_id) as game:
        if shown:
            _take_help(player, game)
        game.shows_risks = shown
    return game


def _take_help(player: Player, game: Game) -> None:
    if game.board.is_live_daily:
        raise ForbiddenError("There are no hints on today's board until the day ends (UTC).")
    require_in_play(game)
    spend_solver_call(player, game.board)
    game.hinted = True


def reviewed(player: Player, game: Game) -> Review:
    layout = layout_to_show(game)
    if stored := Review.objects.filter(game=game).first():
        return stored
    spend_solver_call(player, game.board)
    board = game.board
    first_is_safe = board.start != Start.RANDOM and game.first_cell == board.start_cell
    moves = [move.engine_move for move in game.moves.all()]
    result = review(layout, game.engine_rules, moves, first_is_safe)
    verdicts = [
        {
            "number": entry.number,
            "x": entry.move.point.x,
            "y": entry.move.point.y,
            "action": entry.move.action.value,
            "verdict": entry.verdict.value,
            "risk": entry.risk,
            "best_risk": entry.best_risk,
            "hit": entry.hit,
        }
        for entry in result.moves
    ]
    fields = {"moves": verdicts, "loss": result.loss}
    with transaction.atomic():
        # A game deleted while the solver worked must not get its moves back in a review.
        if not Game.objects.select_for_update().filter(pk=game.pk, is_deleted=False).first():
            raise no_such_game()
        return Review.objects.get_or_create(game=game, defaults=fields)[0]
