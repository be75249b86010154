"""Hints, the risk overlay and reviews. The solver runs only between transactions."""

from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games import access
from games.engine.laying import Start
from games.engine.position import UNREVEALED
from games.models import Game, StoredReview
from games.modes import mode_of
from games.players import Player
from games.selectors.coaching import opening_hint, promised_first_cell
from games.selectors.games import own_game
from games.selectors.moves import last_cell_played, moves_of
from games.services.locking import changing_game, lock_kept_game
from games.services.solver_calls import reserve_call, solve
from games.solver.hints import Hint, hint
from games.solver.probabilities import analyse
from games.solver.review import VERSION, MoveReview, review
from minesweeper_site.common import limits
from minesweeper_site.common.compiled import compiled
from minesweeper_site.common.refusals import ConflictError


def hint_for(player: Player, game: Game) -> Hint:
    """Compute a hint from what the player can see. The solver never gets the layout."""
    if (first := promised_first_cell(game)) is not None:
        return opening_hint(game, first)
    near = last_cell_played(game)
    return solve(player, game.board.grid, hint, game.position, None, near, game.is_fair)


def risks_of(player: Player, game: Game) -> tuple[dict[int, float], bool]:
    """Each unrevealed cell's chance of being a mine, and whether all of them are exact."""
    first = promised_first_cell(game)
    if first is not None and game.board.bitmap is None:
        return {index: 0.0 for index, cell in enumerate(game.cells) if cell in UNREVEALED}, True
    analysis = solve(player, game.board.grid, analyse, game.position)
    return analysis.risk if first is None else {**analysis.risk, first: 0.0}, analysis.complete


def give_hint(player: Player, public_id: str) -> tuple[Game, Hint]:
    """Compute a hint and then record it, so that a refused hint leaves the game ranked.

    Recorded before it is shown, so that no race can win a ranked game with it.
    """
    asked = own_game(player, public_id)
    _require_use_for_hint(asked)
    found = hint_for(player, asked)
    game = _record_hint(player, public_id)
    return game, found if game.cells == asked.cells else hint_for(player, game)


def allow_hint(player: Player, public_id: str) -> Game:
    """Record a hint without computing it. Without JavaScript, the next page computes it."""
    asked = own_game(player, public_id)
    _require_use_for_hint(asked)
    reserve_call(player, asked.board.grid)
    return _record_hint(player, public_id)


def _record_hint(player: Player, public_id: str) -> Game:
    with changing_game(player, public_id) as game:
        _require_use_for_hint(game)
        game.hinted = True
    return game


def _require_use_for_hint(game: Game) -> None:
    access.require_help(mode_of(game))
    if game.revealed == game.board.safe_count:
        raise ConflictError(_("Every safe cell is revealed. Mark the remaining cells to win."))


def set_overlay(player: Player, public_id: str, shown: bool) -> Game:
    with changing_game(player, public_id) as game:
        if shown:
            access.require_help(mode_of(game))
            limits.SOLVER_CALLS.require_some_left(player.client)  # or it would show nothing
            game.hinted = True
        game.shows_risks = shown
    return game


@compiled
def _stored_reviews(game_id: int, solver_version: int) -> QuerySet[StoredReview]:
    return StoredReview.objects.filter(game_id=game_id, solver_version=solver_version)


def get_or_create_review(player: Player, game: Game) -> StoredReview:
    """Return the stored review. It is computed if it is missing or from another solver version."""
    layout = access.require_layout(game)
    if stored := _stored_reviews(game.pk, VERSION).first():
        return stored
    board = game.board
    first_is_safe = board.start != Start.RANDOM and game.first_cell == board.start_cell
    moves = [each.move for each in moves_of(game)]
    result = solve(player, board.grid, review, layout, game.engine_rules, moves, first_is_safe)
    loss = asdict(result.loss) if result.loss else None
    stored = StoredReview(
        game=game, solver_version=VERSION, moves=list(map(_as_json, result.moves)), loss=loss
    )
    with transaction.atomic():
        # The game may have been deleted while the solver worked, and a review would keep its moves.
        lock_kept_game(game.pk)
        StoredReview.objects.bulk_create(
            [stored],
            update_conflicts=True,
            unique_fields=["game"],
            update_fields=["solver_version", "moves", "loss"],
        )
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
