"""Why the player's own moves were good or bad. Nothing here is stored."""

from collections.abc import Collection, Iterable

from django.utils.translation import gettext as _

from games import access
from games.engine.laying import Start
from games.engine.replay import last_hit, positions_before
from games.models import Game
from games.modes import mode_of
from games.players import Player
from games.selectors.games import own_game
from games.selectors.moves import moves_of
from games.selectors.replay import Frame, position_before
from games.services.locking import changing_game
from games.services.reading import charge_for_reading, is_long
from games.services.solver_calls import reserve_call, solve
from games.solver.explanations import Explanation, explain, explain_moves
from minesweeper_site.common import limits
from minesweeper_site.common.refusals import ConflictError


def explain_stored_moves(
    player: Player, game: Game, numbers: Collection[int]
) -> dict[int, Explanation]:
    """Explain these reveals and chords of an ended game. Of very many, some are skipped."""
    layout = access.require_layout(game)
    if not numbers:
        return {}
    moves = [each.move for each in moves_of(game)]
    course = layout, game.engine_rules, moves
    return solve(player, layout.grid, explain_moves, *course, numbers, _promise_of(game))


def explain_move(player: Player, game: Game, frames: Iterable[Frame], number: int) -> Explanation:
    before, move = position_before(game, frames, number)
    return solve(player, before.grid, explain, before, move, None, _promise_of(game))


def explained_hit(player: Player, game: Game) -> Explanation:
    """Explain the last mine that was hit, from what the player could see at the time."""
    _require_hit(game)
    charge_for_reading(player, game)
    moves = [each.move for each in moves_of(game)]
    course = game.board.secret_layout(), game.engine_rules, moves
    _number, move, before = next(positions_before(*course, [last_hit(*course)]))
    return solve(player, before.grid, explain, before, move, None, _promise_of(game))


def _promise_of(game: Game) -> Start | None:
    return Start(game.board.start) if game.is_fair else None


def give_why(player: Player, public_id: str) -> tuple[Game, Explanation]:
    """Explain the last hit during play. It can name a safe cell, so it is recorded as a hint."""
    asked = own_game(player, public_id)
    access.require_help(mode_of(asked))
    why = explained_hit(player, asked)
    return _record_help(player, public_id), why


def allow_why(player: Player, public_id: str) -> Game:
    """Record the help without computing it. Without JavaScript, the next page computes it."""
    asked = own_game(player, public_id)
    access.require_help(mode_of(asked))
    _require_hit(asked)
    if is_long(asked):
        limits.MOVES_READ.require_some_left(player.client)
    reserve_call(player, asked.board.grid)
    return _record_help(player, public_id)


def _require_hit(game: Game) -> None:
    if not game.hits:
        raise ConflictError(_("No mine has been hit, so there is nothing to explain."))


def _record_help(player: Player, public_id: str) -> Game:
    with changing_game(player, public_id) as game:
        access.require_help(mode_of(game))
        game.hinted = True
    return game
