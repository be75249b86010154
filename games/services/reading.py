"""Rate limits on reading stored moves, which is expensive for long games and downloads."""

from django.db.models import Sum

from games.models import Game
from games.players import Player
from minesweeper_site.common import limits

LONG_GAME_MOVES = 2000  # ten times a usual expert game
LEAST_CHARGE_FOR_A_DOWNLOAD = 10_000
MOVES_FOR_A_ROW_OF_HISTORY = 5  # reading a game costs about as much


def is_long(game: Game) -> bool:
    return game.move_count > LONG_GAME_MOVES


def charge_for_reading(player: Player, game: Game) -> None:
    if is_long(game):
        limits.MOVES_READ.spend(player.client, game.move_count)


def charge_for_download(player: Player) -> None:
    moves = Game.objects.filter(player.games).kept().aggregate(total=Sum("move_count", default=0))
    # Cap the charge: a larger one would have no more effect, and could overflow the counter.
    charge = min(max(moves["total"], LEAST_CHARGE_FOR_A_DOWNLOAD), limits.MOVES_READ.most)
    limits.MOVES_READ.spend(player.client, charge)


def charge_for_history(player: Player, game_count: int) -> None:
    limits.MOVES_READ.spend(player.client, MOVES_FOR_A_ROW_OF_HISTORY * game_count)
