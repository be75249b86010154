"""Hints, the risk overlay and reviews. The solver runs only between transactions."""

from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from games import access
from games.engine.laying import Start
from games.models import Game, StoredReview
from games.modes import mode_of
from games.players import Player
from games.services.locking import changing_game
from games.services.solver_calls import spend_solver_call
from games.solver.review import VERSION, MoveReview, review
from minesweeper_site.common.refusals import ConflictError


def allow_hint(player: Player, public_id: str) -> Game:
    """Record the hint before it is worked out, so that no race can win a ranked game with it."""
    with changing_game(player, public_id) as game:
        _take_help(player, game)
        if game.revealed == game.board.safe_count:
            raise ConflictError(_("Every safe cell is revealed. Mark the remaining cells to win."))
    return game


def set_overlay(player: Player, public_id: str, shown: bool) -> Game:
    with changing_game(player, public_id) as game:
        if shown:
            _take_help(player, game)
        game.shows_risks = shown
    return game


def _take_help(player: Player, game: Game) -> None:
    access.require_help(mode_of(game))
    spend_solver_call(player, game.board)
    game.hinted = True


def reviewed(player: Player, game: Game) -> StoredReview:
    """Worked out when it is first asked for, and again if another version of the solver made it."""
    layout = access.require_layout(game)
    if stored := StoredReview.objects.filter(game=game, solver_version=VERSION).first():
        return stored
    spend_solver_call(player, game.board)
    board = game.board
    first_is_safe = board.start != Start.RANDOM and game.first_cell == board.start_cell
    moves = [move.engine_move for move in game.moves.all()]
    result = review(layout, game.engine_rules, moves, first_is_safe)
    loss = asdict(result.loss_data) if result.loss_data else None
    stored = StoredReview(
        game=game, solver_version=VERSION, moves=list(map(_as_json, result.moves)), loss=loss
    )
    with transaction.atomic():
        # A game deleted while the solver worked must not get its moves back in a review.
        if not Game.objects.select_for_update().kept().filter(pk=game.pk).first():
            raise access.no_such_game()
        stored.save()
    return stored


def _as_json(entry: MoveReview) -> dict[str, Any]:
    return {
        "number": entry.number,
        "x": entry.move.point.x,
        "y": entry.move.point.y,
        "action": entry.move.action.value,
        "verdict": entry.verdict.value,
        "risk": entry.risk,
        "best_risk": entry.best_risk,
        "hit": entry.hit,
    }
