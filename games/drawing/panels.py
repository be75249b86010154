"""What the panels beside the board need, which a whole page has and a plain move does not."""

from typing import Any

from django.utils.functional import SimpleLazyObject

from games import access
from games.drawing import words
from games.models import Game, Status
from games.modes import mode_of
from games.players import Player
from games.selectors import daily, tables
from games.selectors.games import wins_of
from games.selectors.sessions import session_around
from games.selectors.wins import best_periods, placings_of


def panel_context(player: Player, game: Game) -> dict[str, Any]:
    wins = wins_of(player)
    context = {"game": game, "mode": mode_of(game), "wins": wins}
    context["session"] = SimpleLazyObject(lambda: session_around(player, game))  # if it is shown
    return context | _result_context(player, game, wins) if game.has_ended else context


def _result_context(player: Player, game: Game, wins: int) -> dict[str, Any]:
    context: dict[str, Any] = {"to_share": result_to_share(player, game)}
    context["is_first_win"] = wins == 1 and game.status == Status.WON and game.is_counted
    if placings := placings_of(player, game):
        context |= {"placings": placings, "best_for": best_periods(game)}
    if game.daily_entry and not game.is_held:
        context["daily_rank"] = tables.daily_rank_of(game)
    return context


def has_loss_to_explain(game: Game) -> bool:
    return game.status == Status.LOST and access.shows_mines(game)


def result_to_share(player: Player, game: Game) -> str:
    if not (game.board.day and game.is_counted):
        return ""
    return words.daily_result(game, daily.streak_made_by(game, player))
