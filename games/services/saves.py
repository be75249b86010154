"""Pausing, naming and deleting a player's games."""

from django.utils import timezone

from games.models import Challenge, Game, Review, Status
from games.players import Player
from games.services.locking import changing_game
from minesweeper_site.common.refusals import ConflictError


def pause(player: Player, public_id: str) -> Game:
    with changing_game(player, public_id) as game:
        if game.has_ended:
            raise ConflictError("This game has ended, so there is nothing to pause.")
        _pause(game)
    return game


def leave(player: Player, public_id: str) -> None:
    with changing_game(player, public_id) as game:
        _pause(game)


def _pause(game: Game) -> None:
    if not game.has_ended:
        game.status, game.clock = Status.PAUSED, game.clock.paused(timezone.now())


def resume(player: Player, public_id: str) -> Game:
    with changing_game(player, public_id) as game:
        if game.has_ended:
            raise ConflictError("This game has ended, so there is nothing to resume.")
        if game.has_started:
            game.status, game.clock = Status.PLAYING, game.clock.started(timezone.now())
        else:
            game.status = Status.READY
    return game


def save(player: Player, public_id: str, name: str) -> Game:
    with changing_game(player, public_id) as game:
        game.name = name or game.name or f"{game.title}, {timezone.now():%d %b %H:%M} UTC"
        _pause(game)
    return game


def rename(player: Player, public_id: str, name: str) -> Game:
    with changing_game(player, public_id) as game:
        game.name = name
    return game


def delete(player: Player, public_id: str) -> Game:
    """Remove the name, cells and moves. The row stays, for the record and the daily's one try."""
    with changing_game(player, public_id) as game:
        game.moves.all().delete()
        Review.objects.filter(game=game).delete()
        Challenge.objects.filter(source=game).delete()
        game.name, game.cells, game.tabs = "", "", []
        game.is_deleted, game.is_public = True, False
    return game
